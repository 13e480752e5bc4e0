"""Loading a range of rows from the sorted files, and merging what several sources say of each."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from indexer.build.counting import sorted_path
from indexer.build.description import ROWS_AT_ONCE, Description, describe
from indexer.build.entity_run import EntityRun, NameColumns
from indexer.build.sources import merged
from indexer.build.staging import UNTITLED, staged_entries
from indexer.build.vectors import link_vectors
from indexer.garbage import collecting_afterwards
from indexer.records import Entry
from indexer.store.arrays import map_arrays
from indexer.store.entity import Name
from indexer.text.weighting import Weighting

# A read decodes whole groups of thousands of rows, so one task takes several runs.
ROWS_IN_RANGE = 4 * ROWS_AT_ONCE
_TABLES = ("entities", "entries", "names", "contexts")


@dataclass(frozen=True)
class RowRange:
    rows: range
    scratch: Path
    segment: Path
    class_types: Mapping[str, str]

    def describe(self) -> list[Description]:
        tables = {name: _read(sorted_path(self.scratch, name), self.rows) for name in _TABLES}
        runs = (self.rows[start : start + ROWS_AT_ONCE] for start in range(0, len(self.rows), ROWS_AT_ONCE))
        return [self._describe(rows, *(_only(rows, tables[name]) for name in _TABLES)) for rows in runs]

    @collecting_afterwards()
    def _describe(
        self, rows: range, handles: pa.Table, places: pa.Table, named: pa.Table, links: pa.Table
    ) -> Description:
        described, disambiguations = self._described(places)
        entries = [_entry(handle, entity_id, described.get(row)) for handle, entity_id, row in _tuples(handles)]
        owners, *counts = (named[name].to_numpy().astype(np.int64) for name in ("row", *Name._fields[1:]))
        names = NameColumns(owners - rows.start, named["string"].to_pylist(), *counts)
        run = EntityRun(rows.start, entries, [row in disambiguations for row in rows], names)
        weighting = _weighting(self.segment)
        owners, first, stop = (column.to_numpy() for column in links.columns)
        vectors = link_vectors(self.scratch, owners - rows.start, first, stop, weighting)
        return describe(run, vectors, self.class_types, weighting)

    def _described(self, places: pa.Table) -> tuple[dict[int, Entry], set[int]]:
        """The entry of each row that a source describes, and which of those are disambiguation pages."""
        described: dict[int, Entry] = {}
        disambiguations, rows = set(), _tuples(places.select(["row", "is_disambiguation"]))
        for (row, is_disambiguation), entry in zip(rows, staged_entries(self.scratch, places), strict=True):
            if row not in described:
                described[row] = entry
                if is_disambiguation:
                    disambiguations.add(row)
            elif not is_disambiguation:
                described[row] = merged(described[row], entry)
        return described, disambiguations


def _entry(handle: str, entity_id: str, described: Entry | None) -> Entry:
    entry, title = described or Entry(handle, title=handle), "" if handle.startswith(UNTITLED) else handle
    return entry if entry.id == entity_id and entry.title == title else replace(entry, id=entity_id, title=title)


def _read(path: Path, rows: range) -> pa.Table:
    """The groups of a sorted file that hold these rows."""
    metadata, firsts, lasts = _row_groups(path)
    groups = range(bisect_left(lasts, rows.start), bisect_left(firsts, rows.stop))
    return pq.ParquetFile(path, metadata=metadata).read_row_groups(groups, use_threads=False).combine_chunks()


def _only(rows: range, table: pa.Table) -> pa.Table:
    start, stop = table["row"].to_numpy().searchsorted([rows.start, rows.stop])
    return table[start:stop]


def _tuples(table: pa.Table) -> zip:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


@lru_cache(maxsize=1)
def _weighting(segment: Path) -> Weighting:
    return Weighting(map_arrays(segment))


@lru_cache(maxsize=4)
def _row_groups(path: Path) -> tuple[pq.FileMetaData, list[int], list[int]]:
    """The first and last row of each group."""
    metadata = pq.read_metadata(path)
    column = metadata.schema.names.index("row")
    statistics = [metadata.row_group(group).column(column).statistics for group in range(metadata.num_row_groups)]
    return metadata, [group.min for group in statistics], [group.max for group in statistics]
