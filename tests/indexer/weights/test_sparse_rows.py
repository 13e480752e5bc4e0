import numpy as np
import pytest

from indexer.arrays import offsets_of
from indexer.weights.sparse_rows import SparseRows


@pytest.mark.parametrize("lengths", [[], [0], [0, 40, 0, 3, 0], [200], [90] * 50], ids=len)
def test_few_rows_and_many_are_summed_as_scipy_does(lengths):
    random, offsets = np.random.default_rng(0), offsets_of(np.array(lengths, np.int64))
    vectors = random.normal(size=(30, 8)).astype(np.float32)
    rows = SparseRows(random.random(offsets[-1], np.float32), random.integers(30, size=offsets[-1]), offsets, 30)
    np.testing.assert_allclose(rows.times(vectors), rows.matrix() @ vectors, atol=1e-5, strict=True)
