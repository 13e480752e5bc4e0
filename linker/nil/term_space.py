"""How rare each term is, and a topic vector for each common word, for comparing one mention's context with another's.

It is shipped rather than taken from the index, so that it serves an empty KB, and a memory outlasts any rebuild.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, offsets_of
from indexer.weights.sparse_rows import SparseRows
from indexer.weights.topics import Vocabulary
from linker.mentions.windows import nearness
from linker.models import NIL_TERMS

DIMENSIONS = 96
UNSEEN = 255
WINDOW_WORDS, _NEAR_WORDS = 128, 20
_HALF_WEIGHT_WIDE, _HALF_WEIGHT_NEAR = 40, 4


class TermSpace(Vocabulary):
    def __init__(self, terms: NDArray[Any], rarities: NDArray[np.uint8], vectors: Floats) -> None:
        super().__init__(terms)
        self.rarities = rarities
        """For each row, its IDF: from 0 for a function word to `UNSEEN`."""
        self.vectors = vectors.astype(np.float32)
        """For the first rows. That of row 0 is zero. They are whole numbers, to keep the file small."""

    def save(self) -> None:
        NIL_TERMS.save({"terms": self.terms, "rarities": self.rarities, "vectors": self.vectors.astype(np.int8)})

    def topic_weights(self, rows: NDArray[Any], kept: Flags) -> list[SparseRows]:
        """Sparse matrices that sum the vectors over each window: over its whole width, and over its nearest words."""
        kept = kept & (rows > 0) & (rows < len(self.vectors))
        matrices = []
        for reach, half_weight in ((WINDOW_WORDS, _HALF_WEIGHT_WIDE), (_NEAR_WORDS, _HALF_WEIGHT_NEAR)):
            used = kept[:, : 2 * reach]
            weights = nearness(used.shape[1], half_weight).take(used.nonzero()[1])
            columns, offsets = rows[:, : 2 * reach][used], offsets_of(used.sum(axis=1))
            matrices.append(SparseRows(weights, columns, offsets, len(self.vectors)))
        return matrices


@cache
def shipped_term_space() -> TermSpace:
    return NIL_TERMS.load(lambda arrays: TermSpace(arrays["terms"], arrays["rarities"], arrays["vectors"]))
