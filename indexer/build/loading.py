"""Loading a range of rows from the sorted files, and merging what several sources say of each."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from indexer.build.counting import sorted_path
from indexer.build.description import Description, describe
from indexer.build.sources import merged
from indexer.build.staging import UNTITLED, staged_entries
from indexer.build.vectors import link_vectors
from indexer.records import Entry
from indexer.store.arrays import map_arrays
from indexer.store.entity import Entity, Name
from indexer.text.weighting import Weighting


@dataclass(frozen=True)
class RowRange:
    rows: range
    scratch: Path
    segment: Path
    class_types: Mapping[str, str]

    def describe(self) -> Description:
        weighting = _weighting(self.segment)
        owners, first, stop = (column.to_numpy() for column in self._read("contexts").columns)
        vectors = link_vectors(self.scratch, owners - self.rows.start, first, stop, weighting)
        return describe(self.rows.start, self._entities(), vectors, self.class_types, weighting)

    def _entities(self) -> list[Entity]:
        described: dict[int, Entity] = {}
        places = self._read("entries")
        entries = staged_entries(self.scratch, places)
        for (row, is_disambiguation), entry in zip(
            _tuples(places.select(["row", "is_disambiguation"])), entries, strict=True
        ):
            if row not in described:
                described[row] = Entity(entry, [], is_disambiguation)
            elif not is_disambiguation:
                described[row].entry = merged(described[row].entry, entry)
        named = self._read("names")
        names = list(map(Name._make, _tuples(named.select(Name._fields))))
        bounds = pairwise(named["row"].to_numpy().searchsorted(range(self.rows.start, self.rows.stop + 1)).tolist())
        entities = []
        for (handle, entity_id, row), (start, stop) in zip(_tuples(self._read("entities")), bounds, strict=True):
            entity = described.get(row) or Entity(Entry(handle, title=handle))
            title = "" if handle.startswith(UNTITLED) else handle
            if (entity.entry.id, entity.entry.title) != (entity_id, title):
                entity.entry = replace(entity.entry, id=entity_id, title=title)
            entity.names = names[start:stop]
            entities.append(entity)
        return entities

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
