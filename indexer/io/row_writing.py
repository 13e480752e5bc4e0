"""The one way to write a table. Rows are streamed, text stays text, and no cell becomes a formula."""

import csv
import datetime
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TextIO

from indexer.io.cells import defuse_formula, without_surrogates
from indexer.io.errors import InputError, KblinkError
from indexer.io.files import format_suffix
from indexer.io.writing import replacing, replacing_bytes

ROW_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
}
BINARY_FORMATS = ("xlsx", "parquet")
_PARQUET_GROUP_ROWS = 20_000

_to_json = partial(json.dumps, ensure_ascii=False, default=str, separators=(",", ":"))


class WriteRow(Protocol):
    def __call__(self, cells: Sequence[Any], /, tinted: bool = False) -> None:
        """Write a cell for each heading, with `None` for an empty one. Only a workbook shows the tint."""


def row_format_of(path: Path | None) -> str:
    """The format that a file's name asks for. Standard output takes CSV."""
    if path is None:
        return "csv"
    if (suffix := format_suffix(path)) not in ROW_FORMATS:
        raise InputError(path, f"the name tells no format of table. End it in one of {', '.join(ROW_FORMATS)}.")
    return ROW_FORMATS[suffix]


def check_destination(path: Path | None, row_format: str) -> None:
    if path is None and row_format in BINARY_FORMATS:
        raise KblinkError(f"{row_format} can't be written to standard output. Name a file with -o.")


@contextmanager
def writing_rows(
    path: Path | None, headings: Sequence[str], types: Mapping[str, type] | None = None, row_format: str = ""
) -> Iterator[WriteRow]:
    """Write a table that replaces the file if the block ends well. With no path it goes to standard output.

    Parquet needs each column's type beforehand: `types` names the numbers, flags and dates, and the rest are text.
    """
    row_format = row_format or row_format_of(path)
    check_destination(path, row_format)
    if path is None or row_format not in BINARY_FORMATS:
        with replacing(path) as stream, text_rows(stream, headings, row_format) as write:
            yield write
    elif row_format == "parquet":
        with _parquet_rows(path, headings, types or {}) as write:
            yield write
    else:
        from indexer.io.workbook_writing import workbook_rows

        with workbook_rows(path, headings) as write_cells:
            yield lambda cells, tinted=False: write_cells([_flat(cell) for cell in cells], tinted)


@contextmanager
def text_rows(stream: TextIO, headings: Sequence[str], row_format: str) -> Iterator[WriteRow]:
    """The same for `csv`, `tsv`, `jsonl` or `json` in a stream that is open already."""
    if row_format in ("jsonl", "json"):
        keys = _distinct(headings)
        with json_records(stream, row_format) as write_record:
            yield lambda cells, tinted=False: write_record(_to_json(dict(zip(keys, map(_plain, cells), strict=True))))
        return
    # Where spreadsheets split CSV at semicolons, an unquoted `a;=1` would start a cell. So all its text is quoted.
    layout: dict[str, Any] = {"delimiter": "\t"} if row_format == "tsv" else {"quoting": csv.QUOTE_STRINGS}
    writer = csv.writer(stream, lineterminator="\n", **layout)

    def write(cells: Sequence[Any], tinted: bool = False) -> None:
        writer.writerow([defuse_formula(cell) if isinstance(cell, str) else cell for cell in map(_flat, cells)])

    write(headings)
    yield write


@contextmanager
def json_records(stream: TextIO, row_format: str) -> Iterator[Callable[[str], None]]:
    """Write each JSON text on a line of its own: as it is for `jsonl`, and inside one array for `json`."""
    if row_format == "jsonl":
        yield lambda record: print(record, file=stream)
        return
    separator = "\n"

    def write(record: str) -> None:
        nonlocal separator
        stream.write(separator + record)
        separator = ",\n"

    stream.write("[")
    yield write
    stream.write("\n]\n")


@contextmanager
def _parquet_rows(path: Path, headings: Sequence[str], types: Mapping[str, type]) -> Iterator[WriteRow]:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    arrow_types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    arrow_types |= {datetime.date: pyarrow.date32(), datetime.datetime: pyarrow.timestamp("us")}
    column_types = [types.get(heading, str) for heading in headings]
    schema = pyarrow.schema(zip(_distinct(headings), map(arrow_types.get, column_types), strict=True))
    held: list[list[Any]] = []

    def write_held() -> None:
        if held:
            writer.write_table(pyarrow.table([list(column) for column in zip(*held, strict=True)], schema=schema))
        held.clear()

    def write(cells: Sequence[Any], tinted: bool = False) -> None:
        typed = zip(map(_flat, cells), column_types, strict=True)
        held.append([_stored(cell, kind) for cell, kind in typed])
        if len(held) == _PARQUET_GROUP_ROWS:
            write_held()

    with replacing_bytes(path) as stream, ParquetWriter(stream, schema) as writer:
        yield write
        write_held()


def _stored(cell: Any, kind: type) -> Any:
    if kind is str:
        return None if cell is None else str(cell)
    return None if cell == "" else cell


def _plain(cell: Any) -> Any:
    """NumPy's numbers become Python's, and not-a-number is an empty cell."""
    if isinstance(cell, str):
        return without_surrogates(cell)
    value = cell.tolist() if hasattr(cell, "tolist") else cell
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _flat(cell: Any) -> Any:
    if type(cell) in (int, bool) or (type(cell) is str and cell.isascii()):
        return cell
    return _plain(_to_json(value)) if isinstance(value := _plain(cell), list | tuple | dict) else value


def _distinct(headings: Sequence[str]) -> list[str]:
    """For formats that find a column by its name, a second `note` becomes `note.1`, as in pandas."""
    names: list[str] = []
    for heading in headings:
        name, number = heading, 0
        while name in names or (number and name in headings):
            number += 1
            name = f"{heading}.{number}"
        names.append(name)
    return names
