"""Many small sparse vectors in three flat arrays, so that a whole batch is weighted and compared at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from indexer.text.tokens import TERM_BITS, Flags, Ints

Floats = NDArray[np.float32]


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> tuple[Ints, Ints]:
    """All positions in the given ranges, and which range each belongs to."""
    lengths = lengths.astype(np.int64)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return np.arange(len(owners)) + (starts - lengths.cumsum() + lengths).take(owners), owners


def group_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


def ranks(owners: Ints) -> Ints:
    """Each position's number within its run of equal values."""
    starts = group_starts(owners)
    return np.arange(len(owners)) - np.repeat(starts, np.diff(starts, append=len(owners)))


@dataclass(frozen=True, slots=True)
class Bags:
    """Bag `owners[i]` holds `terms[i]` with `weights[i]`."""

    owners: Ints
    terms: Ints
    weights: Floats

    @classmethod
    def count(cls, owners: Ints, terms: Ints, weights: NDArray[Any] | None = None) -> Self:
        """Add up the weights of each bag's repeated terms. The result is in bag order."""
        pairs = owners << TERM_BITS | terms
        if weights is None:
            pairs.sort()
            starts = group_starts(pairs)
            sums = np.diff(starts, append=len(pairs))
        else:
            order = pairs.argsort(kind="stable")
            pairs = pairs[order]
            starts = group_starts(pairs)
            sums = np.add.reduceat(weights[order], starts)
        pairs = pairs[starts]
        return cls(pairs >> TERM_BITS, pairs & (1 << TERM_BITS) - 1, sums.astype(np.float32))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.owners for part in parts]),
            np.concatenate([part.terms for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )

    def where(self, kept: Flags | Ints) -> Self:
        return type(self)(self.owners[kept], self.terms[kept], self.weights[kept])

    def weighted(self, weights: NDArray[Any]) -> Self:
        return type(self)(self.owners, self.terms, weights.astype(np.float32, copy=False))

    def take(self, bags: Ints) -> Self:
        """The given bags, numbered by their place in `bags`. They must be in bag order here."""
        starts = np.searchsorted(self.owners, bags)
        positions, owners = ranges(starts, np.searchsorted(self.owners, bags, side="right") - starts)
        return type(self)(owners, self.terms[positions], self.weights[positions])

    def without(self, other: Self) -> Self:
        """Each bag without the terms of the other's bag of the same number."""
        return self.where(~np.isin(self.owners << TERM_BITS | self.terms, other.owners << TERM_BITS | other.terms))

    def heaviest(self, limit: int) -> Self:
        """The `limit` heaviest terms of each bag. They must be in bag order."""
        # A positive float's bits sort as the float does.
        order = (self.owners << 32 | (0x7FFFFFFF - self.weights.view(np.int32))).argsort(kind="stable")
        return self.where(order[ranks(self.owners) < limit])

    def unit(self) -> Self:
        """Each bag scaled to length one."""
        return self.weighted(self.weights / np.sqrt(np.bincount(self.owners, self.weights**2))[self.owners])

    def shares(self) -> Self:
        """Each bag scaled to sum to one."""
        return self.weighted(self.weights / np.bincount(self.owners, self.weights)[self.owners])
