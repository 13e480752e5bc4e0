"""Short vectors for entries and contexts, so that they can be compared even when they share no word.

A vector is the sum of its terms' vectors, which `tools/train/topics.py` learns from Wikipedia's links.
"""

from collections.abc import Sequence
from functools import cache, reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints
from indexer.text.bags import Bags
from indexer.text.hashing import TERM_BITS, as_terms
from indexer.text.tokens import Tokens
from indexer.weights.files import Weights
from indexer.weights.sparse_rows import SparseRows

TOPICS = Weights(Path(__file__).with_name("topics.npz"), inputs=("words", "opening", "name", "kind", "neighbours"))
FORMAT_1_TOPICS = {"topics": "e0d0072941ef0fd6"}
"""The weights behind every index and model of format 1, which did not record them."""
_OPENING_WORDS = 22
_NAME_SALT, _KIND_SALT, _OPENING_SALT = 31, 32, 33


def _salted(tokens: Tokens, words: Ints, salt: int) -> Bags:
    terms = as_terms(tokens.terms[words].view(np.uint64), salt)
    return Bags(tokens.owners[words], terms, np.ones(len(words), np.float32))


def name_parts(names: Tokens, qualifiers: Tokens) -> list[Bags]:
    """A name's last word and its qualifier often say what kind of thing it is."""
    last_words = names.bounds[1:][np.diff(names.bounds) > 1] - 1
    return [
        _salted(names, np.arange(len(names)), _NAME_SALT),
        _salted(names, last_words, _KIND_SALT),
        _salted(qualifiers, np.arange(len(qualifiers)), _KIND_SALT),
    ]


def text_parts(texts: Tokens, word_counts: Bags) -> list[Bags]:
    opening = np.flatnonzero(np.arange(len(texts)) - texts.bounds[texts.owners] < _OPENING_WORDS)
    return [_salted(texts, opening, _OPENING_SALT), dampened(word_counts)]


def dampened(counts: Bags) -> Bags:
    return counts.weighted(np.sqrt(counts.weights))


class Vocabulary:
    """Row 0 stands for every term that is not listed, and row `i + 1` for `terms[i]`."""

    def __init__(self, terms: Ints) -> None:
        self.terms = terms
        self._rows = np.zeros(1 << TERM_BITS, np.uint16)
        self._rows[terms] = np.arange(1, len(terms) + 1)

    def rows(self, terms: Ints) -> NDArray[np.uint16]:
        return self._rows.take(terms)

    def sparse_rows(self, bags: Bags, count: int) -> SparseRows:
        """A sparse row for each of `count` bags, which must be in bag order. Its length is below one."""
        numbers = self.rows(bags.terms)
        places = (numbers > 0).nonzero()[0]
        known = bags.where(places)
        lengths = np.sqrt(np.bincount(known.owners, known.weights**2, count) + 1).astype(np.float32)
        offsets = known.owners.searchsorted(np.arange(count + 1))
        weights = known.weights / lengths[known.owners]
        return SparseRows(weights, numbers.take(places).astype(np.int32) - 1, offsets, len(self.terms))


@cache
def _model() -> tuple[Vocabulary, Floats]:
    return TOPICS.load(lambda arrays: (Vocabulary(arrays["terms"]), arrays["vectors"] * arrays["step"]))


def topics(parts: Sequence[Bags], count: int) -> Floats:
    """A vector for each of `count` things, from a bag in each part. It is zero where no term is known."""
    vocabulary, vectors = _model()
    return reduce(np.add, (vocabulary.sparse_rows(bags, count).times(vectors) for bags in parts))
