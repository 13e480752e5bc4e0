"""Rows of text with a separator between their cells."""

import copy
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from pathlib import Path

from indexer.io.cells import Cells, restore_formula
from indexer.io.errors import InputError
from indexer.io.lines import (
    MAX_CELL_CHARACTERS,
    MAX_ROW_CHARACTERS,
    SEPARATORS,
    bounded_lines,
    check_decoded,
    endless_row,
    open_records,
    read_lines,
    too_long,
)

HEADER_SEARCH_ROWS = 50
# A comma that follows a space is more likely part of a value.
_AFTER_FIRST_CELL = re.compile(r"""\s*(?:"[^"]*"|[^\s,;|]*)\s*([,;|])""")


def read_delimited(
    path: Path, encoding: str, is_header: Callable[[list[str]], bool], verbatim: bool = False
) -> Iterator[Cells | InputError]:
    """The rows from the header on, or all of them if none is found."""
    with open_records(path, encoding) as stream:
        (lines,) = tee(bounded_lines(stream, path), 1)
        skipped, separator = _layout(copy.copy(lines), is_header, path, encoding)
        yield from split_records(islice(lines, skipped, None), separator, path, encoding, skipped + 1, verbatim)


def read_line_rows(path: Path, encoding: str) -> Iterator[Cells | InputError]:
    """Rows of one line each, which may have no header and be joined from several files. `# ` begins a comment.

    Tabs separate a line's cells, or else the mark after its first cell, or else spaces.
    """
    for item in read_lines(path, encoding):
        if isinstance(item, InputError):
            yield item
            continue
        number, line = item[0], item[1].lstrip("\ufeff")
        if line.lstrip().startswith("# "):
            continue
        if "\t" in line:
            separator = "\t"
        elif found := _AFTER_FIRST_CELL.match(line):
            separator = found[1]
        else:
            line, separator = " ".join(line.split()), " "
        yield from split_records([line], separator, path, encoding, number)


def _layout(lines: Iterator[str], is_header: Callable[[list[str]], bool], path: Path, encoding: str) -> tuple[int, str]:
    """The number of lines above the header in a tee of lines, and the separator.

    The separator is the one that sets a wanted heading apart, so nothing is guessed from the data. With no header, it
    is the one that splits the most lines. Ties go to the tab, which keeps `Acme, Inc.` whole in a table of one column.
    """
    lines_split = dict.fromkeys(SEPARATORS, 0)
    for skipped in range(HEADER_SEARCH_ROWS):
        readings = {s: next(split_records(copy.copy(lines), s, path, encoding, skipped + 1), None) for s in SEPARATORS}
        splits = {s: cells.values for s, cells in readings.items() if isinstance(cells, Cells)}
        if headers := [s for s, values in splits.items() if is_header(values)]:
            return skipped, max(headers, key=lambda s: len(splits[s]))
        for separator, values in splits.items():
            lines_split[separator] += len(values) > 1
        if next(lines, None) is None:
            break
    return 0, max(lines_split, key=lines_split.__getitem__)


def split_records(
    lines: Iterable[str], separator: str, path: Path, encoding: str, first_line: int = 1, verbatim: bool = False
) -> Iterator[Cells | InputError]:
    """Split delimited text. No line is read before it is needed, so a pipe is answered at once.

    `verbatim` keeps a cell's leading spaces and apostrophe, as offsets into it need.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    held: list[str] = []

    def recorded() -> Iterator[str]:
        size = 0
        for line in lines:
            size = size + len(line) if held else len(line)
            if size > MAX_ROW_CHARACTERS:
                raise endless_row(path, first_line)
            held.append(line)
            yield line

    reader = csv.reader(recorded(), delimiter=separator, skipinitialspace=not verbatim, strict=True)
    while True:
        place = f"line {first_line}"
        try:
            values = next(reader)
        except StopIteration:
            return
        except csv.Error:
            values = None
        text = "".join(held)
        try:
            check_decoded(text, path, encoding, place)
            values = _split_typed(held, separator, path, place) if values is None else values
            if len(text) > MAX_CELL_CHARACTERS and max(map(len, values)) > MAX_CELL_CHARACTERS:
                raise too_long(path, MAX_CELL_CHARACTERS, place)
        except InputError as error:
            yield error
        else:
            yield Cells(place, values if verbatim or "'" not in text else list(map(restore_formula, values)))
        first_line += len(held)
        held.clear()


def _split_typed(lines: list[str], separator: str, path: Path, place: str) -> list[str]:
    """Read the two ways in which typed files break CSV's quoting and still have one meaning."""
    if len(lines) == 1:
        tidy = re.sub(f'"[ \xa0]+(?=[{separator}\r\n]|$)', '"', lines[0])
        try:
            return next(csv.reader([tidy], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            if separator.isspace():
                return lines[0].rstrip("\r\n").split(separator)
    extent = f" (the row runs on for {len(lines)} lines)" if len(lines) > 1 else ""
    remedy = 'Put the whole cell in quotes, and write each quote inside it as "".'
    raise InputError(
        path, f"a quote in {lines[0].strip()[:40]!r} is out of place or not closed{extent}. {remedy}", place
    )
