"""Word by word, what two names share and what only one of them has, for many pairs at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from indexer.arrays import Flags, Floats, Ints, offsets_of, ranges
from indexer.text.hashing import HashSet
from indexer.text.standard import StandardWords
from linker.names.similarity import is_nickname, word_similarity

_SAME_STEM = 0.92
_LONGEST_ENDING = 3
_WRITTEN_TOGETHER = 0.95
# Alignment is quadratic, and no name is longer.
_MOST_WORDS = 48
# With one of these more or less, a name means something else.
_TURNING_WORDS = HashSet.of_words("non not no without anti hypo hyper jr sr")


@dataclass(frozen=True)
class Side:
    """The words of one name of each pair. Word `words[i]` is word number `places[i]` in pair `pairs[i]`."""

    words: Ints
    pairs: Ints
    places: Ints
    counts: Ints
    """For each pair."""
    likeness: Floats
    """For each word, to the best of the other name's, from 0 to 1."""
    partners: Ints
    """The place of that word."""
    is_other_ending: Flags
    """The two differ in that one goes on for a few letters, as `Roberta` does. A typo seldom does that."""


def _side(words: StandardWords, texts: Ints) -> Side:
    counts = np.diff(words.bounds)[texts].clip(max=_MOST_WORDS)
    positions, pairs = ranges(words.bounds[texts], counts)
    places = positions - words.bounds[texts][pairs]
    return Side(
        positions,
        pairs,
        places,
        counts,
        np.zeros(len(pairs), np.float32),
        np.zeros_like(pairs),
        np.zeros(len(pairs), bool),
    )


def align(words: StandardWords, stems: Ints, left_texts: Ints, right_texts: Ints) -> tuple[Side, Side]:
    """The two sides of pairs of the texts of `words`."""
    left, right = _side(words, left_texts), _side(words, right_texts)
    ones, others = _comparable(words, left, right)
    one, other = left.words[ones], right.words[others]
    likeness = _plain_likeness(words.hashes[one] == words.hashes[other], stems[one] == stems[other])
    doubtful = np.flatnonzero(~_is_taken(ones, likeness) & ~_is_taken(others, likeness))
    strings, rivals = _strings(words, one[doubtful]), _strings(words, other[doubtful])
    similarities = np.fromiter(map(word_similarity, strings, rivals), np.float64)
    likeness[doubtful] = similarities
    for at in np.flatnonzero(similarities).tolist():
        if _begin_otherwise(strings[at], rivals[at]):
            likeness[doubtful[at]] = 0
        elif _differ_in_ending(strings[at], rivals[at]):
            left.is_other_ending[ones[doubtful[at]]] = right.is_other_ending[others[doubtful[at]]] = True
    _choose_partners(left, ones, right.places[others], likeness)
    _choose_partners(right, others, left.places[ones], likeness)
    _join_neighbours(words, left, ones, right, others)
    _join_neighbours(words, right, others, left, ones)
    return left, right


def _comparable(words: StandardWords, left: Side, right: Side) -> tuple[Ints, Ints]:
    """The words of each side that are worth comparing."""
    others, ones = ranges(offsets_of(right.counts)[left.pairs], right.counts[left.pairs])
    is_open: Flags = words.initials[left.words][ones] == words.initials[right.words][others]
    # A nickname may begin with another letter.
    is_open |= (left.places[ones] | right.places[others]) == 0
    return ones[is_open], others[is_open]


def _plain_likeness(is_same: Flags, has_same_stem: Flags) -> NDArray[np.float64]:
    return np.where(is_same, 1.0, _SAME_STEM * has_same_stem)


def _is_taken(at: Ints, likeness: NDArray[np.float64]) -> Flags:
    return np.bincount(at, likeness)[at] > 0


def _strings(words: StandardWords, at: Ints) -> list[str]:
    return [words.vocabulary[number] for number in words.numbers[at].tolist()]


def _begin_otherwise(one: str, other: str) -> bool:
    """With another first letter and a further change, as in `Westwick` and `Eastwick`, it is no typo."""
    return one[0] != other[0] and OSA.distance(one, other) > 1 and not is_nickname(one, other)


def _differ_in_ending(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) > 3 and long.startswith(short) and len(long) - len(short) <= _LONGEST_ENDING


def _choose_partners(side: Side, at: Ints, places: Ints, likeness: NDArray[np.float64]) -> None:
    """The most alike word wins, and of those the nearest."""
    distances: Ints = np.abs(side.places[at] - places)
    order: Ints = np.lexsort((-distances, likeness))
    side.likeness[at[order]] = likeness[order]
    side.partners[at[order]] = places[order]


def _join_neighbours(words: StandardWords, side: Side, at: Ints, rival: Side, rivals: Ints) -> None:
    """Two words of one name may be one of the other."""
    has_next = np.flatnonzero(side.places[at] + 1 < side.counts[side.pairs[at]])
    at, rivals = at[has_next], rivals[has_next]
    is_joined: Flags = words.joined(side.words[at]) == words.hashes[rival.words[rivals]]
    at, rivals = at[is_joined], rivals[is_joined]
    for step in (0, 1):
        side.likeness[at + step] = _WRITTEN_TOGETHER
        side.partners[at + step] = rival.places[rivals]
    rival.likeness[rivals] = _WRITTEN_TOGETHER
    rival.partners[rivals] = side.places[at]


def is_turning(words: StandardWords) -> Flags:
    return _TURNING_WORDS.has(words.hashes)
