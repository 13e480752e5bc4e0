"""Every run of words that could be a name, with its features."""

from functools import cached_property

import numpy as np

from indexer.arrays import Flags, Ints, count_within, ranges
from indexer.store.index import Index
from indexer.text.tokens import LOWER, UPPER
from linker.mentions.finding.habits import FULL, Habit, Levels
from linker.mentions.finding.knowledge import Breadth, Dictionary, Spellings
from linker.mentions.finding.reading import Reading, as_levels, count_levels

LONGEST_NAME = 10
_LONGEST_CASELESS_NAME = 5
_NEIGHBOURS = ("previous", "first", "last", "next")


def runs_within(opens: Flags, continues: Flags, closes: Flags) -> tuple[Ints, Ints]:
    """The first and stop word of every run with such a first, later and last word, up to `LONGEST_NAME` words."""
    first, limits = np.flatnonzero(opens), np.append(np.flatnonzero(~continues), len(continues))
    last, runs = ranges(first, np.minimum(limits[np.searchsorted(limits, first, side="right")] - first, LONGEST_NAME))
    kept = closes[last]
    return first[runs[kept]], last[kept] + 1


def _before(flags: Flags) -> Flags:
    """The flag of the word before each."""
    return np.concatenate([[False], flags[:-1]])


class Proposals:
    """Proposal `i` covers the words `first[i]` to `stop[i]`, and the characters `starts[i]` to `ends[i]`."""

    def __init__(self, index: Index, breadth: Breadth, reading: Reading) -> None:
        self._reading, tokens = reading, reading.tokens
        first, stop, is_plausible = self._runs()
        keys = tokens.keys(first, stop)
        self._dictionary = Dictionary(index, breadth, keys)
        self._kept = np.flatnonzero(is_plausible | self._dictionary.known)
        self.first, self.stop, self._keys = first[self._kept], stop[self._kept], keys[self._kept]
        self.known = np.flatnonzero(self._dictionary.known[self._kept])
        self.spellings = Spellings(index, reading, self.first[self.known], self.stop[self.known])
        """Of the known proposals."""
        self.starts, self.ends = tokens.starts[self.first], tokens.ends[self.stop - 1]
        self.starts[self.known], self.ends[self.known] = self.spellings.starts, self.spellings.ends

    def _runs(self) -> tuple[Ints, Ints, Flags]:
        """Runs that are worth looking up, and which of them could be a name that the index lacks."""
        reading = self._reading
        usable = ~reading.ignored & ((reading.tokens.shapes & (LOWER | UPPER)) != 0)
        is_opener = reading.function & reading.opens & ~reading.is_acronym
        is_initial = reading.tokens.lengths == 1
        by_case = reading.has_capital & (is_initial | ~is_opener & ~reading.shouted)
        by_habit = reading.rare | (reading.habits[:, Habit.CAPITALISED] > np.where(reading.caseless, 0.3, 0.7) * FULL)
        strong = usable & (by_case | by_habit & ~reading.function)
        weak = usable & (reading.has_capital | reading.caseless & ~reading.function)
        # Such as the ends of "Ban Ki-moon" and "Boeing 747".
        attached = _before(strong) & (reading.tight | reading.is_number) & ~reading.ignored
        edge = strong | weak | attached
        connector = reading.habits[:, Habit.CONNECTOR] > 0
        filler = (reading.function | connector) & ~edge
        continues = reading.joined & (edge | filler & ~(_before(filler) & _before(_before(filler))))
        first, stop = runs_within(strong | weak, continues, edge)

        last, lengths = stop - 1, stop - first
        weak_words = count_within(~strong & ~attached & ~connector, first, stop)
        is_plausible = strong[first] & (strong | attached)[last] & (weak_words == 0)
        is_short_phrase = (lengths <= 3) & (weak_words <= 1) & ~reading.function[first] & ~reading.function[last]
        is_plausible |= reading.caseless[first] & is_short_phrase & (strong[first] | strong[last])
        is_sought = is_plausible | (lengths <= _LONGEST_CASELESS_NAME) | ~reading.caseless[first]
        is_sought &= (lengths > 1) | strong[first] | ~reading.function[first] | reading.is_acronym[first]
        return first[is_sought], stop[is_sought], is_plausible[is_sought]

    @cached_property
    def features(self) -> tuple[list[str], Levels]:
        """Their names, and a row for each proposal."""
        reading, first, stop = self._reading, self.first, self.stop
        columns = reading.columns()
        words = np.zeros((len(reading.tokens) + 1, len(Habit) + len(columns)), np.uint8)
        words[:-1, : len(Habit)], words[:-1, len(Habit) :] = reading.habits, np.array(list(columns.values())).T
        word_names = [*(habit.name.lower() for habit in Habit), *columns]
        words[-1, word_names.index("break")] = FULL
        previous, following = np.where(reading.breaks[first], -1, first - 1), np.where(reading.breaks[stop], -1, stop)
        around = words.take(np.stack([previous, first, stop - 1, following], axis=1), axis=0)

        whole = self._span_columns() | reading.case_columns(first)
        known = self._dictionary.columns(self._kept[self.known], self.spellings)
        whole |= self._tie_columns(known)
        known_values = np.zeros((len(first), len(known)), np.uint8)
        known_values[self.known] = np.array(list(known.values())).T
        names = [*(f"{place}: {name}" for place in _NEIGHBOURS for name in word_names), *whole, *known]
        parts = (
            around.reshape(len(first), len(_NEIGHBOURS) * len(word_names)),
            np.array(list(whole.values())).T,
            known_values,
        )
        return names, np.concatenate(parts, axis=1)

    def _tie_columns(self, known: dict[str, Levels]) -> dict[str, Levels]:
        """How firmly the index's names hold words together, across each proposal's edges and just inside them."""
        first, stop = self.first[self.known], self.stop[self.known]
        firmness = known["name"] // 4 + (known["links"] * (known["capitalised anchors"] / FULL * 0.75)).astype(np.uint8)
        words, names = ranges(first + 1, stop - first - 1)
        ties = np.zeros(len(self._reading.tokens) + 1, np.uint8)
        np.maximum.at(ties, words, firmness[names])
        places = {"before": self.first, "after first": self.first + 1, "before last": self.stop - 1, "after": self.stop}
        return {f"tie {name}": ties[words] for name, words in places.items()}

    def _span_columns(self) -> dict[str, Levels]:
        reading, first, stop = self._reading, self.first, self.stop
        marks, lengths, breadth = reading.marks, stop - first, self._dictionary.breadth
        inner = {
            "lower case": ~reading.has_capital,
            "ordinary": reading.ordinary & ~reading.function,
            "function": reading.function,
            "of": reading.habits[:, Habit.CONNECTOR] > 0,
            "title": reading.habits[:, Habit.PERSONAL_TITLE] > 0,
            "after ending": _before(reading.habits[:, Habit.NAME_ENDING] > 0),
            "period": marks["period"] & ~reading.tight,
            "dash": marks["hyphen"] & ~reading.tight,
            **{name: marks[name] for name in ("hyphen", "apostrophe", "ampersand", "slash")},
        }
        continues = np.append(reading.has_capital & _before(reading.has_capital) & reading.joined, False)
        stands_alone = ~continues[first] & ~continues[stop] & reading.telling_capital[first]
        groups = reading.in_text(self._keys, first)
        uses, word_uses = np.bincount(groups)[groups], np.bincount(reading.word_groups)
        before = np.zeros((len(inner), len(reading.tokens) + 1), np.int32)
        np.cumsum(list(inner.values()), axis=1, out=before[:, 1:])
        inner_counts = count_levels(before.take(stop, axis=1) - before.take(first + 1, axis=1))
        return {
            **{f"inner {name}": counts for name, counts in zip(inner, inner_counts, strict=True)},
            **{f"over {words} words": (lengths > words) * np.uint8(FULL) for words in (1, 2, 3, 5)},
            "alone elsewhere": count_levels(np.bincount(groups, stands_alone)[groups] - stands_alone),
            "uses": count_levels(uses - 1),
            "first word's share": as_levels(uses / word_uses[reading.word_groups[first]]),
            "last word's share": as_levels(uses / word_uses[reading.word_groups[stop - 1]]),
            "index has names": np.full(len(first), FULL * any(breadth), np.uint8),
            "index has links": np.full(len(first), FULL * (breadth.link_weight > 0), np.uint8),
        }
