"""What kind of words a KB's names are made of, judged from a sample of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from indexer.arrays import Floats, Ints, values_of
from indexer.roster.roster import Roster
from indexer.roster.terms import Terms
from indexer.store.index import per_index
from indexer.text.sharing import shared
from indexer.text.standard import StandardWords
from indexer.text.tokens import Tokens
from linker.languages.language import ENGLISH
from linker.mentions.finding.habits import FULL, Habit
from linker.mentions.finding.reading import Reading

_NAMES_FOR_CASE = 400
_NAMES_FOR_HEADS = 8_000
_LOWER_CASE_SHARES = (0.45, 0.7)


@per_index
def holds_common_nouns(roster: Roster) -> float:
    """From 0 for a KB of firms or places, to 1 for one of diseases or foods, whose names text writes in lower case."""
    entries = np.arange(roster.size)
    sample = entries[roster.entries(entries)["key"].argsort()[:: 1 + roster.size // _NAMES_FOR_CASE]]
    names = roster.texts(roster.entries(sample)["name"].astype(np.int64))
    reading = Reading(names, [ENGLISH] * len(names))
    is_content = ~reading.function & (reading.tokens.lengths > 3) & ~reading.is_number
    # A table in lower case throughout says nothing by that.
    is_listed_small = ~reading.has_capital & (reading.has_capital.mean() > 0.1)
    small = np.maximum(1 - reading.habits[:, Habit.CAPITALISED] / FULL, is_listed_small)[is_content]
    return float(np.interp(small.sum() / max(len(small), 1), _LOWER_CASE_SHARES, (0, 1)))


@per_index
def _heads(roster: Roster) -> tuple[Ints, Floats]:
    """The stems that head names, ascending, and the share of names that each heads."""
    count = int(roster.firsts["name"][-1])
    names = roster.texts(np.arange(0, count, 1 + count // _NAMES_FOR_HEADS))
    words = StandardWords.of([name.partition(", ")[0].rpartition(" ")[2] for name in names])
    stems, uses = np.unique(Terms(words).stems[words.bounds[1:][np.diff(words.bounds) > 0] - 1], return_counts=True)
    return stems, (uses / len(names)).astype(np.float32)


class Vocabulary:
    """The words of some texts, and how a KB's names use them."""

    def __init__(self, texts: Sequence[str], roster: Roster) -> None:
        self.words = words = StandardWords(shared(Tokens, texts))
        self.terms, self._roster = Terms(words), roster
        self.anywhere: Floats = np.zeros(len(words.tokens), np.float32)
        """For each token, the share of names that have it. Zero in a KB of proper names."""
        self.as_head: Floats = np.zeros(len(words.tokens), np.float32)
        """`cancer` heads both `breast cancer` and `Cancer, Breast`."""
        if holds_common_nouns(roster) >= 0.5:
            self.anywhere[words.sources] = self.uses / roster.firsts["name"][-1]
            self.as_head[words.sources] = values_of(self.terms.vocabulary_stems, *_heads(roster))[words.numbers]

    @cached_property
    def uses(self) -> Ints:
        """For each standard word, how many names have it."""
        return self._roster.uses("name", self.terms.vocabulary_stems)[self.words.numbers]
