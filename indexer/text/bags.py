"""Many small sparse vectors in three flat arrays, so that a whole batch is weighted and compared at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, Ints, group_sizes, group_starts, ranges, ranks, stable_order
from indexer.text.hashing import TERM_BITS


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
            sums = group_sizes(starts, len(pairs))
        else:
            order = stable_order(pairs)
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
        places = kept.nonzero()[0] if kept.dtype == bool else kept
        return type(self)(self.owners.take(places), self.terms.take(places), self.weights.take(places))

    def weighted(self, weights: NDArray[Any]) -> Self:
        return type(self)(self.owners, self.terms, weights.astype(np.float32, copy=False))

    def take(self, bags: Ints) -> Self:
        """The given bags, numbered by their place in `bags`. They must be in bag order here."""
        starts = np.searchsorted(self.owners, bags)
        positions, owners = ranges(starts, np.searchsorted(self.owners, bags, side="right") - starts)
        return type(self)(owners, self.terms[positions], self.weights[positions])

    def among(self, bags: range) -> Self:
        """Those of these bags, with their numbers as they are. They must be in bag order."""
        part = slice(*self.owners.searchsorted([bags.start, bags.stop]))
        return type(self)(self.owners[part], self.terms[part], self.weights[part])

    def in_bag_order(self) -> Self:
        return self.where(stable_order(self.owners))

    def without(self, other: Self) -> Self:
        """Each bag without the terms of the other's bag of the same number. These bags must be counted ones."""
        own, unwanted = self.owners << TERM_BITS | self.terms, other.owners << TERM_BITS | other.terms
        places = own.searchsorted(unwanted)
        kept = np.ones(len(own), bool)
        kept[places[np.append(own, -1)[places] == unwanted]] = False
        return self.where(kept)

    def heaviest(self, limit: int) -> Self:
        """The `limit` heaviest terms of each bag. They must be in bag order."""
        # A positive float's bits sort as the float does.
        order = stable_order(self.owners << 31 | (0x7FFFFFFF - self.weights.view(np.int32)))
        return self.where(order[ranks(self.owners) < limit])

    def unit(self) -> Self:
        """Each bag scaled to length one."""
        return self.weighted(self.weights / np.sqrt(np.bincount(self.owners, self.weights**2))[self.owners])

    def shares(self) -> Self:
        """Each bag scaled to sum to one."""
        return self.weighted(self.weights / np.bincount(self.owners, self.weights)[self.owners])
