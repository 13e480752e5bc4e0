"""What gold files and runs share in every layout: their rows, links and confidences."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from indexer.io.cells import shown_text
from indexer.io.errors import InputError, KblinkError, raising
from indexer.io.files import format_suffix
from indexer.io.lines import read_lines
from indexer.io.row_writing import BINARY_FORMATS
from indexer.io.rows import read_lists, table_format
from indexer.text.folding import tidy
from linker.core.records import Mention

_NIL = re.compile(r"NIL|(?i:nil)\d*$")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_BREAKS_ROW = re.compile(r"[\t\r\n]")
_JSON_OPENING = re.compile(r"\{|\[\s*(?:\{|$)")


def filled_rows(path: Path, encoding: str) -> Iterator[tuple[str, list[str]]]:
    """The place and tidy cells of each row that is not empty, up to its last filled cell."""
    is_table = format_suffix(path) == ".csv" or table_format(path) in BINARY_FORMATS
    for row in chain.from_iterable(read_lists(path, encoding, "" if is_table else "lines")):
        cells = [tidy(shown_text(value)) for value in row.values]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("# "):
            yield row.place, cells


def holds_json(path: Path, encoding: str) -> bool:
    """The content tells, since runs are given any suffix."""
    if table_format(path) in BINARY_FORMATS:
        return False
    lines = (line.strip() for _, line in raising(read_lines(path, encoding)))
    return bool(_JSON_OPENING.match(next(filter(None, lines), "")))


def is_nil(link: str) -> bool:
    return _NIL.match(link) is not None


def parse_number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if len(cell) < 50 and _NUMBER.fullmatch(cell) else None


def parse_confidence(cell: str, path: Path, place: str) -> float | None:
    if cell and parse_number(cell) is None:
        raise InputError(path, f"the confidence is {cell[:40]!r}. Write a number from 0 to 1.", place)
    return parse_number(cell)


def tab_link(mention: Mention) -> str:
    """A mention's link for a tab layout, where only its spelling tells a NIL from a KB id."""
    if _BREAKS_ROW.search(mention.link):
        problem = "holds a tab or a line break, which would break a row"
    elif not mention.nil and is_nil(mention.link):
        problem = "begins with NIL, so a scorer would take it for a NIL"
    else:
        return mention.link
    raise KblinkError(f"the KB id {mention.link!r} {problem}. Write JSON Lines instead, or change the id in the KB.")


def tab_confidence(mention: Mention) -> str:
    """Fixed-width, because NIST's scorer compares confidences as text, and within the layout's (0, 1]."""
    return f"{min(max(mention.confidence, 0.0001), 1):.4f}"
