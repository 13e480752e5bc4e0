"""A mention's context in a few hundred bytes, and how contexts are made, averaged and compared.

Memories store these bytes, so another layout is another memory format.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, Ints, offsets_of, unit_rows
from indexer.records import ENTITY_TYPES
from indexer.text.name_runs import name_terms
from linker.batch import Batch
from linker.mentions.windows import around, nearness
from linker.nil.term_space import DIMENSIONS, UNSEEN, WINDOW_WORDS, shipped_term_space

type Whole = NDArray[np.uint32]

_WINDOW_NAMES = 16
_HALF_WEIGHT_WORDS, _HALF_WEIGHT_NAMES = 60, 6
_MOST_TERMS_OF_WINDOW, _MOST_TERMS_OF_BLEND = 80, 400
_REPEATED = 1.4

# An entry of `Context.terms` is a term in the high bits, and its weight in the low ones.
_ENTRY, _TERM_BITS, _WEIGHT_BITS = np.dtype("<u4"), 20, 12
_FULL_WEIGHT = (1 << _WEIGHT_BITS) - 1
_IS_NAME = 1 << _TERM_BITS - 1
"""A term's top bit. The others are its hash."""

# `Context.topics` is four parts, one after another, of numbers in which `_FULL_TOPIC` stands for 1.
_TOPIC, _FULL_TOPIC = np.dtype("<i2"), 1 << 13
_WIDE, _NEAR, _TYPES, _FULLNESS = range(4)
_PARTS = np.repeat(np.eye(4, dtype=np.float32), [DIMENSIONS, DIMENSIONS, len(ENTITY_TYPES), 1], axis=0)
"""(number, part): multiplying by it sums each part."""


class Context(NamedTuple):
    terms: bytes
    """Two TF-IDF vectors: the words, and the other names."""
    topics: bytes
    """The wide window's topics, the near window's, the probability of each type, and how full the window is."""


def contexts_of(batch: Batch, mentions: Ints) -> list[Context]:
    """A mention's own words are left out, since all its namesakes share them. Arrays are (mention, column)."""
    space, tokens = shipped_term_space(), batch.tokens
    if not len(tokens):
        return [Context(b"", bytes(len(_PARTS) * _TOPIC.itemsize))] * len(mentions)
    first, stop, owners = batch.first[mentions], batch.stop[mentions], batch.owners[mentions]
    ends = np.stack([first, stop - 1, batch.heads.first[mentions], batch.heads.stop[mentions] - 1])
    own_terms = tokens.terms.take(ends[..., None], mode="clip").astype(np.uint32)

    def are_not_own(terms: Ints) -> Flags:
        return (terms.astype(np.uint32) != own_terms).all(axis=0)

    reach = min(WINDOW_WORDS, np.diff(tokens.bounds).max())
    positions, inside = around(first, stop, tokens.bounds[owners], tokens.bounds[owners + 1], reach)
    words = tokens.terms.take(positions, mode="clip")
    rows, kept = space.rows(words), inside & are_not_own(words)
    entries = window_vectors(words, space.rarities.take(rows) * kept, _HALF_WEIGHT_WORDS)

    name_first, name_stop = batch.runs.plain
    if len(name_first):
        bounds = name_first.searchsorted(tokens.bounds)
        own_names = name_stop.searchsorted(first, "right"), name_first.searchsorted(stop)
        runs, is_other = around(*own_names, bounds[owners], bounds[owners + 1], _WINDOW_NAMES)
        is_other &= are_not_own(tokens.terms[name_stop - 1].take(runs, mode="clip"))
        names = name_terms(tokens, name_first, name_stop).take(runs, mode="clip")
        of_names = window_vectors(names, space.rarities.take(space.rows(names)) * is_other, _HALF_WEIGHT_NAMES)
        entries = np.hstack([entries, of_names | _IS_NAME << _WEIGHT_BITS])

    wide, near = (unit_rows(weights.times(space.vectors)) for weights in space.topic_weights(rows, kept))
    types = (batch.type_views[mentions, 0] + batch.type_views[mentions, 2]) / 2
    fullness = np.sqrt(np.count_nonzero(inside, axis=1, keepdims=True) / (2 * WINDOW_WORDS))
    topics = (np.hstack([wide, near, types, fullness], dtype=np.float32) * _FULL_TOPIC).astype(_TOPIC)
    is_used = (entries & _FULL_WEIGHT) > 0
    used, extents = entries[is_used].astype(_ENTRY), pairwise(offsets_of(is_used.sum(axis=1)).tolist())
    return list(map(Context, (used[start:end].tobytes() for start, end in extents), (row.tobytes() for row in topics)))


def window_vectors(terms: Ints, rarities: NDArray[np.uint8], half_weight: float) -> Whole:
    """The entries of a unit vector for each window. A term with a rarity of zero is left out."""
    # Rare and near terms weigh most. The scale leaves room for the bonus of a repeat.
    weights = rarities * np.sqrt(rarities, dtype=np.float32)
    weights *= nearness(terms.shape[1], half_weight) * np.float32(_FULL_WEIGHT / _REPEATED / UNSEEN**1.5)
    # A repeated term counts once, where it is nearest, and a little more.
    hashes, levels = _sorted_by(terms.astype(np.uint32) & _IS_NAME - 1, weights.astype(np.uint32), _WEIGHT_BITS)
    weights, repeats = levels.astype(np.float32), (hashes[:, 1:] == hashes[:, :-1]) & (levels[:, :-1] > 0)
    weights[:, 1:] *= 1 + np.float32(_REPEATED - 1) * repeats
    weights[:, :-1] *= ~repeats
    hashes, levels = _heaviest(hashes, weights.astype(np.uint32), _MOST_TERMS_OF_WINDOW)
    # Whole numbers add up exactly, so a context never depends on the rest of its batch.
    lengths = np.sqrt(np.square(levels).sum(axis=1, keepdims=True) + 1)
    return hashes << _WEIGHT_BITS | (levels * (_FULL_WEIGHT / lengths)).astype(np.uint32)


def _sorted_by(keys: Whole, values: Whole, value_bits: int) -> tuple[Whole, Whole]:
    """Both along the last axis, by key and then by value. As one number they sort far faster than by `argsort`."""
    pairs = keys << value_bits | values
    pairs.sort()
    return pairs >> value_bits, pairs & (1 << value_bits) - 1


def _heaviest(terms: Whole, weights: Whole, limit: int) -> tuple[Whole, Whole]:
    weights, terms = _sorted_by(weights, terms, _TERM_BITS)
    return terms[..., -limit:], weights[..., -limit:]


def terms_and_weights(stored: bytes) -> tuple[Whole, Whole]:
    entries = np.frombuffer(stored, _ENTRY)
    return entries >> _WEIGHT_BITS, entries & _FULL_WEIGHT


def blended(old: Context, new: Context, share: float) -> Context:
    """The weighted mean of two contexts, in which the new one has this share."""
    terms, weights = terms_and_weights(old.terms + new.terms)
    shares = np.full(len(terms), share, np.float32)
    shares[: len(old.terms) // _ENTRY.itemsize] = 1 - share
    terms, weights = _sorted_by(terms, (weights.astype(np.float32) * shares).astype(np.uint32), _WEIGHT_BITS)
    # A term of both contexts now stands twice in a row. Its first place takes the weight of the second.
    (shared,) = (terms[1:] == terms[:-1]).nonzero()
    weights[shared] += weights[shared + 1]
    terms[shared + 1] = weights[shared + 1] = 0
    terms, weights = _heaviest(terms, weights, min(len(terms) - len(shared), _MOST_TERMS_OF_BLEND))
    topics = np.frombuffer(old.topics, _TOPIC) * (1 - share) + np.frombuffer(new.topics, _TOPIC) * share
    return Context((terms << _WEIGHT_BITS | weights).astype(_ENTRY).tobytes(), topics.astype(_TOPIC).tobytes())


class Comparer:
    """Compares one context with many. It keeps a scratch table, so each thread needs its own."""

    SIMILARITIES = ("wide/cosine", "near/cosine", "words/mean", "names/mean")
    FEATURES = (
        *SIMILARITIES,
        *("wide/mean", "near/mean", "types/agreement", "wide/coherence", "near/coherence", "cluster/fullness"),
        *(f"mention/{name}" for name in (*ENTITY_TYPES, "fullness")),
    )

    @cached_property
    def _own_weights(self) -> NDArray[np.uint16]:
        """For each term. All are zero between uses."""
        return np.zeros(1 << _TERM_BITS, np.uint16)

    def compare(self, context: Context, others: Sequence[Context]) -> Floats:
        """(other, feature). A cluster's context is a mean of unit vectors, so its length tells how well they agree."""
        topics = np.frombuffer(b"".join([context.topics, *(other.topics for other in others)]), _TOPIC)
        every = topics.reshape(-1, len(_PARTS)) * np.float32(1 / _FULL_TOPIC)
        own, theirs = every[0], every[1:]
        means = (theirs * own) @ _PARTS[:, :_FULLNESS]
        coherences = np.sqrt((theirs * theirs) @ _PARTS[:, :_TYPES])
        cosines = means[:, :_TYPES] / (coherences + np.float32(1e-3))
        term_means = np.sqrt(self._term_products(context.terms, [other.terms for other in others]))
        fullness, of_mention = theirs[:, -1:], every[:1, 2 * DIMENSIONS :].repeat(len(others), axis=0)
        return np.concatenate([cosines, term_means, means, coherences, fullness, of_mention], axis=1, dtype=np.float32)

    def _term_products(self, own: bytes, others: list[bytes]) -> NDArray[np.float64]:
        """(other, 2): the dot product of the words, and that of the names."""
        own_terms, own_weights = terms_and_weights(own)
        entries, places = np.frombuffer(b"".join(others), _ENTRY), own_terms.astype(np.intp)
        self._own_weights[places] = own_weights
        matched = self._own_weights.take(entries >> _WEIGHT_BITS)
        self._own_weights[places] = 0
        (shared,) = (matched != 0).nonzero()
        owners = np.array([len(other) // _ENTRY.itemsize for other in others]).cumsum().searchsorted(shared, "right")
        terms, weights = terms_and_weights(entries[shared].tobytes())
        cells, products = 2 * owners + (terms >= _IS_NAME), weights * matched[shared]
        return np.bincount(cells, products, 2 * len(others)).reshape(-1, 2) / _FULL_WEIGHT**2
