"""Term statistics of a KB: IDF for sparse vectors, and latent topics for texts that share no word."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.store.arrays import append_array
from indexer.store.schema import TOPIC_DIMENSIONS
from indexer.text.bags import Bags, Floats
from indexer.text.lexicon import FUNCTION_WORDS
from indexer.text.tokens import TERM_BITS, Ints, Tokens, as_terms

NEIGHBOUR_OFFSETS = (-2, -1, 0, 1)
"""From a name's first word when negative, and otherwise from its stop."""
_NEIGHBOUR_SALT = 20
_UNSEEN = 255


def neighbour_terms(terms: NDArray[Any], first: Ints, stop: Ints) -> NDArray[np.int64]:
    """The words beside each name as terms that also tell their position, one row for each name."""
    columns = [
        as_terms(
            terms.take((first if offset < 0 else stop) + offset, mode="clip").astype(np.uint64),
            _NEIGHBOUR_SALT + offset,
        )
        for offset in NEIGHBOUR_OFFSETS
    ]
    return np.stack(columns, axis=1)


class Weighting:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    @staticmethod
    def write(segment: Path, idf: Bags, topic_terms: Ints, term_topics: Floats) -> None:
        append_array(segment, "idf_terms", idf.terms)
        append_array(segment, "idf", np.clip(idf.weights * _UNSEEN, 1, _UNSEEN).round())
        append_array(segment, "topic_terms", topic_terms)
        append_array(segment, "term_topics", (term_topics * 127 / np.abs(term_topics).max(initial=1e-9)).round())

    @cached_property
    def _idf(self) -> NDArray[np.uint8]:
        table = np.full(1 << TERM_BITS, _UNSEEN, np.uint8)
        table[self._arrays["idf_terms"]] = self._arrays["idf"]
        table[Tokens([FUNCTION_WORDS]).terms] = 0
        return table

    def idf(self, terms: Ints) -> Floats:
        """From 0 for a function word to 1 for a term that the KB's texts lack."""
        return self._idf.take(terms) * np.float32(1 / _UNSEEN)

    def tf_idf(self, counts: Bags) -> Bags:
        weights = np.sqrt(counts.weights) * self.idf(counts.terms)
        return counts.weighted(weights).where(weights > 0)

    @cached_property
    def _topic_rows(self) -> NDArray[np.uint16]:
        rows = np.zeros(1 << TERM_BITS, np.uint16)
        rows[self._arrays["topic_terms"]] = np.arange(1, len(self._arrays["topic_terms"]) + 1)
        return rows

    @cached_property
    def _term_topics(self) -> Floats:
        return self._arrays["term_topics"].reshape(-1, TOPIC_DIMENSIONS).astype(np.float32)

    def topics(self, bags: Bags, count: int) -> Floats:
        """A unit vector for each of `count` bags, which must be in bag order. It is zero where nothing is known."""
        from scipy.sparse import csr_array

        rows = self._topic_rows.take(bags.terms)
        known = bags.where(rows > 0)
        offsets = np.searchsorted(known.owners, np.arange(count + 1))
        matrix = csr_array((known.weights, rows[rows > 0] - 1, offsets), shape=(count, len(self._term_topics)))
        return unit_rows(matrix @ self._term_topics)


def unit_rows(matrix: Floats) -> Floats:
    return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), np.float32(1e-9))[:, None]
