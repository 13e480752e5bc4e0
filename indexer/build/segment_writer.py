"""Writing described entities as one segment: the base of a build, or the delta of an update."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from indexer.build.database import export_arrays, open_database, parquet_files
from indexer.build.description import Description
from indexer.build.lucene_records import SEARCHED_FIELDS
from indexer.build.naming import NAME_TABLE
from indexer.build.staging import SCRATCH_PARQUET
from indexer.lucene.writer import LuceneWriter
from indexer.records import Entry
from indexer.roster.stored import write_part
from indexer.store.arrays import append_array


def write_segment(
    segment: Path, scratch: Path, descriptions: Iterable[Description], earlier_segments: Sequence[Path] = ()
) -> None:
    own_entries: dict[int, Entry] = {}
    with ThreadPoolExecutor(1) as beside, LuceneWriter(segment / "lucene", SEARCHED_FIELDS) as lucene:
        with pq.ParquetWriter(scratch / "table-names", NAME_TABLE, **SCRATCH_PARQUET) as names:
            for description in descriptions:
                lucene.add(description.records)
                names.write_table(description.names)
                _append_arrays(segment, description)
                own_entries |= description.own_entries
        # Lucene's last merge uses one core, so the names are sorted meanwhile.
        sorting = beside.submit(_sort_names, segment, scratch)
        write_part(segment, own_entries, earlier_segments)
    sorting.result()


def _append_arrays(segment: Path, description: Description) -> None:
    rows = description.rows.copy()
    rows["vectors_start"] += append_array(segment, "vectors", description.vectors)
    rows["label_start"] += append_array(segment, "labels", np.frombuffer(description.labels, np.uint8))
    append_array(segment, "rows", rows)


def _sort_names(segment: Path, scratch: Path) -> None:
    with open_database(scratch) as database:
        query = f"FROM {parquet_files(scratch, 'table')} ORDER BY hash, row"
        export_arrays(database, query, segment, "names", "name_hashes")
