"""A linear model over hashed features, with a score for each entity type."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Hashes, Ints
from indexer.records import ENTITY_TYPES
from indexer.text.hashing import mix
from indexer.weights.files import Arrays
from indexer.weights.fitting import quantised

_SALT_STEP = np.uint64(0xD6E8FEB86659FD93)


class Features:
    """The binary features of some rows. Each call adds one kind, whose place in the order of calls salts its hashes."""

    def __init__(self, count: int, salt: int = 0) -> None:
        self.count = count
        self._salt = salt
        self._rows: list[Ints] = []
        self._values: list[NDArray[np.integer | np.bool_]] = []
        self._every_row = np.arange(count)

    def add(self, values: NDArray[np.integer | np.bool_], rows: Ints | None = None) -> None:
        """One value for each row, or for each of `rows`, which may repeat."""
        self._values.append(values)
        self._rows.append(self._every_row if rows is None else rows)

    def cells(self, bits: int) -> tuple[Ints, Ints]:
        """The row and column of every feature, in a matrix `2 ** bits` wide."""
        salts = np.arange(self._salt + 1, self._salt + 1 + len(self._values), dtype=np.uint64) * _SALT_STEP
        values = np.concatenate(self._values, dtype=np.uint64, casting="unsafe")
        values += salts.repeat(list(map(len, self._values)))
        columns = mix(values) >> np.uint64(64 - bits)
        return np.concatenate(self._rows), columns.view(np.int64)


@dataclass(frozen=True)
class HashedLinear:
    weights: Floats
    """A row for each of `ENTITY_TYPES`, a power of two wide."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> HashedLinear:
        return cls(arrays["steps"] * arrays["step"])

    def to_arrays(self) -> Arrays:
        steps, step = quantised(self.weights)
        return {"steps": steps, "step": step}

    def scores(self, features: Features) -> Floats:
        rows, columns = features.cells(self.weights.shape[1].bit_length() - 1)
        scores = np.empty((features.count, len(ENTITY_TYPES)), np.float32)
        for at, weights in enumerate(self.weights):
            scores[:, at] = np.bincount(rows, weights.take(columns), features.count)
        return scores

    def probabilities(self, features: Features) -> Floats:
        return softmax(self.scores(features))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def padded(values: NDArray[np.integer | np.bool_]) -> Hashes:
    """A value for each word and then a zero, which position -1 reads as "no word"."""
    return np.concatenate([values, [False]], dtype=np.uint64, casting="unsafe")
