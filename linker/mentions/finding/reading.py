"""What the finder notes about each word of some texts. Nothing noted about one text depends on the others."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Hashes, Ints, ranges
from indexer.text.hashing import owned
from indexer.text.sharing import shared
from indexer.text.tokens import (
    BRACKET,
    BREAK,
    COMMA,
    DIGIT,
    JOINER,
    LOWER,
    PERIOD,
    QUOTE,
    SPACE,
    STOP,
    SYMBOL,
    UPPER,
    Tokens,
)
from linker.mentions.finding.habits import FULL, Habit, Levels, shipped_habits

_ADDRESSES = {
    "://": re.compile(r"://\S+"),
    "www.": re.compile(r"www\.\S+"),
    "@": re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++\.[\w.-]+"),
}
_MARKS = {"hyphen": "-‐‑–", "apostrophe": "'’", "ampersand": "&", "slash": "/", "colon": ":"}
_SIGNS = {"tag": "@#", "currency": "$€£¥"}
_GAPS = {"period": PERIOD, "stop": STOP, "comma": COMMA, "bracket": BRACKET, "quote": QUOTE, "symbol": SYMBOL}


def _is_one_of(codes: NDArray[np.uint32], characters: str) -> Flags:
    flags = codes == ord(characters[0])
    for character in characters[1:]:
        flags |= codes == ord(character)
    return flags


class Reading:
    def __init__(self, texts: Sequence[str], languages: Sequence[str]) -> None:
        self.tokens = tokens = shared(Tokens, texts)
        self.codes = tokens.codes
        self.breaks: Flags = (tokens.gaps & BREAK) != 0
        """Before each word, and last after the final one."""
        # At a text's edge, the gap also holds the next text's punctuation.
        self.gaps = np.where(self.breaks, np.uint16(BREAK | SPACE), tokens.gaps)[:-1]
        self.tight: Flags = (self.gaps & SPACE) == 0
        self.has_capital: Flags = (tokens.shapes & UPPER) != 0
        self.is_number: Flags = tokens.shapes == DIGIT
        self.is_acronym: Flags = self.has_capital & ((tokens.shapes & LOWER) == 0) & (tokens.lengths > 1)
        self.marks = self._marks()
        self.opens: Flags = tokens.sentence_starts | self.marks["colon"] | self.marks["opening quote"]
        """Where any word may have a capital."""
        self.habits = shipped_habits().of(tokens, languages, ~self._lower_case & self._has_lower_case)
        self.function: Flags = self.habits[:, Habit.FUNCTION_WORD] > 0
        self.rare: Flags = self.habits[:, Habit.FREQUENCY] == 0
        self.ordinary: Flags = ~self.rare & (self.habits[:, Habit.CAPITALISED] < 0.3 * FULL) & ~self.is_number

    def _marks(self) -> dict[str, Flags]:
        """The punctuation before each word."""
        starts = self.tokens.starts
        touching = self.codes[starts - 1]
        nearest = np.where(self.breaks[:-1], 0, np.where(touching == ord(" "), self.codes[starts - 2], touching))
        return {
            **{name: (self.gaps & kind) != 0 for name, kind in _GAPS.items()},
            **{name: _is_one_of(nearest, marks) for name, marks in _MARKS.items()},
            **{name: _is_one_of(touching, signs) for name, signs in _SIGNS.items()},
            "opening quote": _is_one_of(touching, '"“‘«'),
        }

    @cached_property
    def _has_lower_case(self) -> Flags:
        return np.bincount(self.tokens.owners, self.tokens.shapes & LOWER)[self.tokens.owners] > 0

    @staticmethod
    def _share(groups: Ints, flags: Flags, counted: Flags, doubt: float = 0.5) -> NDArray[np.float64]:
        """For each word, the share of its group's counted words that have the flag."""
        return (np.bincount(groups, flags & counted) / (np.bincount(groups, counted) + doubt))[groups]

    @cached_property
    def shouting(self) -> NDArray[np.float64]:
        """How far each word's sentence capitalises ordinary words, as a headline does."""
        counted = self.ordinary & ~self.opens & (self.tokens.lengths > 3)
        return self._share(self.tokens.sentence_starts.cumsum(), self.has_capital, counted)

    @cached_property
    def shouted(self) -> Flags:
        return self.shouting > 0.6

    @cached_property
    def carelessness(self) -> NDArray[np.float64]:
        """How far each word's text writes names in lower case."""
        names = ~self.rare & (self.habits[:, Habit.CAPITALISED] > 0.9 * FULL) & ~self.ignored & ~self.tight
        return self._share(self.tokens.owners, ~self.has_capital, names)

    @cached_property
    def _lower_case(self) -> Flags:
        return np.bincount(self.tokens.owners, self.has_capital)[self.tokens.owners] == 0

    @cached_property
    def caseless(self) -> Flags:
        """Where a capital, or the lack of one, tells little."""
        return self._lower_case | (self.carelessness > 0.25) | self.shouted

    @cached_property
    def joined(self) -> Flags:
        """Which words could continue a name from the word before."""
        plain = ((self.gaps & ~np.uint16(SPACE | JOINER | PERIOD)) == 0) & ~self.tokens.sentence_starts
        ending = (self.habits[:, Habit.NAME_ENDING] > 0) & ((self.gaps & ~np.uint16(SPACE | PERIOD | COMMA)) == 0)
        return plain | ending | (self.marks["slash"] & self.tight)

    @cached_property
    def ignored(self) -> Flags:
        """Which words are part of a URL, an e-mail address or a sum of money."""
        tokens = self.tokens
        flags = self.marks["currency"] & ((tokens.shapes & DIGIT) != 0)
        patterns = (pattern for sign, pattern in _ADDRESSES.items() if sign in tokens.text)
        if places := [found.span() for pattern in patterns for found in pattern.finditer(tokens.text)]:
            edges = np.array(places)
            # A URL's scheme ends where its match starts.
            first = np.searchsorted(tokens.ends, edges[:, 0])
            flags[ranges(first, np.searchsorted(tokens.starts, edges[:, 1]) - first)[0]] = True
        return flags

    def in_text(self, hashes: Hashes, words: Ints | slice) -> Ints:
        """A number for each distinct hash in each text, given the word where each was seen."""
        return np.unique(owned(hashes, self.tokens.owners[words]), return_inverse=True)[1]

    @cached_property
    def word_groups(self) -> Ints:
        return self.in_text(self.tokens.words, slice(None))

    def columns(self) -> dict[str, Levels]:
        """The features of each word."""
        tokens, groups = self.tokens, self.word_groups
        flags = {
            "has capital": self.has_capital,
            "acronym": self.is_acronym,
            "number": self.is_number,
            "has digit": (tokens.shapes & DIGIT) != 0,
            "one letter": tokens.lengths == 1,
            "short": tokens.lengths <= 3,
            "rare": self.rare,
            "break": self.breaks[:-1],
            "opens sentence": tokens.sentence_starts,
            "telling capital": self.telling_capital,
            "tight": self.tight,
            **self.marks,
        }
        small = ~self.has_capital & ~self.caseless
        elsewhere = {"capital elsewhere": self.telling_capital, "lower case elsewhere": small}
        return {
            **dict(zip(flags, np.array(list(flags.values())) * np.uint8(FULL), strict=True)),
            **{name: count_levels(np.bincount(groups, flag)[groups] - flag) for name, flag in elsewhere.items()},
        }

    @cached_property
    def telling_capital(self) -> Flags:
        return self.has_capital & ~self.opens & ~self.shouted

    @cached_property
    def surely_named(self) -> Flags:
        """Capitalised words that have no use but in names."""
        is_proper = np.where(self.rare, self.telling_capital, self.habits[:, Habit.CAPITALISED] > 0.9 * FULL)
        is_classed = self.habits[:, Habit.FUNCTION_WORD :].any(axis=1)
        return self.has_capital & is_proper & ~is_classed & ~self.is_acronym & (self.tokens.lengths > 2)

    def case_columns(self, words: Ints) -> dict[str, Levels]:
        shares = {"shouting": self.shouting, "carelessness": self.carelessness, "lower case": self._lower_case}
        return {name: as_levels(share[words]) for name, share in shares.items()}


def as_levels(shares: NDArray[Any]) -> Levels:
    return (np.minimum(shares, 1.0) * FULL).astype(np.uint8)


def count_levels(counts: NDArray[np.number]) -> Levels:
    return as_levels(counts / (counts + 1.0))
