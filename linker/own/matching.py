"""The entries whose names are like some texts, and how alike they are."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntFlag
from functools import partial
from typing import NamedTuple

import numpy as np

from indexer.arrays import Flags, Floats, Ints, group_starts
from indexer.roster.roster import Roster
from indexer.roster.terms import Terms, is_word
from indexer.store.index import per_index
from indexer.store.schema import Naming
from indexer.text.standard import Sameness, StandardWords
from linker.own.columns import Columns, Holdings, best_first, highest, ratio, taken, total
from linker.own.recent import Found, RecentSearches

# The likeness of letters between which vectors are searched too. In prose, a like name is often of another entry.
_CLOSE_ENOUGH, _CLOSE_ENOUGH_IN_A_ROW, _TOO_FAR = 0.9, 0.8, 0.5
_LONGEST_INNER_NAME = 10
_SHORTEST_CODE = 5
MOST_NAMESAKES = 2_000


class _Effort(NamedTuple):
    names_by_terms: int
    uses_of_terms: int
    least_likeness: float
    entries_by_vector: int
    least_nearness: float
    entries: int


# A user who points at a span wants its nearest entry, however far. Any other span needs an entry that is much like it.
_FOR_GIVEN, _FOR_OTHERS = _Effort(24, 8_000, 0, 10, -1, 16), _Effort(8, 3_000, 0.4, 4, 0.55, 6)


@per_index
def _recent_searches(_: Roster) -> defaultdict[tuple[str, _Effort], RecentSearches]:
    return defaultdict(RecentSearches)


class Clue(IntFlag):
    """What led to a name. The first three are those of `Sameness`."""

    LETTERS = 1
    STANDARD = 2
    ANY_ORDER = 4
    INSIDE = 8
    """It is a part of the text."""
    CLAUSE = 16
    """It is all that stands between two commas."""
    ENTRY = 32
    """Its entry was found by other means, and it is the main name."""


@dataclass(frozen=True)
class Matches:
    """Text `texts[i]` is most like the name `names[i]` of entry `entries[i]`. In text order."""

    texts: Ints
    entries: Ints
    names: Ints
    columns: Columns


class Matcher:
    def __init__(self, roster: Roster, texts: list[str], is_given: Flags, is_row: Flags) -> None:
        self._roster, self._count, self._is_given, self._is_row = roster, len(texts), is_given, is_row
        self._texts, self.words = texts, StandardWords.of(texts)
        terms = Terms(self.words).of_names
        self._terms = terms.weighted(roster.rarity("name", terms.terms))
        self.vectors = roster.vectors(self._terms, len(texts))
        self._holdings = Holdings(self._terms)
        sides = self._terms.owners * 2 + is_word(self._terms.terms)
        self._masses = total(sides, self._terms.weights**2, 2 * len(texts)).reshape(-1, 2)

    def matches(self, hinted_texts: Ints, hinted_entries: Ints) -> Matches:
        """The hinted entries are weighed too."""
        roster, keys = self._roster, self.words.keys(*self.words.whole).ravel()
        askers, names = roster.named(keys)
        whole = askers // len(Sameness), names, 1 << askers % len(Sameness)
        # Effort goes by doubt: a text that is a name of the KB needs no search.
        bearers, owners = roster.runs("name", "bearers", names)
        is_firm = roster.is_current[bearers["entry"]] & (bearers["naming"] <= Naming.ALIAS)
        is_open = total(whole[0][owners], is_firm & (whole[2][owners] < Clue.ANY_ORDER), self._count) == 0
        # A short number alone says too little to be part of a name.
        is_telling = ~self.words.is_number | (self.words.lengths >= _SHORTEST_CODE)
        is_open &= total(self.words.owners, is_telling, self._count) > 0
        found = [whole, self._inner_names(is_open), *self._searched(self._like_names, is_open, 0)]
        hinted = _with_clue(self._main_names(hinted_texts, hinted_entries), Clue.ENTRY.value)
        texts, names, columns = self._compared([*found, hinted])
        best = highest(texts, np.maximum(columns["name/letters"], columns["name/is a clause"]), self._count)
        is_open &= best < np.where(self._is_row, _CLOSE_ENOUGH_IN_A_ROW, _CLOSE_ENOUGH)
        is_open &= self._is_given | (best > _TOO_FAR)
        if roster.trust_in_vectors and is_open.any():
            more = self._compared(list(self._searched(self._near_entries, is_open, Clue.ENTRY.value)))
            texts, names = np.concatenate([texts, more[0]]), np.concatenate([names, more[1]])
            columns = {name: np.concatenate([column, more[2][name]]) for name, column in columns.items()}
        return self._by_entry(texts, names, columns)

    def _searched(self, search: Callable[..., Found], is_open: Flags, clue: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        for is_asked, effort in (is_open & self._is_given, _FOR_GIVEN), (is_open & ~self._is_given, _FOR_OTHERS):
            if is_asked.any():
                recent = _recent_searches(self._roster)[search.__name__, effort]
                yield _with_clue(recent.found(self._texts, is_asked, partial(search, effort=effort)), clue)

    def _like_names(self, is_asked: Flags, effort: _Effort) -> Found:
        queries = self._terms.where(is_asked[self._terms.owners])
        limits = effort.names_by_terms, effort.uses_of_terms, effort.least_likeness
        return self._roster.search("name", queries, self._count, *limits)

    def _near_entries(self, is_asked: Flags, effort: _Effort) -> Found:
        found = self._roster.nearest(self.vectors, is_asked, effort.entries_by_vector, effort.least_nearness)
        return self._main_names(*found)

    def _main_names(self, texts: Ints, entries: Ints) -> Found:
        return texts, self._roster.entries(entries)["name"].astype(np.int64)

    def _inner_names(self, is_open: Flags) -> tuple[Ints, Ints, Ints]:
        words, tokens = self.words, self.words.tokens
        first, stop = words.runs(_LONGEST_INNER_NAME, is_open[tokens.owners])
        single = np.flatnonzero(stop - first == 1)
        keys = words.keys(first, stop)
        askers, names = self._roster.named(np.concatenate([keys[:, Sameness.STANDARD], keys[single, Sameness.LETTERS]]))
        runs = np.concatenate([np.arange(len(first)), single])[askers]
        clauses = words.clauses
        sizes = total(clauses, np.diff(words.starts), len(tokens))
        first, stop = first[runs], stop[runs]
        is_clause = (clauses[first] == clauses[stop - 1]) & (
            words.starts[stop] - words.starts[first] == sizes[clauses[first]]
        )
        return tokens.owners[first], names, Clue.INSIDE.value + Clue.CLAUSE.value * is_clause

    def _compared(self, found: list[tuple[Ints, Ints, Ints]]) -> tuple[Ints, Ints, Columns]:
        texts, names, clues = map(np.concatenate, zip(*found, strict=True))
        order = (texts << 32 | names).argsort()
        starts = group_starts((texts << 32 | names)[order])
        texts, names, clues = texts[order[starts]], names[order[starts]], np.bitwise_or.reduceat(clues[order], starts)
        terms = self._roster.terms("name", names)
        sides = terms.owners * 2 + is_word(terms.terms)
        shared = total(sides, terms.weights * self._holdings(texts[terms.owners], terms.terms), 2 * len(names))
        shared, masses = shared.reshape(-1, 2), total(sides, terms.weights**2, 2 * len(names)).reshape(-1, 2)
        of_text, of_name = ratio(shared, self._masses[texts]).clip(max=1), ratio(shared, masses).clip(max=1)
        is_same = (clues & (Clue.LETTERS | Clue.STANDARD).value > 0)[:, None]
        of_text, of_name = np.maximum(of_text, is_same), np.maximum(of_name, is_same)
        columns = {
            "name/same letters": clues & Clue.LETTERS.value > 0,
            "name/same standard": clues & (Clue.LETTERS | Clue.STANDARD).value > 0,
            "name/same words": clues & (Clue.LETTERS | Clue.STANDARD | Clue.ANY_ORDER).value > 0,
            "name/is inside": clues & Clue.INSIDE.value > 0,
            "name/is a clause": clues & Clue.CLAUSE.value > 0,
            "hinted": clues & Clue.ENTRY.value > 0,
        }
        for side, kind in enumerate(("letters", "words")):
            columns[f"name/{kind}"] = np.sqrt(of_text[:, side] * of_name[:, side])
            columns[f"name/{kind} of mention"], columns[f"name/{kind} of name"] = of_text[:, side], of_name[:, side]
        columns["name/shared rarity"] = np.log1p(shared[:, 1] / self._roster.highest_rarity**2)
        return texts, names, columns

    def _by_entry(self, texts: Ints, names: Ints, columns: Columns) -> Matches:
        roster = self._roster
        bearers, places = roster.runs("name", "bearers", names)
        kept = roster.is_current[bearers["entry"]]
        bearers, places = bearers[kept], places[kept]
        namesakes = total(places, None, len(names))[places]
        merits = _merits(columns)[places] - 0.01 * bearers["naming"] - 0.3 * (bearers["naming"] >= Naming.CODE)
        _, groups = np.unique(texts[places] << 32 | bearers["entry"], return_inverse=True)
        order, ranks = best_first(groups, merits)
        best, count = order[ranks == 0], int(groups.max(initial=-1)) + 1
        same_uses = bearers["uses"] * columns["name/same words"][places]
        summed = {
            "examples/alike": highest(groups, columns["name/letters"][places] * (bearers["uses"] > 0), count),
            "name/best letters": highest(groups, columns["name/letters"][places], count),
            "name/best words": highest(groups, columns["name/words"][places], count),
            "name/main name": highest(
                groups, columns["name/letters"][places] * (bearers["naming"] == Naming.MAIN), count
            ),
            "name/alike names": np.log1p(total(groups, columns["name/letters"][places] ** 2, count)),
            "hinted": total(groups, columns["hinted"][places], count) > 0,
        }
        columns = taken(columns, places[best]) | summed
        columns |= {f"name/{naming.name.lower()}": bearers["naming"][best] == naming for naming in Naming}
        columns |= {"name/merit": merits[best], "name/namesakes": np.log(namesakes[best])}
        uses = total(groups, same_uses, count)
        others = total(texts[places], same_uses, self._count)[texts[places[best]]] - uses
        columns |= {"examples/uses": np.log1p(uses), "examples/other senses": np.log1p(others)}
        texts, entries, names = texts[places[best]], bearers["entry"][best].astype(np.int64), names[places[best]]

        records = roster.entries(entries)
        order, ranks = best_first(texts, merits[best] + 1e-4 * np.log1p(records["popularity"]))
        # Namesakes stay together, since only the document can choose between them.
        is_wanted = (
            columns.pop("hinted") | columns["name/same words"] | (columns["name/is inside"] & (namesakes[best] < 4))
        )
        leading = names[order][np.arange(len(order)) - ranks]
        most = np.where(self._is_given, _FOR_GIVEN.entries, _FOR_OTHERS.entries)[texts[order]]
        kept = order[(ranks < most) | (is_wanted[order] | (names[order] == leading)) & (ranks < MOST_NAMESAKES)]
        texts, entries = texts[kept], entries[kept]
        nearness = np.einsum("ij,ij->i", self.vectors[texts], roster.centres(entries))
        return Matches(
            texts,
            entries,
            names[kept],
            taken(columns, kept)
            | {
                "name/vector of entry": nearness,
                "name/taught vector of entry": (nearness - 0.6) * roster.trust_in_vectors,
            },
        )


def _with_clue(found: Found, clue: int) -> tuple[Ints, Ints, Ints]:
    return *found, np.full(len(found[0]), clue)


def _merits(columns: Columns) -> Floats:
    """A rough order of names, which only decides what the ranker gets to see."""
    sameness = sum(0.1 * columns[f"name/same {kind}"] for kind in ("letters", "standard", "words"))
    likeness = np.maximum(0.6 * columns["name/letters"] + 0.4 * columns["name/words"], columns["name/same words"])
    inside = 0.2 * columns["name/is inside"] + 0.1 * columns["name/is a clause"]
    return (sameness + likeness + inside * (1 - likeness)).astype(np.float32)
