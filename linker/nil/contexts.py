"""A mention's context in a few hundred bytes, and how contexts are averaged and compared."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, Ints, unit_rows
from indexer.records import ENTITY_TYPES
from indexer.text.name_runs import name_terms
from linker.batch import Batch
from linker.nil.term_space import DIMENSIONS, UNSEEN, shipped_term_space
from linker.nil.windows import WINDOW_WORDS, around, nearness, topic_weights

_WORDS_KEPT, _NAMES_REACH, _MOST_TERMS = 80, 16, 400
_HALF_WEIGHT_WORDS, _HALF_WEIGHT_NAMES = 60, 6
_REPEATED = 1.4
# A stored term is 32 bits: whether it is a name, its hash, and its weight.
_HASH_BITS, _WEIGHT_BITS = 19, 12
_FULL_WEIGHT = (1 << _WEIGHT_BITS) - 1
_FULL_TOPIC = 1 << 13
_TERM, _TOPIC = np.dtype("<u4"), np.dtype("<i2")
_PARTS = np.repeat(np.eye(4, dtype=np.float32), [DIMENSIONS, DIMENSIONS, len(ENTITY_TYPES), 1], axis=0)[:, :3]


class Context(NamedTuple):
    terms: bytes
    """Two TF-IDF vectors: the words, and the other names."""
    topics: bytes
    """The wide window's topics, the near window's, the probability of each type, and how full the window is."""


def contexts_of(batch: Batch, mentions: Ints) -> list[Context]:
    """A mention's own words are left out, since all its namesakes share them."""
    space, tokens = shipped_term_space(), batch.tokens
    if not len(tokens):
        return [Context(b"", bytes(len(_PARTS) * _TOPIC.itemsize))] * len(mentions)
    first, stop, owners = batch.first[mentions], batch.stop[mentions], batch.owners[mentions]
    ends = np.stack([first, stop - 1, batch.heads.first[mentions], batch.heads.stop[mentions] - 1])
    own_terms = tokens.terms.take(ends, mode="clip").astype(np.uint32)[..., None]
    positions, inside = around(first, stop, tokens.bounds[owners], tokens.bounds[owners + 1], WINDOW_WORDS)
    window = tokens.terms.take(positions, mode="clip")
    terms, rows = window.astype(np.uint32), space.rows(window)
    kept = inside & (terms != own_terms).all(axis=0)

    words = _packed(terms, rows, kept, _HALF_WEIGHT_WORDS, is_name=False)
    packed = np.hstack([words, _other_names(batch, mentions, own_terms)])
    topics = np.hstack(
        [
            *(unit_rows(weights @ space.vectors) for weights in topic_weights(rows, kept, len(space.vectors))),
            (batch.type_views[mentions, 0] + batch.type_views[mentions, 2]) / 2,
            np.sqrt(np.count_nonzero(inside, axis=1) / (2 * WINDOW_WORDS))[:, None],
        ],
        dtype=np.float32,
    )
    is_used = (packed & _FULL_WEIGHT) > 0
    stored, stops = packed[is_used].astype(_TERM).tobytes(), (is_used.sum(axis=1).cumsum() * _TERM.itemsize).tolist()
    return [
        Context(stored[start:end], own.tobytes())
        for start, end, own in zip([0, *stops], stops, (topics * _FULL_TOPIC).astype(_TOPIC), strict=False)
    ]


def _other_names(batch: Batch, mentions: Ints, own_terms: NDArray[np.uint32]) -> NDArray[np.uint32]:
    tokens, owners, (first, stop) = batch.tokens, batch.owners[mentions], batch.runs.plain
    if not len(first):
        return np.zeros((len(mentions), 0), np.uint32)
    bounds = first.searchsorted(tokens.bounds)
    before, after = stop.searchsorted(batch.first[mentions], "right"), first.searchsorted(batch.stop[mentions])
    runs, kept = around(before, after, bounds[owners], bounds[owners + 1], _NAMES_REACH)
    kept &= (tokens.terms[stop - 1].take(runs, mode="clip") != own_terms).all(axis=0)
    terms = name_terms(tokens, first, stop).take(runs, mode="clip")
    return _packed(terms.astype(np.uint32), shipped_term_space().rows(terms), kept, _HALF_WEIGHT_NAMES, is_name=True)


def _packed(
    terms: NDArray[np.uint32], rows: NDArray[Any], kept: Flags, half_weight: float, is_name: bool
) -> NDArray[np.uint32]:
    """Each window's heaviest terms as a unit vector. A repeated term counts where it is nearest, and a little more."""
    rarities = shipped_term_space().rarities.take(rows).astype(np.float32)
    weights = rarities * np.sqrt(rarities) * kept
    weights *= nearness(terms.shape[1], half_weight) * np.float32(_FULL_WEIGHT / _REPEATED / UNSEEN**1.5)
    by_term = ((terms & (1 << _HASH_BITS) - 1) << _WEIGHT_BITS | weights.astype(np.uint32)) * kept
    by_term.sort(axis=1)
    terms, weights = by_term >> _WEIGHT_BITS, (by_term & _FULL_WEIGHT).astype(np.float32)
    repeats = terms[:, 1:] == terms[:, :-1]
    weights[:, 1:] *= 1 + np.float32(_REPEATED - 1) * repeats
    weights[:, :-1] *= ~repeats
    by_weight = weights.astype(np.uint32) << _HASH_BITS | terms
    by_weight.sort(axis=1)
    heaviest = by_weight[:, -_WORDS_KEPT:]
    # Whole numbers add up exactly, so a context never depends on the rest of its batch.
    exact = (heaviest >> _HASH_BITS).astype(np.float64)
    unit = (exact * (_FULL_WEIGHT / np.sqrt(np.einsum("ij,ij->i", exact, exact) + 1))[:, None]).astype(np.uint32)
    return (heaviest & (1 << _HASH_BITS) - 1 | is_name << _HASH_BITS) << _WEIGHT_BITS | unit


def blended(old: Context, new: Context, share: float) -> Context:
    """The weighted mean of two contexts, in which the new one has this share."""
    packed = np.frombuffer(old.terms + new.terms, _TERM)
    weights = (packed & _FULL_WEIGHT).astype(np.float32)
    weights[: len(old.terms) // _TERM.itemsize] *= 1 - share
    weights[len(old.terms) // _TERM.itemsize :] *= share
    packed = packed & ~np.uint32(_FULL_WEIGHT) | weights.astype(np.uint32)
    packed.sort()
    shared = np.flatnonzero((packed[1:] ^ packed[:-1]) <= _FULL_WEIGHT)
    packed[shared] += packed[shared + 1] & _FULL_WEIGHT
    packed[shared + 1] = 0
    by_weight = packed << 32 - _WEIGHT_BITS | packed >> _WEIGHT_BITS
    by_weight.sort()
    by_weight = by_weight[len(shared) :][-_MOST_TERMS:]
    terms = by_weight >> 32 - _WEIGHT_BITS | by_weight << _WEIGHT_BITS
    topics = np.frombuffer(old.topics, _TOPIC) * (1 - share) + np.frombuffer(new.topics, _TOPIC) * share
    return Context(terms.astype(_TERM, copy=False).tobytes(), topics.astype(_TOPIC).tobytes())


class Comparer:
    """Compares one context with many. It keeps a scratch table, so each thread needs its own."""

    FEATURES = (
        *("wide/cosine", "near/cosine", "words/mean", "names/mean"),
        *("wide/mean", "near/mean", "types/agreement", "wide/coherence", "near/coherence", "cluster/fullness"),
        *(f"mention/{name}" for name in (*ENTITY_TYPES, "fullness")),
    )
    SIMILARITIES = 4
    """So many of the first features say how alike two contexts are."""

    @cached_property
    def _weights(self) -> NDArray[np.uint16]:
        return np.zeros(2 << _HASH_BITS, np.uint16)

    def compare(self, context: Context, others: Sequence[Context], features: Floats) -> None:
        """Fill a row of `features` for each of the others."""
        topics = np.frombuffer(b"".join([context.topics, *(other.topics for other in others)]), _TOPIC)
        every = topics.reshape(-1, len(_PARTS)) * np.float32(1 / _FULL_TOPIC)
        own, theirs = every[0], every[1:]
        features[:, 4:7] = products = (theirs * own) @ _PARTS
        features[:, 7:9] = lengths = np.sqrt((theirs * theirs) @ _PARTS[:, :2])
        features[:, :2] = products[:, :2] / (lengths + np.float32(1e-3))
        features[:, 2:4] = np.sqrt(self._term_products(context.terms, [other.terms for other in others]))
        features[:, 9] = theirs[:, -1]
        features[:, 10:] = own[2 * DIMENSIONS :]

    def _term_products(self, terms: bytes, others: list[bytes]) -> NDArray[np.float64]:
        own, theirs = np.frombuffer(terms, _TERM), np.frombuffer(b"".join(others), _TERM)
        places = (own >> _WEIGHT_BITS).astype(np.intp)
        self._weights[places] = own & _FULL_WEIGHT
        weights = self._weights.take(theirs >> _WEIGHT_BITS)
        self._weights[places] = 0
        shared = (weights != 0).nonzero()[0]
        owners = np.array([len(other) // _TERM.itemsize for other in others]).cumsum().searchsorted(shared, "right")
        theirs = theirs[shared]
        products = (theirs & _FULL_WEIGHT) * weights[shared]
        return np.bincount(2 * owners + (theirs >> 31), products, 2 * len(others)).reshape(-1, 2) / _FULL_WEIGHT**2
