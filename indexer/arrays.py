"""Ragged data in flat NumPy arrays, where each value has an owner: the number of the group that it belongs to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]
type Hashes = NDArray[np.uint64]
type Flags = NDArray[np.bool_]
type Floats = NDArray[np.float32]


def offsets_of(lengths: NDArray[Any]) -> Ints:
    """Where each of some adjoining runs begins, and last where they all end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> tuple[Ints, Ints]:
    """All positions in the given ranges, and which range each belongs to."""
    lengths = lengths.astype(np.int64, copy=False)
    owners = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owners)) + (starts - lengths.cumsum() + lengths).take(owners), owners


def count_within(flags: Flags, first: Ints, stop: Ints) -> Ints:
    totals = offsets_of(flags)
    return totals[stop] - totals[first]


def rolled(flags: Flags, steps: int) -> Flags:
    """`np.roll` by one step either way, at a fraction of its fixed cost."""
    return np.concatenate([flags[-steps:], flags[:-steps]])


def group_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    changes = np.empty(len(values), bool)
    changes[:1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes.nonzero()[0]


def group_sizes(starts: Ints, total: int) -> Ints:
    stops = np.empty(len(starts), np.int64)
    stops[:-1], stops[-1:] = starts[1:], total
    return stops - starts


def ranks(owners: Ints) -> Ints:
    """Each position's number within its run of equal values."""
    starts = group_starts(owners)
    return np.arange(len(owners)) - starts.repeat(group_sizes(starts, len(owners)))


def sums_before(values: Ints, starts: Ints) -> Ints:
    """For each position, the sum of the earlier values in its run."""
    sums = offsets_of(values)[:-1]
    return sums - sums[starts].repeat(group_sizes(starts, len(values)))


def first_highest(values: NDArray[Any], starts: Ints) -> Ints:
    """The position of each run's highest value, and of equals the first."""
    highest = np.maximum.reduceat(values, starts).repeat(group_sizes(starts, len(values)))
    return np.minimum.reduceat(np.where(values < highest, len(values), np.arange(len(values))), starts)


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of keys that are not negative. Sorting keys with their positions in them is far faster."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)) >> 63 - bits:
        return keys.argsort(kind="stable")
    placed = keys << bits | np.arange(len(keys))
    placed.sort()
    return placed & (1 << bits) - 1


def values_of(wanted: NDArray[Any], keys: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """The value of each wanted key among the sorted keys, or zero."""
    if not len(keys):
        return np.zeros(len(wanted), values.dtype)
    places = keys[:-1].searchsorted(wanted)
    return values[places] * (keys[places] == wanted)


def places_in(known: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Flags]:
    """Where each wanted value is among sorted ones, and whether it is there."""
    if not len(known):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    places = known[:-1].searchsorted(wanted.astype(known.dtype, copy=False))
    return places, known[places] == wanted


def unit_rows(matrix: Floats) -> Floats:
    return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), np.float32(1e-9))[:, None]
