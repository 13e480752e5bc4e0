"""The terms by which names and entries are searched: word stems, and groups of letters that survive a typo."""

from functools import cached_property

import numpy as np
import Stemmer

from indexer.arrays import Flags, Ints, offsets_of, ranges
from indexer.text.bags import Bags
from indexer.text.hashing import SliceHasher, as_terms, code_points, mix, string_hashes
from indexer.text.standard import StandardWords

_GROUP_LETTERS = 4


def is_word(terms: Ints) -> Flags:
    """The other terms are groups of letters."""
    return terms & 1 == 1


class Terms:
    def __init__(self, words: StandardWords) -> None:
        self.words = words

    @cached_property
    def vocabulary_stems(self) -> Ints:
        return as_terms(string_hashes(Stemmer.Stemmer("english", 0).stemWords(self.words.vocabulary))) | 1

    @cached_property
    def stems(self) -> Ints:
        """Each standard word's term."""
        return self.vocabulary_stems[self.words.numbers]

    @cached_property
    def of_words(self) -> Bags:
        """Each text's stems. A number also counts together with each neighbour, since `KF` `251` is one code."""
        words, owners = self.words, self.words.owners
        joins = np.flatnonzero((words.is_number[1:] | words.is_number[:-1]) & (owners[1:] == owners[:-1]))
        pairs = as_terms(mix(words.hashes[joins]) + words.hashes[joins + 1]) | 1
        return Bags.count(np.concatenate([owners, owners[joins]]), np.concatenate([self.stems, pairs]))

    @cached_property
    def of_names(self) -> Bags:
        """Each text's stems and groups of letters."""
        words = self.words
        padded = [f" {word} " for word in words.vocabulary]
        sizes = np.fromiter(map(len, padded), np.int64, len(padded))
        counts = np.maximum(sizes - _GROUP_LETTERS + 1, 1)
        starts, sources = ranges(offsets_of(sizes)[:-1], counts)
        hashes = SliceHasher(code_points("".join(padded)))(starts, starts + np.minimum(sizes[sources], _GROUP_LETTERS))
        places, users = ranges(offsets_of(counts)[words.numbers], counts[words.numbers])
        groups = (as_terms(hashes) & ~1)[places]
        stems = self.of_words
        return Bags.count(np.concatenate([words.owners[users], stems.owners]), np.concatenate([groups, stems.terms]))
