"""Features as named columns, and the ways to work them out over groups of rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, Ints, ranks
from indexer.text.bags import Bags
from indexer.text.hashing import TERM_BITS, HashSet

type Column = NDArray[Any]
type Columns = dict[str, Column]
"""A feature's name begins with its group and a slash."""


def taken(columns: Mapping[str, Column], places: Ints | Flags) -> Columns:
    return {name: column[places] for name, column in columns.items()}


def as_matrix(columns: Mapping[str, Column]) -> Floats:
    return np.array(list(columns.values()), np.float32).T


def total(owners: Ints, values: Column | None, count: int) -> Column:
    return np.bincount(owners, values, count)


def highest(owners: Ints, values: Column, count: int, least: float = 0.0) -> Floats:
    result = np.full(count, least, np.float32)
    np.maximum.at(result, owners, values.astype(np.float32))
    return result


def behind_best(owners: Ints, values: Column) -> Column:
    """How far each value is below its owner's highest."""
    return highest(owners, values, int(owners.max(initial=0)) + 1, -np.inf)[owners] - values


def lead(owners: Ints, values: Column) -> Column:
    """How far each value is above zero and all its owner's others. So it is zero for all but the highest."""
    count = int(owners.max(initial=0)) + 1
    is_best = values.astype(np.float32) == highest(owners, values, count)[owners]
    is_alone = is_best & (total(owners, is_best, count) == 1)[owners]
    return (values - highest(owners, values * ~is_best, count)[owners]) * is_alone


def best_first(owners: Ints, merits: Column) -> tuple[Ints, Ints]:
    """An order by owner and then by falling merit, and each rank in that order."""
    # With this flip, a float's bits sort as the float does. One sort of nearly ordered keys beats a `lexsort`.
    bits = (merits.astype(np.float32) + 0).view(np.int32)
    order = ((owners << 32) - np.where(bits < 0, bits ^ 0x7FFFFFFF, bits)).argsort(kind="stable")
    return order, ranks(owners[order])


def ratio(parts: Column, wholes: Column) -> Column:
    return parts / np.maximum(wholes, 1e-6)


class Holdings:
    """Looks up the weights of many terms, each in a bag of its own."""

    def __init__(self, bags: Bags) -> None:
        """The bags must be counted ones."""
        keys = np.append(bags.owners << TERM_BITS | bags.terms, np.iinfo(np.int64).max)
        self._keys, self._weights = HashSet(keys.view(np.uint64)), np.append(bags.weights, np.float32(0))

    def __call__(self, owners: Ints, terms: Ints) -> Floats:
        places, found = self._keys.find((owners << TERM_BITS | terms).view(np.uint64))
        return self._weights.take(places) * found
