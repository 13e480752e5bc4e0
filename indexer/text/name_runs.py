"""A quick guess at the names in a text: runs of capitalised words, or of uncommon ones where case tells nothing."""

from functools import cached_property

import numpy as np

from indexer.arrays import Flags, Ints, rolled
from indexer.text.hashing import as_terms
from indexer.text.lexicon import CONNECTOR_SET, FUNCTION_WORD_SET, common_words
from indexer.text.tokens import DIGIT, HAN, JOINER, LOWER, PERIOD, SPACE, Tokens

_NAME_SALT = 11
LONGEST_RUN = 8


def name_terms(tokens: Tokens, first: Ints, stop: Ints) -> Ints:
    """Whole names as terms of a TF-IDF vector."""
    return as_terms(tokens.keys(first, stop), _NAME_SALT)


class NameRuns:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.common = common_words().has(tokens.words)
        self.function = self.common.copy()
        self.function[self.common] = FUNCTION_WORD_SET.has(tokens.words[self.common])

    @cached_property
    def caseless(self) -> Flags:
        """Which words are in a text without capitals, or in a sentence that capitalises nearly everything."""
        tokens = self._tokens
        sentences = tokens.sentence_starts.cumsum()
        has_capitals = np.bincount(tokens.owners, tokens.capitalised) > 0
        small = np.bincount(sentences, ~tokens.capitalised & ((tokens.shapes & DIGIT) == 0) & (tokens.lengths > 3))
        shouted = (small == 0) & (np.bincount(sentences, tokens.capitalised & self.common) >= 3)
        return ~has_capitals[tokens.owners] | shouted[sentences]

    @cached_property
    def joined(self) -> Flags:
        """Which words could continue a name from the word before."""
        tokens = self._tokens
        return ((tokens.gaps[:-1] & ~np.uint16(SPACE | JOINER | PERIOD)) == 0) & ~tokens.sentence_starts

    @cached_property
    def name_like(self) -> Flags:
        tokens = self._tokens
        initials = (tokens.lengths <= 3) & ((tokens.shapes & LOWER) == 0)
        initials &= (tokens.lengths > 1) | ((tokens.gaps[1:] & PERIOD) != 0)
        capitalised = tokens.capitalised & (~self.function | initials)
        opens_name = rolled(capitalised & self.joined, -1)
        by_case = capitalised & (~tokens.sentence_starts | ~self.common | opens_name)
        return np.where(self.caseless, ~self.common & ((tokens.shapes & (DIGIT | HAN)) == 0), by_case)

    @cached_property
    def plain(self) -> tuple[Ints, Ints]:
        """The first and stop word of each run, in text order."""
        continues = self.name_like & self.joined & rolled(self.name_like, 1)
        first = np.flatnonzero(self.name_like & ~continues)
        stop = np.flatnonzero(self.name_like & ~rolled(continues, -1)) + 1
        return first[stop - first <= LONGEST_RUN], stop[stop - first <= LONGEST_RUN]

    @cached_property
    def connected(self) -> tuple[Ints, Ints]:
        """Two or three runs with connectors between them, such as `Bank of the West`."""
        first, stop = self.plain
        between, last = stop[:-1], first[1:] - 1
        words = self._tokens.words
        bridged = (last >= between) & (last - between <= 1) & self.joined[between] & self.joined[last + 1]
        bridged &= CONNECTOR_SET.has(words[between]) & CONNECTOR_SET.has(words[last]) & self.joined[last]
        two, three = np.flatnonzero(bridged), np.flatnonzero(bridged[:-1] & bridged[1:])
        return np.concatenate([first[two], first[three]]), np.concatenate([stop[two + 1], stop[three + 2]])

    @cached_property
    def terms(self) -> Ints:
        """For each word, the term of the run that it opens, or -1."""
        terms = np.full(len(self._tokens), -1)
        terms[self.plain[0]] = name_terms(self._tokens, *self.plain)
        return terms

    @cached_property
    def every(self) -> tuple[Ints, Ints]:
        """The plain and the connected runs, in text order."""
        first, stop = (np.concatenate(pair) for pair in zip(self.plain, self.connected, strict=True))
        order = np.lexsort((stop, first))
        return first[order], stop[order]
