"""How alike two names are, from 0 to 1. It stands in for the Rosette Name Indexer of Basis §3.2.2."""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from indexer.text.folding import folded_words
from indexer.text.lexicon import CONNECTORS
from indexer.text.variants import acronyms, bare_words

_SAME_LETTERS = 0.99
_SAME_CORE = 0.96
_ACRONYM = 0.74
_BEST_ALIGNMENT = 0.98
_REORDERED = 0.94

_NICKNAME = 0.85
_ABBREVIATION = 0.75
_INITIAL = 0.7
_LEAST_SPELLING = 0.75

# What is left of the score for each word that only one name has.
_WITHOUT_MINOR = 0.96
_WITHOUT_MIDDLE = 0.92
_WITHOUT_FIRST = 0.85
_WITHOUT_LAST = 0.75
_CONFLICT = 0.62

_MINOR_WORDS = frozenset(CONNECTORS.split())
# Alignment is quadratic, and no real name is longer.
_MOST_WORDS = 16


class _Name(NamedTuple):
    key: str
    words: list[str]
    """Without titles, articles and company suffixes."""
    core: str
    acronyms: list[str]


@lru_cache(maxsize=1 << 16)
def _parsed(name: str) -> _Name:
    words = folded_words(name)
    core = bare_words(words)[:_MOST_WORDS]
    return _Name("".join(words), core, "".join(core), acronyms(words))


@lru_cache(maxsize=1 << 16)
def name_similarity(first: str, second: str) -> float:
    """1 for the same string, above 0.7 for variants of one name, and below 0.6 for names that contradict each other."""
    if first == second:
        return 1.0
    # One order, so that ties in the alignment fall the same way for both.
    one, other = _parsed(min(first, second)), _parsed(max(first, second))
    if not one.key or not other.key:
        return 0.0
    if one.key == other.key:
        return _SAME_LETTERS
    if one.core == other.core:
        return _SAME_CORE
    is_acronym = one.core in other.acronyms or other.core in one.acronyms
    return max(_ACRONYM * is_acronym, _aligned_similarity(one.words, other.words))


def _aligned_similarity(first: list[str], second: list[str]) -> float:
    matches = _align(first, second)
    # Initials alone are no evidence.
    if all(min(len(first[left]), len(second[right])) == 1 and score < 1 for score, left, right in matches):
        return 0.0
    scores, lefts, rights = zip(*matches, strict=True)
    similarity = _BEST_ALIGNMENT * sum(scores) / len(scores)
    if list(rights) != sorted(rights):
        similarity *= _REORDERED
    contradicts = True
    for words, matched in ((first, lefts), (second, rights)):
        missing = [place for place in range(len(words)) if place not in matched]
        similarity *= math.prod(_missing_cost(words[place], place, len(words)) for place in missing)
        contradicts &= any(words[place] not in _MINOR_WORDS for place in missing)
    return similarity * _CONFLICT if contradicts else similarity


def _align(first: list[str], second: list[str]) -> list[tuple[float, int, int]]:
    """The score and places of each pair of words, in the first name's order. The most alike are paired first."""
    options = [
        (-score, abs(left - right), left, right)
        for left, one in enumerate(first)
        for right, other in enumerate(second)
        if (score := word_similarity(one, other))
    ]
    matches: dict[int, tuple[float, int, int]] = {}
    taken = set()
    for cost, _, left, right in sorted(options):
        if left not in matches and right not in taken:
            matches[left] = -cost, left, right
            taken.add(right)
    return [matches[left] for left in sorted(matches)]


def _missing_cost(word: str, place: int, length: int) -> float:
    if word in _MINOR_WORDS or (len(word) == 1 and word.isascii() and word.isalpha()):
        return _WITHOUT_MINOR
    return _WITHOUT_LAST if place == length - 1 else _WITHOUT_MIDDLE if place else _WITHOUT_FIRST


@lru_cache(maxsize=1 << 18)
def word_similarity(first: str, second: str) -> float:
    if first == second:
        return 1.0
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    if not (short.isalpha() and long.isalpha()):
        return 0.0
    if len(short) == 1:
        return _INITIAL * (long[0] == short)
    spelling = OSA.normalized_similarity(short, long, score_cutoff=_LEAST_SPELLING) * (len(long) > 4)
    is_abbreviation = len(short) > 2 and long.startswith(short)
    return max(spelling, _NICKNAME * is_nickname(short, long), _ABBREVIATION * is_abbreviation)


def is_nickname(one: str, other: str) -> bool:
    """Either of the other."""
    return one in _nicknames_of(other) or other in _nicknames_of(one)


@lru_cache(maxsize=1 << 16)
def _nicknames_of(word: str) -> set[str]:
    return _nicknamer().nicknames_of(word)


@cache
def _nicknamer() -> Any:
    from nicknames import NickNamer

    return NickNamer()
