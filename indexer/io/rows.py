"""The one reader of rows, whatever the table's format.

`read_rows` gives the filled rows by heading, `read_grid` every cell by position, and `read_lists` rows with no header.
A bad row is yielded as an error, so that a caller may report it and read on. A bad file raises one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, tee, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from indexer.io.cells import Cells, cell_text, heading_key, is_blank, place_number, restore_formula, shown_text
from indexer.io.delimited import HEADER_SEARCH_ROWS, read_delimited, read_line_rows
from indexer.io.errors import InputError, raising
from indexer.io.files import format_suffix
from indexer.io.json_rows import Objects, read_json, read_objects

TABLE_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    # The content tells which kind of workbook it is.
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "xlsx"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".json": "json",
    ".parquet": "parquet",
}
JSON_FORMATS = ("jsonl", "json")

type Part = Iterator[Cells | InputError]
type RequiredHeadings = Sequence[tuple[str | Sequence[str], str]]
"""Each heading that must be there, or some of which one must, with the option that changes it.

The first marks the header. With none, the first filled row is the header.
"""


def table_format(path: Path) -> str:
    """`csv` (with any separator), `xlsx` (any workbook), `jsonl`, `json` or `parquet`."""
    return TABLE_FORMATS.get(format_suffix(path), "csv")


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    place: str
    cells: list[tuple[str, Any]]
    """Each heading with its value as the file holds it."""

    @property
    def number(self) -> int:
        return place_number(self.place)

    def get(self, heading: str) -> Any:
        """The value under a heading in any letter case, or None."""
        key = heading_key(heading)
        values = [value for name, value in self.cells if heading_key(name) == key]
        if len(values) > 1:
            raise self.error(f"{len(values)} columns are headed {heading!r}. Rename all but one.")
        return values[0] if values else None

    def error(self, problem: str) -> InputError:
        return InputError(self.path, problem, self.place)


class Grid(NamedTuple):
    headings: list[str]
    """As they are written, so some may be empty or repeated."""
    rows: Part
    """Every row under the header, empty ones too. Each has at least as many cells as there are headings."""


def read_rows(
    path: Path, required: RequiredHeadings, encoding: str = "utf-8", file_format: str = "", verbatim: bool = False
) -> Iterator[Row | InputError]:
    """The rows that are not empty. `verbatim` keeps a cell's leading spaces and apostrophe, as offsets into it need."""
    file_format = file_format or table_format(path)
    if file_format in JSON_FORMATS:
        for item in _objects(path, required, encoding, file_format):
            if isinstance(item, InputError):
                yield item
            elif item[1]:
                yield Row(path, item[0], list(item[1].items()))
        return
    header, rows = _find_table(path, required, encoding, file_format, verbatim)
    headings = [" ".join(cell_text(value).split()) for value in header]
    for row in rows:
        if isinstance(row, InputError):
            yield row
        elif not all(map(is_blank, row.values)) and not _repeats_header(row.values, header):
            yield _headed(row, headings, path)


def read_grid(
    path: Path, required: RequiredHeadings = (), encoding: str = "utf-8", file_format: str = "", as_text: bool = True
) -> Grid:
    """The whole table from its header down, as text or else with the values that the file holds."""
    file_format = file_format or table_format(path)
    if file_format in JSON_FORMATS:
        header, rows = _objects_as_table(path, required, encoding, file_format)
    else:
        header, rows = _find_table(path, required, encoding, file_format, verbatim=not as_text)

    def filled(row: Cells) -> Cells:
        values = [*row.values, *[None] * (len(header) - len(row.values))]
        if as_text:
            return Cells(row.place, list(map(shown_text, values)))
        return Cells(row.place, [one and restore_formula(one) for one in values] if file_format == "csv" else values)

    headings = list(map(shown_text, filled(Cells("", header)).values))
    return Grid(headings, (row if isinstance(row, InputError) else filled(row) for row in rows))


def read_lists(path: Path, encoding: str, file_format: str = "") -> Iterator[Iterator[Cells]]:
    """The filled rows of each table of several columns. A bad row is raised.

    A sheet of one column holds notes. It is given only if there is no other, for the caller to report.
    """
    notes, has_table = [], False
    for sheet, part in read_parts(path, encoding, file_format):
        rows = (row for row in raising(part) if not all(map(is_blank, row.values)))
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        if sheet and all(sum(not is_blank(value) for value in row.values) == 1 for row in head):
            notes.append(chain(head, rows))
        else:
            has_table = True
            yield chain(head, rows)
    if not has_table:
        yield from notes


def read_parts(
    path: Path, encoding: str, file_format: str = "", marks: Sequence[str] = (), verbatim: bool = False
) -> Iterator[tuple[str, Part]]:
    """The name and rows of each sheet, or of the one table of another file.

    Text starts at the first row that has one of the `marks`, if any has. Each JSON object is a table of its own.
    No suffix gives the format `lines`, in which a quote never carries a cell past the end of its line.
    """
    match file_format := file_format or table_format(path):
        case "xlsx":
            from indexer.io.workbooks import read_sheets

            yield from read_sheets(path)
        case "parquet":
            from indexer.io.parquet_rows import read_parquet

            yield "", read_parquet(path)
        case "json" | "jsonl":
            for place, fields in raising(_objects(path, (), encoding, file_format)):
                yield "", iter([Cells(place, list(fields)), Cells(place, list(fields.values()))])
        case "lines":
            yield "", read_line_rows(path, encoding)
        case _:
            yield "", read_delimited(path, encoding, lambda values: has_heading(values, marks), verbatim)


def _choices(headings: str | Sequence[str]) -> Sequence[str]:
    return [headings] if isinstance(headings, str) else headings


def has_heading(values: Iterable[Any], headings: str | Sequence[str]) -> bool:
    keys = set(map(heading_key, _choices(headings)))
    return any(heading_key(cell_text(value)[:1000]) in keys for value in values)


def _check_headings(found: Sequence[Any], path: Path, required: RequiredHeadings) -> None:
    for headings, option in required:
        if not has_heading(found, headings):
            shown = ", ".join(repr(cell_text(value)[:40]) for value in islice(found, 12) if not is_blank(value))
            remedy = f"Add that heading, or name the column with {option}." if option else "Add that heading."
            problem = f"no column is headed {_choices(headings)[0]!r} (found {shown or 'nothing'})."
            raise InputError(path, f"{problem} {remedy}")


def _objects(path: Path, required: RequiredHeadings, encoding: str, file_format: str) -> Objects:
    bare_key = _choices(required[0][0])[0] if required else ""
    unseen = list(required)
    keys: list[str] = []
    for item in read_json(path, encoding, bare_key) if file_format == "json" else read_objects(path, encoding):
        if not isinstance(item, InputError):
            keys = list(item[1]) or keys
            unseen = [pair for pair in unseen if not has_heading(keys, pair[0])]
        yield item
    if keys:
        _check_headings(keys, path, unseen)


def _objects_as_table(
    path: Path, required: RequiredHeadings, encoding: str, file_format: str
) -> tuple[list[Any], Part]:
    """Any object may bring a new key, so a file is read twice and a pipe is held."""
    first, second = (_objects(path, required, encoding, file_format) for _ in range(2))
    if not path.is_file():
        first, second = tee(first)
    keys = list(dict.fromkeys(key for item in first if not isinstance(item, InputError) for key in item[1]))
    return keys, (
        item if isinstance(item, InputError) else Cells(item[0], [*map(item[1].get, keys)]) for item in second
    )


def _find_table(
    path: Path, required: RequiredHeadings, encoding: str, file_format: str, verbatim: bool
) -> tuple[list[Any], Part]:
    """The header and the rows under it. An empty file has neither."""
    marks = _choices(required[0][0]) if required else ()
    tables: dict[str, tuple[list[Any], Part]] = {}
    widest: list[Any] = []
    faults: list[InputError] = []
    for name, rows in read_parts(path, encoding, file_format, marks, verbatim):
        filled = (row for row in rows if isinstance(row, InputError) or not all(map(is_blank, row.values)))
        for row in islice(filled, HEADER_SEARCH_ROWS):
            if isinstance(row, InputError):
                faults.append(row)
            elif not marks or has_heading(row.values, marks):
                tables[name] = row.values, rows
                break
            else:
                widest = max(widest, [value for value in row.values if not is_blank(value)], key=len)
    if len(tables) > 1:
        sheets, what = ", ".join(map(repr, tables)), f"a {marks[0]!r} column" if marks else "a table"
        raise InputError(path, f"the sheets {sheets} each have {what}. Hide all but one, or split them.")
    if faults and not (tables and marks):
        raise faults[0]
    header, rows = next(chain(tables.values(), [(widest, iter(()))]))
    if header:
        _check_headings(header, path, required)
    return header, rows


def _repeats_header(values: list[Any], header: list[Any]) -> bool:
    """As in files joined end to end, or under a heading that is merged down."""
    if len(header) == 1 or len(values) != len(header) or values[-1] != header[-1]:
        return False
    return values[1:] == header[1:] and str(values[0]).lstrip("\ufeff") == str(header[0])


def _headed(row: Cells, headings: list[str], path: Path) -> Row | InputError:
    if len(headings) == len(row.values) and all(headings):
        return Row(path, row.place, list(zip(headings, row.values, strict=True)))
    cells = []
    for column, (heading, value) in enumerate(zip_longest(headings, row.values), 1):
        if heading:
            cells.append((heading, value))
        # pandas and R write row numbers in a first column with no heading.
        elif not is_blank(value) and not (column == 1 and cell_text(value).isdigit()):
            remedy = "Give the column a heading, or put quotes around a cell that holds the separator."
            problem = f"{cell_text(value)[:40]!r} is in column {column}, which has no heading. {remedy}"
            return InputError(path, problem, row.place)
    return Row(path, row.place, cells)
