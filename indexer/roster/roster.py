"""Reading a roster. Names and entries are numbered through its parts: the base, the updates, and what users taught."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from indexer.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    group_starts,
    offsets_of,
    places_in,
    ranges,
    stable_order,
    sums_before,
    unit_rows,
)
from indexer.roster.vectors import term_matrix
from indexer.store.index import Index, per_index
from indexer.store.schema import ARRAYS, NAME_DIMENSIONS, WEIGHT_BITS
from indexer.text.bags import Bags

type Part = Mapping[str, NDArray[Any]]
"""The arrays of `schema.ROSTER`."""

WEIGHT_STEP = 1 / 64
VECTOR_STEP = 1 / 160
# A small KB can't tell which terms are common, so it counts as part of a larger one.
_UNSEEN_TEXTS = 300
_MOST_CENTRES = 12_000
_CENTRES_IN_GROUP = 16
_VECTORS_AT_ONCE = 256
# Products of whole numbers this small are exact, so what a vector is nearest to never depends on its batch.
_WHOLE_STEPS = 2_048
# Once the rarer terms carry this share of a query, further ones are followed only within a part of the budget.
_TELLING_SHARE, _SPARE_BUDGET = 0.85, 0.25


@per_index
def roster_of(index: Index) -> Roster:
    return Roster(index.segments, index.hidden_rows)


def rarity(uses: NDArray[Any], total: int) -> Floats:
    """The inverse document frequency."""
    return np.log((total + _UNSEEN_TEXTS) / (uses + 1)).astype(np.float32)


class Roster:
    """`kind` is `name` or `entry` throughout: both can be searched by their terms."""

    def __init__(self, parts: Sequence[Part], hidden_rows: Ints | None = None) -> None:
        self.parts = [part for part in parts if len(part["own_name_text"])]
        self.hidden_rows = np.zeros(0, np.int64) if hidden_rows is None else hidden_rows
        self.firsts = {kind: self._firsts(f"own_{kind}_terms") for kind in ("name", "entry")}
        self.size = int(self.firsts["entry"][-1])

    def _firsts(self, array: str) -> Ints:
        return offsets_of(np.array([len(part[f"{array}_offsets"]) - 1 for part in self.parts], np.int64))

    def runs(self, kind: str, array: str, numbers: Ints) -> tuple[NDArray[Any], Ints]:
        """The values of a ragged array for some names or entries, and the place in `numbers` that each belongs to."""
        array, values, owners = f"own_{kind}_{array}", [], []
        for part, (first, stop) in zip(self.parts, pairwise(self.firsts[kind].tolist()), strict=True):
            asked = np.flatnonzero((numbers >= first) & (numbers < stop))
            offsets, own = part[f"{array}_offsets"], numbers[asked] - first
            positions, askers = ranges(offsets[own], offsets[own + 1] - offsets[own])
            values.append(part[array].take(positions))
            owners.append(askers if len(asked) == len(numbers) else asked[askers])
        if len(values) == 1:
            return values[0], owners[0]
        order = stable_order(joined := np.concatenate(owners))
        return np.concatenate(values)[order], joined[order]

    def entries(self, numbers: Ints, array: str = "own_entries") -> NDArray[Any]:
        """Records laid out as `schema.OWN_ENTRY`."""
        records = np.empty(len(numbers), ARRAYS[array])
        for part, (first, stop) in zip(self.parts, pairwise(self.firsts["entry"].tolist()), strict=True):
            asked = np.flatnonzero((numbers >= first) & (numbers < stop))
            if len(asked) == len(numbers):
                return part[array].take(numbers - first)
            records[asked] = part[array].take(numbers[asked] - first)
        return records

    @cached_property
    def rows(self) -> Ints:
        """Each entry's row in the index, ascending."""
        return np.concatenate([np.zeros(0, np.int64), *(part["own_entries"]["row"] for part in self.parts)])

    @cached_property
    def is_current(self) -> Flags:
        """Which entries no update has replaced or removed."""
        return ~np.isin(self.rows, self.hidden_rows)

    @cached_property
    def longest_name(self) -> int:
        """In tokens."""
        return max(int(part["own_entries"]["longest_name"].max(initial=1)) for part in self.parts)

    @cached_property
    def top_popularity(self) -> float:
        return max(float(part["own_entries"]["popularity"].max(initial=0)) for part in self.parts)

    def texts(self, names: Ints) -> list[str]:
        return self.runs("name", "text", names)[0].tobytes().decode().split("\n")[:-1]

    def terms(self, kind: str, numbers: Ints) -> Bags:
        packed, owners = self.runs(kind, "terms", numbers)
        weights = (packed & (1 << WEIGHT_BITS) - 1).astype(np.float32) * np.float32(WEIGHT_STEP)
        return Bags(owners, (packed >> WEIGHT_BITS).astype(np.int64), weights)

    def named(self, keys: Hashes) -> tuple[Ints, Ints]:
        """For each name that has one of these keys: the key's place, and the name."""
        askers, names = [], []
        for part, first in zip(self.parts, self.firsts["name"].tolist(), strict=False):
            starts, found = places_in(part["own_keys"], keys)
            asked = np.flatnonzero(found)
            stops = part["own_keys"].searchsorted(keys[asked], "right")
            positions, owners = ranges(starts[asked], stops - starts[asked])
            askers.append(asked[owners])
            names.append(part["own_key_names"][positions].astype(np.int64) + first)
        return np.concatenate(askers), np.concatenate(names)

    def namesakes(self, keys: Hashes) -> Ints:
        """How many entries bear a name with each key."""
        distinct, numbers = np.unique(keys, return_inverse=True)
        askers, names = self.named(distinct)
        return np.bincount(askers[self.runs("name", "bearers", names)[1]], minlength=len(distinct))[numbers]

    def values(self, keys: Hashes) -> tuple[Ints, Hashes]:
        """How many entries have each key as a fact's value, and a bit for each column in which they have it."""
        uses, columns = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.uint64)
        for part in self.parts:
            places, found = places_in(part["own_value_keys"], keys)
            uses[found] += part["own_values"]["uses"][places[found]]
            columns[found] |= part["own_values"]["columns"][places[found]]
        return uses, columns

    def uses(self, kind: str, terms: Ints) -> Ints:
        """How many names or entries have each term."""
        uses = np.zeros(len(terms), np.int64)
        for part in self.parts:
            places, found = places_in(part[f"own_{kind}_vocabulary"], terms)
            offsets, places = part[f"own_{kind}_postings_offsets"], places[found]
            uses[found] += offsets[places + 1] - offsets[places]
        return uses

    def rarity(self, kind: str, terms: Ints) -> Floats:
        return rarity(self.uses(kind, terms), int(self.firsts[kind][-1]))

    @property
    def highest_rarity(self) -> float:
        """That of a term which no name has."""
        return float(rarity(np.zeros(1), int(self.firsts["name"][-1]))[0])

    def search(
        self, kind: str, queries: Bags, count: int, limit: int, budget: int, least: float = 0
    ) -> tuple[Ints, Ints]:
        """Each query's best names or entries, by its rarest terms. No more are added once they have `budget` uses.

        Those terms must give a cosine above `least`, so where that is set, none is spared.
        """
        queries = self._rarest(kind, queries.unit(), budget, 1 if least else _TELLING_SHARE)
        askers, hits = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for part, postings, first in zip(self.parts, self._postings[kind], self.firsts[kind].tolist(), strict=False):
            places, found = places_in(part[f"own_{kind}_vocabulary"], queries.terms)
            if found.any():
                offsets = queries.owners[found].searchsorted(np.arange(count + 1)).astype(np.int32)
                # The library copies the postings that it is given, so it gets only those of the queries' terms.
                used, columns = np.unique(places[found], return_inverse=True)
                asked = (queries.weights[found], columns.astype(np.int32), offsets)
                best = sp_matmul_topn(csr_matrix(asked, shape=(count, len(used))), postings[used], limit, least)
                askers.append(np.arange(count).repeat(np.diff(best.indptr)))
                hits.append(best.indices[: best.indptr[-1]].astype(np.int64) + first)
        return np.concatenate(askers), np.concatenate(hits)

    def _rarest(self, kind: str, queries: Bags, budget: int, share: float) -> Bags:
        uses = self.uses(kind, queries.terms)
        order = stable_order(queries.owners << 32 | uses)
        queries, uses, starts = queries.where(order), uses[order], group_starts(queries.owners)
        # In whole numbers, so that the sums do not depend on the other queries.
        masses = (queries.weights**2 * 1e4).astype(np.int64) * (uses > 0)
        spent, carried = sums_before(uses, starts), sums_before(masses, starts)
        is_needed = (carried < share * np.bincount(queries.owners, masses)[queries.owners]) & (spent < budget)
        return queries.where(is_needed | (spent + uses < _SPARE_BUDGET * budget))

    @cached_property
    def _postings(self) -> dict[str, list[Any]]:
        def matrix(part: Part, kind: str) -> Any:
            arrays = tuple(part[f"own_{kind}_postings{name}"] for name in ("_weights", "", "_offsets"))
            return csr_matrix(arrays, shape=(len(arrays[2]) - 1, len(part[f"own_{kind}_terms_offsets"]) - 1))

        return {kind: [matrix(part, kind) for part in self.parts] for kind in self.firsts}

    @cached_property
    def term_vectors(self) -> tuple[Ints, Floats]:
        first = self.parts[0]
        vectors = first["own_vectors"].reshape(-1, NAME_DIMENSIONS) * np.float32(VECTOR_STEP)
        return first["own_vector_terms"].astype(np.int64), vectors

    @cached_property
    def trust_in_vectors(self) -> float:
        """From 0 where they are random, to 1 where there were thousands of aliases to learn from."""
        aliases = (self.parts[0]["own_entries"]["names"].astype(np.int64) - 1).sum()
        return float(np.interp(np.log10(aliases + 1), (2.5, 4), (0, 1))) * bool(len(self.parts[0]["own_vector_terms"]))

    def vectors(self, terms: Bags, count: int) -> Floats:
        """A vector of length one for each name, from its weighted terms."""
        vocabulary, vectors = self.term_vectors
        return unit_rows(term_matrix(vocabulary, terms, count) @ vectors)

    def centres(self, entries: Ints) -> Floats:
        """The mean direction of each entry's names."""
        return unit_rows(self.entries(entries, "own_centres")["vector"].astype(np.float32))

    def nearest(self, vectors: Floats, is_asked: Flags, limit: int, least: float) -> tuple[Ints, Ints]:
        """For the vectors that are asked about: each one's place and an entry whose centre is near it, many times."""
        entries, centres = self._best_named
        # Only the best of each group of centres competes, which is many times faster than sorting them all.
        groups = len(entries) // _CENTRES_IN_GROUP
        asked, limit, hits = np.flatnonzero(is_asked), min(limit, groups), []
        vectors = (vectors * _WHOLE_STEPS).round()
        for start in range(0, len(asked), _VECTORS_AT_ONCE):
            nearness = (vectors[asked[start : start + _VECTORS_AT_ONCE]] @ centres.T).reshape(
                -1, _CENTRES_IN_GROUP, groups
            )
            best = np.argpartition(nearness.max(axis=1), -limit)[:, -limit:]
            hits.append((np.take_along_axis(nearness, best[:, None], 2).argmax(axis=1) * groups + best).ravel())
        askers, found = asked.repeat(limit), np.concatenate(hits)
        is_near = np.einsum("ij,ij->i", vectors[askers], centres[found]) > least * _WHOLE_STEPS**2
        return askers[is_near], entries[found[is_near]]

    @cached_property
    def _best_named(self) -> tuple[Ints, Floats]:
        """The entries of updates, and those with the most names. Other vectors tell little more than their letters."""
        counts = np.concatenate([part["own_entries"]["names"] for part in self.parts]).astype(np.int64)
        counts[self.firsts["entry"][1] :] += 1 << 16
        entries = np.argsort(-counts, kind="stable")[:_MOST_CENTRES]
        entries = np.resize(entries, -(-len(entries) // _CENTRES_IN_GROUP) * _CENTRES_IN_GROUP)
        return entries, (self.centres(entries) * _WHOLE_STEPS).round()
