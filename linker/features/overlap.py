"""The terms that each candidate's vectors share with its mention's surroundings, found in one pass."""

import threading
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints, ranges, stable_order
from indexer.index import unpacked_weights
from indexer.store.schema import WEIGHT_BITS, Vector
from indexer.text.bags import Bags
from indexer.text.hashing import TERM_BITS
from linker.batch import Batch
from linker.features.surroundings import Surroundings

# Weights are held in a byte, so those above four are cut.
_STEPS_PER_UNIT = 63
_IN_NAME, _IN_HEAD = 1, 2
_scratch = threading.local()


class Side(IntEnum):
    """What a candidate is compared with. Each is one byte of a term's slot in the table."""

    PASSAGE = 0
    WINDOW = 1
    RELATED = 2
    NAME = 3


def _table() -> NDArray[np.uint32]:
    """A slot for each term, all zero between uses."""
    table = getattr(_scratch, "table", None)
    _scratch.table = None
    return np.zeros(1 << TERM_BITS, np.uint32) if table is None else table


def _entries(side: Side, bags: Bags, scale: float = _STEPS_PER_UNIT) -> Bags:
    """Bags whose terms are byte positions in the table, and whose weights are the bytes."""
    return Bags(bags.owners, bags.terms * len(Side) + side, np.clip(bags.weights * scale + 0.5, 1, 255))


def _in_owner_order(parts: list[Bags], count: int) -> tuple[Ints, NDArray[np.uint8], list[int]]:
    bags = Bags.join(parts)
    # Of a repeated term's entries the last is kept, so the heaviest goes last.
    values = bags.weights.astype(np.uint8)
    order = stable_order(bags.owners << 8 | values)
    return bags.terms[order], values[order], np.searchsorted(bags.owners[order], np.arange(count + 1)).tolist()


class Probe:
    """The mentions' side of the comparison."""

    def __init__(self, batch: Batch, around: Surroundings) -> None:
        self._passages = around.passages.tolist()
        self._passage_entries = _in_owner_order(
            [_entries(Side.PASSAGE, bags) for bags in (around.passage_words, around.passage_names)],
            around.passage_count,
        )
        name_words = []
        for first, stop, flags in (
            (batch.heads.first, batch.heads.stop, _IN_HEAD),
            (batch.first, batch.stop, _IN_NAME | _IN_HEAD),
        ):
            positions, mentions = ranges(first, stop - first)
            flagged = Bags(mentions, batch.tokens.terms[positions], np.full(len(mentions), flags, np.float32))
            name_words.append(_entries(Side.NAME, flagged, scale=1))
        windows = [
            _entries(Side.WINDOW, bags) for bags in (around.window_words, around.window_names, around.neighbours)
        ]
        related = _entries(Side.RELATED, around.related_names, scale=2 * _STEPS_PER_UNIT)
        self._mention_entries = _in_owner_order([*windows, related, *name_words], len(batch))

    def look_up(self, mentions: list[int], terms: Ints, bounds: list[int]) -> NDArray[np.uint32]:
        """The slot of each term, where those from `bounds[i]` to `bounds[i + 1]` are compared with `mentions[i]`."""
        table = _table()
        table_bytes, found = table.view(np.uint8), np.zeros(len(terms), np.uint32)
        passage_places, passage_values, passage_bounds = self._passage_entries
        places, values, own_bounds = self._mention_entries
        loaded, loaded_part = -1, slice(0)
        for mention, start, stop in zip(mentions, bounds, bounds[1:], strict=False):
            if (passage := self._passages[mention]) != loaded:
                table_bytes[passage_places[loaded_part]] = 0
                loaded, loaded_part = passage, slice(passage_bounds[passage], passage_bounds[passage + 1])
                table_bytes[passage_places[loaded_part]] = passage_values[loaded_part]
            own = slice(own_bounds[mention], own_bounds[mention + 1])
            table_bytes[places[own]] = values[own]
            found[start:stop] = table.take(terms[start:stop])
            table_bytes[places[own]] = 0
        table_bytes[passage_places[loaded_part]] = 0
        _scratch.table = table
        return found


class Overlap:
    """Sums over the shared terms, with one row for each pair and one column for each `Vector`."""

    def __init__(self, probe: Probe, mentions: Ints, records: NDArray[np.void], batch: Batch) -> None:
        packed, slots = batch.index.packed_vectors(records)
        distinct, starts = np.unique(mentions, return_index=True)
        ends = records["vector_lengths"].sum(axis=1, dtype=np.int64).cumsum()
        bounds = [0, *ends[np.append(starts[1:], len(mentions)) - 1].tolist()]
        found = probe.look_up(distinct.tolist(), (packed >> WEIGHT_BITS).astype(np.int64), bounds)
        shared = np.flatnonzero(found)
        self._shape = (len(mentions), len(Vector))
        self._slots, self._weights = slots[shared], unpacked_weights(packed[shared])
        self._sides = found[shared].view(np.uint8).reshape(-1, len(Side))
        self._terms = packed[shared] >> WEIGHT_BITS
        own_names = probe.look_up(
            distinct.tolist(), records["name_term"].astype(np.int64), [*starts.tolist(), len(mentions)]
        )
        self.own_name: Floats = own_names.view(np.uint8).reshape(-1, len(Side)) * np.float32(1 / _STEPS_PER_UNIT)
        """The weight of the candidate's whole name on each side."""

    def _sums(self, values: NDArray[np.floating]) -> Floats:
        sums = np.bincount(self._slots, values, self._shape[0] * self._shape[1])
        return sums.astype(np.float32).reshape(self._shape)

    def products(self, side: Side) -> Floats:
        """Dot products with the side, whose length is not normalised."""
        return self._sums(self._weights * self._sides[:, side]) * np.float32(1 / _STEPS_PER_UNIT)

    def coverage(self, side: Side) -> Floats:
        """The share of each vector that the side has."""
        return self._sums(self._weights**2 * (self._sides[:, side] > 0))

    def name_coverage(self, of_head: bool) -> Floats:
        return self._sums(self._weights**2 * ((self._sides[:, Side.NAME] & (_IN_HEAD if of_head else _IN_NAME)) > 0))

    def name_words_found(self, of_head: bool, batch: Batch) -> Floats:
        """The IDF of the words of the mention, or of its head, that each vector has."""
        in_name = (self._sides[:, Side.NAME] & (_IN_HEAD if of_head else _IN_NAME)) > 0
        return self._sums(batch.index.weighting.idf(self._terms) * in_name)
