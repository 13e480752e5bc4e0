import numpy as np

from indexer.store import arrays
from indexer.store.arrays import Records, append_array, map_arrays
from indexer.store.schema import ROW


def test_records_from_the_file_equal_the_mapped_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "_KEPT_RECORDS", 16)
    random = np.random.default_rng(0)
    append_array(tmp_path, "rows", np.frombuffer(random.bytes(100 * ROW.itemsize), ROW))
    mapped = map_arrays(tmp_path)["rows"]
    records = Records(tmp_path, "rows", mapped)
    for count in random.integers(25, size=200):
        places = random.integers(100, size=count)
        taken = records.take(places)
        assert taken.dtype == ROW and taken.tobytes() == mapped[places].tobytes()
        # Callers change what they get.
        taken["links"] = 0
