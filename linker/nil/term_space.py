"""How rare each term is, and a topic vector for each common word.

It is shipped rather than taken from the index, so that it serves an empty KB, and a memory outlasts any rebuild.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints
from indexer.text.hashing import TERM_BITS
from linker.ranking.model_files import SHIPPED_MODELS

TERM_SPACE_FILE = SHIPPED_MODELS / "nil.terms.npz"
DIMENSIONS = 96
UNSEEN = 255
MOST_TERMS = (1 << 16) - 1


@dataclass(frozen=True)
class TermSpace:
    """Row 0 stands for every term that is not listed, and row `i + 1` for `terms[i]`."""

    terms: NDArray[np.uint32]
    rarities: NDArray[np.uint8]
    """For each row, its IDF: from 0 for a function word to `UNSEEN`."""
    vectors: Floats
    """For the first rows. That of row 0 is zero. They are whole numbers, to keep the file small."""

    @cached_property
    def _rows(self) -> NDArray[np.uint16]:
        rows = np.zeros(1 << TERM_BITS, np.uint16)
        rows[self.terms] = np.arange(1, len(self.terms) + 1)
        return rows

    def rows(self, terms: Ints) -> NDArray[np.uint16]:
        return self._rows.take(terms)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, terms=self.terms, rarities=self.rarities, vectors=self.vectors.astype(np.int8))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            return cls(stored["terms"], stored["rarities"], stored["vectors"].astype(np.float32))


@cache
def shipped_term_space() -> TermSpace:
    return TermSpace.load(TERM_SPACE_FILE)
