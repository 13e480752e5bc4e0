"""Writing described entities as one segment: the base of a build, or the delta of an update."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from indexer.build.database import export_arrays, open_database, parquet_files
from indexer.build.description import Description
from indexer.build.naming import SEARCHED_FIELDS
from indexer.lucene.writer import LuceneWriter
from indexer.store.arrays import append_array

ROWS_AT_ONCE = 2_000


def write_segment(segment: Path, scratch: Path, descriptions: Iterable[Description]) -> None:
    names: pq.ParquetWriter | None = None
    with LuceneWriter(segment / "lucene", SEARCHED_FIELDS) as lucene:
        for description in descriptions:
            lucene.add(description.records)
            rows = description.rows.copy()
            rows["vectors_start"] += append_array(segment, "vectors", description.vectors)
            rows["label_start"] += append_array(segment, "labels", np.frombuffer(description.labels, np.uint8))
            append_array(segment, "rows", rows)
            names = names or pq.ParquetWriter(scratch / "table-names", description.names.schema, use_dictionary=False)
            names.write_table(description.names)
    if names:
        names.close()
        with open_database(scratch) as database:
            query = f"FROM {parquet_files(scratch, 'table')} ORDER BY hash, row"
            export_arrays(database, query, segment, "names", "name_hashes")
