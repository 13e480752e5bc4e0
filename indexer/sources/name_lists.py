"""Lists of further names: each row pairs a name with an entity's title or id."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from indexer.io.cells import Cells, cell_text, heading_key
from indexer.io.delimited import HEADER_SEARCH_ROWS
from indexer.io.errors import InputError
from indexer.io.rows import JSON_FORMATS, read_lists, table_format
from indexer.records import Anchor

# The earlier heading wins, so `alias, name` and `name, title` both read as meant.
_NAME_HEADINGS = ("alias", "synonym", "name", "label", "string")
_TARGET_HEADINGS = ("id", "title", "target", "entity", "link", "name")


def read_names(path: Path, encoding: str = "utf-8") -> Iterator[Anchor]:
    """Stream a list in any table format, with or without a header."""
    has_keys = table_format(path) in (*JSON_FORMATS, "parquet")
    for rows in read_lists(path, encoding):
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        if has_keys and head and not _header_columns(head[0].values):
            found = ", ".join(map(repr, head[0].values[:12]))
            raise InputError(path, f"has the fields {found}. Call them 'name', and 'title' or 'id'.", head[0].place)
        start, columns = _layout(head)
        header = head[start - 1].values if columns else None
        yield from (_anchor(row, columns, path) for row in chain(head[start:], rows) if row.values != header)


def _filled(values: Iterable[Any]) -> list[str]:
    return [text for value in values if (text := cell_text(value))]


def _header_columns(values: list[Any]) -> tuple[int, int] | None:
    keys = [heading_key(cell_text(value)[:1000]) for value in values]
    name = next((heading for heading in _NAME_HEADINGS if heading in keys), None)
    target = next((heading for heading in _TARGET_HEADINGS if heading in keys and heading != name), None)
    return (keys.index(name), keys.index(target)) if name and target else None


def _layout(head: list[Cells]) -> tuple[int, tuple[int, int] | None]:
    """Where the pairs start, and their columns if there is a header."""
    # A title above the list fills one cell. If no row fills two, the first is reported.
    start = next((number for number, row in enumerate(head) if len(_filled(row.values)) > 1), 0)
    for number, row in enumerate(head[: start + 3], 1):
        if columns := _header_columns(row.values):
            return number, columns
    return start, None


def _anchor(row: Cells, columns: tuple[int, int] | None, path: Path) -> Anchor:
    pair = _filled(row.values if columns is None else (row.values[i] for i in columns if i < len(row.values)))
    if len(pair) != 2:
        found = ", ".join(repr(text[:40]) for text in _filled(row.values)[:4])
        remedy = "Give a name and a title or id, with quotes around a cell that holds the separator."
        raise InputError(path, f"found {found}, which is not a pair. {remedy}", row.place)
    return Anchor(" ".join(pair[0].split()), pair[1], 0)
