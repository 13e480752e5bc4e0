"""Weighted sums of the rows of a table of vectors."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints

# In weights. Below this, SciPy's checks take longer than the sums, and a short job is spared its import.
_WORK_WORTH_SCIPY = 600
_WORK_OF_A_ROW = 20


class SparseRows(NamedTuple):
    """Row `i` has the `weights` and `columns` from `offsets[i]` to `offsets[i + 1]`."""

    weights: Floats
    columns: NDArray[np.integer]
    offsets: Ints
    width: int

    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array(self[:3], (len(self.offsets) - 1, self.width))

    def times(self, vectors: Floats) -> Floats:
        if len(self.weights) + _WORK_OF_A_ROW * len(self.offsets) >= _WORK_WORTH_SCIPY:
            return self.matrix() @ vectors
        weighted = vectors.take(self.columns, axis=0) * self.weights[:, None]
        sums = np.empty((len(self.offsets) - 1, vectors.shape[1]), weighted.dtype)
        # Unlike `reduceat`, this adds in SciPy's order, so that a sum does not depend on the rest of its batch.
        for row, (start, stop) in enumerate(pairwise(self.offsets.tolist())):
            np.add.reduce(weighted[start:stop], out=sums[row])
        return sums
