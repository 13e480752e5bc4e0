"""Scoring the proposals, and choosing names that don't overlap."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Ints, count_within, ranges
from indexer.text.hashing import HashSet
from indexer.weights.network import Network
from linker.mentions.finding.entry_names import Listed
from linker.mentions.finding.habits import Habit
from linker.mentions.finding.proposals import Proposals
from linker.mentions.finding.reading import Reading
from linker.models import FINDER

_POSSIBLE = -2.5
"""In log odds."""
_LEAST_BY_SURE_WORDS = (-0.3, -1.5, -5.0)
"""The log odds that a proposal needs with none, one and more words that are surely in names."""
_SURELY_IN_A_NAME = 0.5
_ROWS_AT_ONCE = 512
_LINKS_OF_INITIALS = 10
_ARTICLE = HashSet.of_words("the")

Name = tuple[int, int, int, int]
"""Its first and stop word, and its start and end."""


@cache
def shipped_model() -> Network:
    return FINDER.load(Network.from_arrays)


def log_odds(model: Network, proposals: Proposals) -> NDArray[np.float64]:
    """A product's last bits depend on its size. In double precision and rounded, no batch can change a choice."""
    names, values = proposals.features
    parts = (values[at : at + _ROWS_AT_ONCE] for at in range(0, len(values), _ROWS_AT_ONCE))
    scores = [model.scores(tuple(names), part.astype(np.float64)) for part in parts]
    return np.concatenate([[], *scores]).round(5)


def likely_names(reading: Reading, proposals: Proposals, scores: NDArray[np.float64]) -> list[Name]:
    """The likeliest first. Words that are surely in some name give one, even when its extent is in doubt."""
    possible: Ints = np.flatnonzero(scores > _POSSIBLE)
    first, lengths = proposals.first[possible], (proposals.stop - proposals.first)[possible]
    chances = 1 / (1 + np.exp(-scores[possible]))
    words, names = ranges(first, lengths)
    in_some_name = np.bincount(names, np.bincount(words, chances[names])[words]) / lengths
    sure_words = count_within(reading.surely_named, proposals.first, proposals.stop)
    is_likely = scores > np.take(_LEAST_BY_SURE_WORDS, sure_words, mode="clip")
    is_likely[possible[in_some_name > _SURELY_IN_A_NAME]] = True
    is_likely[_initials_that_spell_a_word(reading, proposals)] = True
    likely = np.flatnonzero(is_likely)
    likely = likely[np.argsort(-scores[likely], kind="stable")]
    columns = (proposals.first, proposals.stop, proposals.starts, proposals.ends)
    return list(zip(*(column[likely].tolist() for column in columns), strict=True))


def _initials_that_spell_a_word(reading: Reading, proposals: Proposals) -> Ints:
    """`WHO` has the habits of `who`. It is a name if links know it in capitals, and the text calls it `the WHO`."""
    first, known = proposals.first[proposals.known], proposals.known
    is_word = reading.is_acronym[first] & reading.function[first] & (proposals.stop[known] == first + 1)
    if not is_word.any():
        return known[is_word]
    is_word &= ~reading.caseless[first] & (proposals.spellings.matches.totals(len(known)) >= _LINKS_OF_INITIALS)
    has_article = _ARTICLE.has(reading.tokens.words[first - 1]) & reading.joined[first]
    words = reading.word_groups[first]
    return known[is_word & np.isin(words, words[is_word & has_article])]


def without_overlaps[Run: tuple[int, ...]](names: list[Run], words: int) -> list[Run]:
    """Each opens with its first and stop word. Of two that overlap, the earlier stays. The result is in text order."""
    taken, kept = bytearray(words), []
    for name in names:
        first, stop = name[:2]
        if taken.find(1, first, stop) < 0:
            taken[first:stop] = b"\1" * (stop - first)
            kept.append(name)
    return sorted(kept)


def choose(reading: Reading, likely: list[Name], listed: list[Listed]) -> list[Name]:
    """The KB's names come before the model's, unless they give way to a longer one."""
    chosen = without_overlaps(likely, len(reading.tokens))
    if not listed:
        return chosen
    around = {word: name for name in chosen for word in range(name[0], name[1])}
    is_trimming = reading.habits[:, Habit.PERSONAL_TITLE] | reading.habits[:, Habit.NAME_ENDING]

    def gives_way(name: Listed) -> bool:
        first, stop = around.get(name.first, (0, 0))[:2]
        if stop < name.stop or stop - first == name.stop - name.first:
            return False
        return name.yields or bool(is_trimming[first : name.first].all() and is_trimming[name.stop : stop].all())

    return without_overlaps([*(name[:4] for name in listed if not gives_way(name)), *likely], len(reading.tokens))
