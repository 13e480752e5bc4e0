"""Each mention's candidates, with the features that are cheap enough to work out for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from indexer.arrays import Flags, Floats, Ints, ranges
from indexer.records import ENTITY_TYPES
from indexer.roster.roster import Roster
from indexer.text.bags import Bags
from indexer.text.sharing import shared
from linker.batch import Batch, Origin
from linker.mentions.chains import Heads
from linker.own.columns import Columns, Holdings, behind_best, best_first, highest, lead, ratio, taken, total
from linker.own.coordination import completed_names
from linker.own.facts import Statements
from linker.own.matching import Matcher
from linker.own.readings import Via, abbreviations_of, readings_of
from linker.own.setting import setting_columns
from linker.own.vocabulary import Vocabulary, holds_common_nouns

_ENTRIES_BY_ROW = 6
_USES_OF_ROW_TERMS = 4_000
_VIA_BONUS = {
    Via.WRITTEN: 0.0,
    Via.OVERRULED: -0.5,
    Via.REGION: 0.05,
    Via.FULLER: -0.05,
    Via.PEOPLE: 0.05,
    Via.GLOSS: -0.1,
}


@dataclass(frozen=True)
class Options:
    """Mention `mentions[i]`, read as text `readings[i]`, could be the name `names[i]` of entry `entries[i]`."""

    mentions: Ints
    entries: Ints
    readings: Ints
    names: Ints
    columns: Columns

    def where(self, kept: Ints | Flags) -> Self:
        arrays = (self.mentions[kept], self.entries[kept], self.readings[kept], self.names[kept])
        return type(self)(*arrays, taken(self.columns, kept))


class Scene:
    """A batch, and what is worked out about it once for both looks at its candidates."""

    def __init__(self, roster: Roster, batch: Batch, abbreviations: Sequence[dict[str, str]] = ()) -> None:
        self.roster, self.batch = roster, batch
        self.is_row: Flags = np.array([document.is_row for document in batch.documents])[batch.owners]
        self._vocabulary = shared(Vocabulary, batch.texts, roster)
        self.words, self.terms = self._vocabulary.words, self._vocabulary.terms
        given = set(batch.owners[batch.origins == Origin.GIVEN].tolist())
        completed = shared(completed_names, [text * (at not in given) for at, text in enumerate(batch.texts)], roster)
        # `Ohio` is several entries' state, and so hardly short for `Ohio Water`.
        self._is_value = (roster.values(self.words.key(batch.first, batch.stop))[0] > 1) & ~self.is_row
        defined = abbreviations or abbreviations_of(batch)
        # A cell has no fuller name and no words around it, so a batch of rows is spared the search for them.
        has_prose = not self.is_row.all()
        self._heads = batch.heads if has_prose else Heads.themselves(*batch.word_spans, batch.names, [])
        self._type_views = batch.type_views if has_prose else np.zeros((len(batch), 3, len(ENTITY_TYPES)), np.float32)
        self.readings = readings_of(batch, self._heads, defined, completed, self._is_value)
        self.matcher = Matcher(roster, self.readings.texts, self.readings.is_given, self.readings.is_row)

    @cached_property
    def document_terms(self) -> Bags:
        terms = self.terms.of_words
        return terms.weighted(self.roster.rarity("entry", terms.terms))

    def options(self) -> Options:
        batch, readings = self.batch, self.readings
        matches = self.matcher.matches(*self._entries_like_rows())
        low = matches.texts.searchsorted(readings.numbers)
        places, askers = ranges(low, matches.texts.searchsorted(readings.numbers, "right") - low)
        # Text is full of acronyms, so one that the KB does not list counts only where a user points at it.
        is_offered = ~matches.columns["name/initials"][places] | (
            batch.origins[readings.mentions[askers]] == Origin.GIVEN
        )
        places, askers = places[is_offered], askers[is_offered]
        mentions, vias, merits = readings.mentions[askers], readings.vias[askers], matches.columns["name/merit"][places]
        _, groups = np.unique(mentions << 32 | matches.entries[places], return_inverse=True)
        order, ranks = best_first(groups, merits + np.array([_VIA_BONUS[via] for via in Via])[vias])
        best = order[ranks == 0]
        columns = taken(matches.columns, places[best])
        for via in Via:
            by_via = merits * (vias == via)
            columns[f"name/best read as {via.name.lower()}"] = highest(mentions, by_via, len(batch))[mentions[best]]
            columns[f"name/read as {via.name.lower()}"] = highest(groups, by_via, len(best))
        places, mentions = places[best], mentions[best]
        entries = matches.entries[places]
        records = self.roster.entries(entries)
        columns |= Statements(self.roster, batch, self.words, self.is_row).columns(mentions, entries, records["key"])
        columns |= self._priors(mentions, records, columns) | self._types(mentions, records)
        columns["facts/name is a value"] = self._is_value[mentions] & ~columns["name/same words"]
        columns |= self._row_overlap(mentions, entries)
        for name in _COMPARED_WITH_RIVALS:
            columns[f"{name}, behind the best"] = behind_best(mentions, columns[name])
        columns |= {f"{name}, lead": lead(mentions, columns[name]) for name in _LEADS}
        columns |= taken(setting_columns(batch, self._vocabulary, self._heads, self._type_views, self.is_row), mentions)
        options = Options(mentions, entries, matches.texts[places], matches.names[places], columns)
        # The second `Iowa` of `Iowa Falls, Iowa` only says which one is meant.
        is_qualifier = np.isin(batch.first, batch.stop[mentions[columns["facts/beside"] > 0]])
        is_spare = columns["facts/name is a value"] & (is_qualifier & (batch.origins != Origin.GIVEN))[mentions]
        return options.where(~is_spare) if is_spare.any() else options

    def _entries_like_rows(self) -> tuple[Ints, Ints]:
        """For rows with further cells, their readings and the entries that are like the whole row."""
        batch = self.batch
        rows = np.flatnonzero(self.is_row & (batch.stop < batch.tokens.bounds[batch.owners + 1]))
        if not len(rows):
            return rows, rows
        queries = self.document_terms.take(batch.owners[rows])
        askers, entries = self.roster.search("entry", queries, len(rows), _ENTRIES_BY_ROW, _USES_OF_ROW_TERMS)
        return self.readings.written[rows[askers]], entries

    def _priors(self, mentions: Ints, records: np.ndarray, columns: Columns) -> Columns:
        popularity = np.log1p(records["popularity"].clip(min=0))
        scale = max(np.log1p(self.roster.top_popularity), 1)
        is_leading = behind_best(mentions, columns["name/merit"]) < 0.15
        best = highest(mentions, popularity * is_leading, len(self.batch))[mentions]
        return {
            "prior/popularity": (popularity / scale - 0.5) * (popularity > 0),
            "prior/popularity unknown": (popularity == 0) * (self.roster.top_popularity > 0),
            "prior/less popular": (best - popularity).clip(min=0) * (popularity > 0),
            "prior/names": np.log(np.maximum(records["names"], 1)).clip(max=4),
            "prior/close rivals": np.log(total(mentions, is_leading, len(self.batch))[mentions]),
        }

    def _types(self, mentions: Ints, records: np.ndarray) -> Columns:
        types: Floats = self.batch.index.records(records["row"].astype(np.int64))["types"] / np.float32(255)
        types *= ~self.is_row[mentions, None]
        views = self._type_views[mentions]
        return {
            "type/KB of common nouns": holds_common_nouns(self.roster) * ~self.is_row[mentions],
            "type/by name": np.einsum("ij,ij->i", types, views[:, 0]),
            "type/by context": np.einsum("ij,ij->i", types, views[:, 1]),
            "type/by fuller name": np.einsum("ij,ij->i", types, views[:, 2]),
            **{f"type/entry is {kind}": types[:, at] for at, kind in enumerate(ENTITY_TYPES)},
        }

    def _row_overlap(self, mentions: Ints, entries: Ints) -> Columns:
        """The whole row against the whole entry."""
        of_row, of_entry = self.overlap(mentions, entries, self.is_row[mentions])
        return {"row/shared": np.sqrt(of_row * of_entry), "row/of row": of_row, "row/of entry": of_entry}

    def overlap(self, mentions: Ints, entries: Ints, is_wanted: Flags) -> tuple[Floats, Floats]:
        """How much of each wanted pair's document its entry holds, and the reverse."""
        count, wanted, given = len(entries), np.flatnonzero(is_wanted), self.document_terms
        terms, documents = self.roster.terms("entry", entries[wanted]), self.batch.owners[mentions]
        pairs = wanted[terms.owners]
        products = terms.weights * Holdings(given)(documents[pairs], terms.terms)
        shared, masses = total(pairs, products, count), total(given.owners, given.weights**2, len(self.batch.documents))
        return ratio(shared, masses[documents]), ratio(shared, total(pairs, terms.weights**2, count))


_COMPARED_WITH_RIVALS = (
    "name/merit",
    "name/best letters",
    "name/best words",
    "name/taught vector of entry",
    "facts/beside",
    "facts/all beside",
    "facts/near",
    "facts/in the name",
    "prior/cites itself",
    "prior/names",
    "row/shared",
)
# An entry that stands out from the rest is seldom just the nearest to something that the KB lacks.
_LEADS = ("name/merit", "name/best letters", "name/vector of entry", "row/shared")
