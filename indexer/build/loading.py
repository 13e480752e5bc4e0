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
from indexer.build.description import Description, describe
from indexer.build.entity_run import EntityRun, NameColumns
from indexer.build.sources import merged
from indexer.build.staging import UNTITLED, staged_entries
from indexer.build.vectors import link_vectors
from indexer.garbage import collecting_afterwards
from indexer.records import Entry
from indexer.store.arrays import map_arrays
from indexer.store.entity import Name
from indexer.text.weighting import Weighting


@dataclass(frozen=True)
class RowRange:
    rows: range
    scratch: Path
    segment: Path
    class_types: Mapping[str, str]

    @collecting_afterwards()
    def describe(self) -> Description:
        weighting = _weighting(self.segment)
        owners, first, stop = (column.to_numpy() for column in self._read("contexts").columns)
        vectors = link_vectors(self.scratch, owners - self.rows.start, first, stop, weighting)
        return describe(self._entities(), vectors, self.class_types, weighting)

    def _entities(self) -> EntityRun:
        described, disambiguations = self._described()
        entries = []
        for handle, entity_id, row in _tuples(self._read("entities")):
            entry = described.get(row) or Entry(handle, title=handle)
            title = "" if handle.startswith(UNTITLED) else handle
            is_ready = entry.id == entity_id and entry.title == title
            entries.append(entry if is_ready else replace(entry, id=entity_id, title=title))
        named = self._read("names")
        owners, *counts = (named[name].to_numpy().astype(np.int64) for name in ("row", *Name._fields[1:]))
        names = NameColumns(owners - self.rows.start, named["string"].to_pylist(), *counts)
        return EntityRun(self.rows.start, entries, [row in disambiguations for row in self.rows], names)

    def _described(self) -> tuple[dict[int, Entry], set[int]]:
        """The entry of each row that a source describes, and which of those are disambiguation pages."""
        described: dict[int, Entry] = {}
        disambiguations, places = set(), self._read("entries")
        entries = staged_entries(self.scratch, places)
        for (row, is_disambiguation), entry in zip(
            _tuples(places.select(["row", "is_disambiguation"])), entries, strict=True
        ):
            if row not in described:
                described[row] = entry
                if is_disambiguation:
                    disambiguations.add(row)
            elif not is_disambiguation:
                described[row] = merged(described[row], entry)
        return described, disambiguations

    def _read(self, name: str) -> pa.Table:
        path = sorted_path(self.scratch, name)
        metadata, firsts, lasts = _row_groups(path)
        groups = range(bisect_left(lasts, self.rows.start), bisect_left(firsts, self.rows.stop))
        table = pq.ParquetFile(path, metadata=metadata).read_row_groups(groups, use_threads=False)
        start, stop = table["row"].to_numpy().searchsorted([self.rows.start, self.rows.stop])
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
