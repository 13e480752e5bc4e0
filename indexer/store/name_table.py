"""Looking up many strings at once in the table of names and anchors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Hashes, Ints, ranges, stable_order
from indexer.store.schema import NAME, Kind

_FEWEST_IN_STEP = 200


@dataclass(frozen=True, slots=True)
class Matches:
    """String number `owners[i]` leads to `rows[i]`. In order of string, then row."""

    owners: Ints
    rows: Ints
    links: Ints
    kinds: NDArray[np.uint8]

    def where(self, kept: Flags | Ints) -> Self:
        return type(self)(self.owners[kept], self.rows[kept], self.links[kept], self.kinds[kept])

    def totals(self, count: int) -> NDArray[np.float64]:
        """The links of each of `count` strings."""
        return np.bincount(self.owners, self.links, count).astype(np.float64, copy=False)

    def of(self, owners: Ints, rows: Ints) -> tuple[Ints, NDArray[np.uint8]]:
        """The links and kinds of the given pairs: zero for a pair that is no match."""
        if not len(self.rows):
            return np.zeros(len(rows), np.int64), np.zeros(len(rows), np.uint8)
        known, wanted = self.owners << 32 | self.rows, owners << 32 | rows
        places = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
        found = known[places] == wanted
        return self.links[places] * found, self.kinds[places] * found

    def best_first(self) -> Self:
        """Each string's matches by falling links. Rows are in order of popularity, which settles ties."""
        return self.where(stable_order(self.owners << 33 | (1 << 33) - 1 - self.links))


def _places(table: Hashes, hashes: Hashes, side: Literal["left", "right"]) -> Ints:
    """`searchsorted` for a table far larger than the processor's cache.

    All searches take each step together, so their waits for memory overlap. That is four times as fast.
    """
    if len(hashes) < _FEWEST_IN_STEP:
        return table.searchsorted(hashes, side)
    places, is_before = np.zeros(len(hashes), np.int64), np.less if side == "left" else np.less_equal
    for bit in reversed(range(len(table).bit_length())):
        places += is_before(table[(1 << bit) - 1 :].take(places, mode="clip"), hashes) << bit
    return np.minimum(places, len(table))


def _stretches(table: Hashes, hashes: Hashes) -> tuple[Ints, Ints]:
    """Where each hash starts and stops in the table. Most are there once or not at all, and need no second search."""
    if len(hashes) < _FEWEST_IN_STEP or not len(table):
        return table.searchsorted(hashes), table.searchsorted(hashes, "right")
    stops = _places(table, hashes, "right")
    starts = stops - (table.take(stops - 1, mode="clip") == hashes)
    longer = (table.take(starts - 1, mode="clip") == hashes).nonzero()[0]
    starts[longer] = _places(table, hashes[longer], "left")
    return starts, stops


def look_up(segments: Sequence[Mapping[str, NDArray[Any]]], hashes: Hashes, without_reserved: bool) -> Matches:
    found, found_owners = [], []
    for arrays in segments:
        starts, stops = _stretches(arrays["name_hashes"], hashes)
        positions, owners = ranges(starts, stops - starts)
        found.append(arrays["names"].take(positions))
        found_owners.append(owners)
    names = np.concatenate(found, dtype=NAME) if len(found) > 1 else found[0]
    links = names["links"].astype(np.int64)
    matches = Matches(np.concatenate(found_owners), names["row"].astype(np.int64), links, names["kinds"])
    if without_reserved:
        links -= names["reserved_links"]
        matches.kinds[:] &= ~np.uint8(Kind.RESERVED)
        matches = matches.where((links > 0) | (matches.kinds > 0) | (names["links"] == 0))
    return matches.where(stable_order(matches.owners)) if len(segments) > 1 else matches
