"""The one pipeline, up to NIL clustering: document → mentions → candidates → ranking → decisions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from indexer.arrays import Flags, Ints, ranks
from indexer.garbage import collecting_afterwards
from indexer.io.errors import KblinkError
from indexer.store.index import Index
from indexer.text.sharing import sharing
from linker.batch import Batch
from linker.candidates.pairs import Pairs, no_candidates
from linker.candidates.restriction import Restriction
from linker.core.decision import Decision
from linker.core.records import Candidate, Document, Explanation, Span
from linker.core.settings import Settings
from linker.languages.registry import language_code
from linker.mentions.preparation import in_kb_language, with_spans
from linker.mentions.repeats import Namings, first_namings
from linker.nil.by_name import ByQuery, ByString
from linker.nil.context import ByContext
from linker.nil.strategy import NilStrategy
from linker.ranking.ranking import MOST_CONFIDENT, NO_PAIR, Ranking, best_pairs, top_title
from linker.ranking.taught import Taught
from linker.systems import make_system

if TYPE_CHECKING:
    from linker.own.linking import OwnLinker
    from linker.own.merging import Weighed

# A NIL is unsure when the KB has its entity with this probability.
_UNSURE_FROM = 0.25
NIL_STRATEGIES: dict[str, Callable[[], NilStrategy]] = {"context": ByContext, "n1": ByString, "n2": ByQuery}

Decided = tuple[Document, list[Decision]]
"""A document with its language and spans filled in, and a decision for each span."""


class Pipeline:
    def __init__(self, index: Index, settings: Settings) -> None:
        if settings.nil not in (None, *NIL_STRATEGIES):
            raise KblinkError(f"there is no NIL strategy {settings.nil!r}. Choose one of {', '.join(NIL_STRATEGIES)}.")
        if not 0 <= (settings.min_confidence or 0) <= 1:
            raise KblinkError(f"the least confidence is {settings.min_confidence}. Give a number from 0 to 1.")
        if settings.language:
            language_code(settings.language)
        self.index, self.settings = index, settings
        self.system = make_system(settings)
        self.new_nil_strategy = NIL_STRATEGIES[settings.nil] if settings.nil else self.system.nil
        self._restriction = Restriction(index, settings)
        self._taught = Taught(index, self._restriction, settings)
        self._own = self._own_linker()

    @collecting_afterwards()
    @sharing()
    def decide(self, documents: Sequence[Document], explain: bool = False, best: int = 0) -> list[Decided]:
        """`best` is for rows: each decision lists so many KB entries, and has no guessed type and no profile."""
        were_found = [one.spans is None for one in documents]
        found, own = with_spans(documents, self.index, self.settings), None
        if self._own:
            batch, own = self._own.read(found, were_found, explain)
            found = [replace(one, spans=read.spans) for one, read in zip(found, batch.documents, strict=True)]
        readable = [in_kb_language(one, self.index) for one in found]
        namings = [
            first_namings(one) if was_found and not own else Namings.each(one)
            for one, was_found in zip(readable, were_found, strict=True)
        ]
        if not own or readable != found:
            batch = Batch(self.index, [one.document for one in namings], not self.settings.no_wiki_text, explain)
            own = own.beside(self._own.weigh(batch)) if own and self._own else None
        decisions = self._decide(batch, own, np.array(were_found)[batch.owners], best) if len(batch) else []
        decided, start = [], 0
        for document, naming in zip(found, namings, strict=True):
            placed = zip(naming.numbers, document.spans or (), strict=True)
            decided.append((document, [decisions[start + number].at(span) for number, span in placed]))
            start += len(naming.document.spans or ())
        if self._taught:
            decided = [self._as_taught(one, was, explain, best) for one, was in zip(decided, were_found, strict=True)]
        return decided

    def _as_taught(self, decided: Decided, was_found: bool, explain: bool, best: int) -> Decided:
        document, decisions = decided
        changed = self._taught.applied(document.text, decisions, was_found, explain)
        if changed == decisions:
            return decided
        document = replace(document, spans=tuple(one.span for one in changed))
        changed = [replace(one, profile=None) for one in changed]
        if changed and not best:
            batch = Batch(self.index, [in_kb_language(document, self.index)], not self.settings.no_wiki_text)
            strategy = self.new_nil_strategy()
            if strategy.reads_ranking:
                self.system.ranker(batch, self.candidates(batch))
            strategy.describe(batch, changed)
        return document, changed

    @property
    def has_only_own_entries(self) -> bool:
        is_all_own = self._own is not None and self._own.roster.size == self.index.size
        return is_all_own and not self.index.manifest.counts.get("links")

    def candidates(self, batch: Batch) -> Pairs:
        pairs = (no_candidates if self.settings.no_kb else self.system.candidates)(batch)
        return pairs.where(self._restriction.offers(pairs.rows)) if self._restriction else pairs

    def _own_linker(self) -> OwnLinker | None:
        if not any(len(segment["own_entries"]) for segment in self.index.segments):
            return None
        # Their libraries are slow to import, and Wikipedia does without them.
        from indexer.roster.roster import Roster, roster_of
        from linker.own.lessons import Lesson, taught
        from linker.own.linking import OwnLinker

        roster = roster_of(self.index)
        if self._taught.lessons:
            roster = taught(roster, map(Lesson._make, self._taught.lessons))
            rows = np.intersect1d([row for _, row in self._taught.lessons], roster.rows)
            self._taught.ranked_ids = {label.id for label in self.index.labels(rows)}
        if self._restriction:
            roster = Roster(
                roster.parts, np.union1d(roster.hidden_rows, roster.rows[~self._restriction.offers(roster.rows)])
            )
        return OwnLinker(self.index, roster, self.settings)

    def _ranked(self, batch: Batch, own: Weighed | None, were_found: Flags) -> tuple[Pairs, Ranking]:
        least = self.settings.min_confidence
        if not (own and self._own) or self.system.ranks_own_entries or self.settings.no_kb:
            pairs = self.candidates(batch)
            ranking = self.system.ranker(batch, pairs)
            by_default = were_found * self.system.min_confidence_when_found
        else:
            pairs = self._other_candidates(batch, self._own.roster.rows)
            ranking = self.system.ranker(batch, pairs) if len(pairs) else top_title(batch, pairs)
            pairs, ranking = self._own.merged(batch, own, pairs, ranking)
            is_own = np.isin(np.append(pairs.rows, NO_PAIR)[ranking.choices], own.pairs.rows)
            by_default = were_found * np.where(is_own, self._own.least_chance, self.system.min_confidence_when_found)
        return pairs, self._without_unsure_links(
            batch, pairs, ranking, by_default if least is None else np.array(least)
        )

    def _other_candidates(self, batch: Batch, own_rows: Ints) -> Pairs:
        """Those that links tell something about, or that come from no table."""
        if self.has_only_own_entries:
            return no_candidates(batch)
        pairs = self.candidates(batch)
        return pairs.where(~np.isin(pairs.rows, own_rows) | (self.index.records(pairs.rows)["links"] > 0))

    def _decide(self, batch: Batch, own: Weighed | None, were_found: Flags, best: int) -> list[Decision]:
        pairs, ranking = self._ranked(batch, own, were_found)
        inside, rows = self.index.in_kb(pairs.rows), np.append(pairs.rows, NO_PAIR)
        nearest = rows[best_pairs(pairs.mentions, ranking.probabilities, inside, len(batch))[0]]
        is_unsure = np.bincount(pairs.mentions, ranking.probabilities * inside, len(batch)) >= _UNSURE_FROM
        chosen = rows[ranking.choices]
        shown = list({*chosen.tolist(), *nearest.tolist()} - {NO_PAIR})
        labels = dict(zip(shown, self.index.labels(np.array(shown, np.int64)), strict=True))
        confidences = ranking.confidences.astype(np.float64).round(4).tolist()
        types = [""] * len(batch) if best else batch.types
        decisions = [
            Decision(Span(start, end, label.type if label and label.id and not given else guessed), name, label, sure)
            for (start, end, given), guessed, name, label, sure in zip(
                batch.spans, types, batch.names, map(labels.get, chosen.tolist()), confidences, strict=True
            )
        ]
        for at in np.flatnonzero((nearest != chosen) & (nearest != NO_PAIR)).tolist():
            if decisions[at].is_nil:
                decisions[at].nearest, decisions[at].unsure = labels[nearest[at]], bool(is_unsure[at])
        if best:
            self._list_best(pairs, ranking, np.flatnonzero(inside), decisions, best)
            return decisions
        if batch.is_explained:
            bounds = pairs.bounds(len(batch)).tolist()
            for mention, decision in enumerate(decisions):
                decision.explanation = self._explanation(pairs, ranking, mention, range(*bounds[mention : mention + 2]))
        self.new_nil_strategy().describe(batch, decisions)
        return decisions

    def _list_best(self, pairs: Pairs, ranking: Ranking, places: Ints, decisions: list[Decision], count: int) -> None:
        places = places[np.lexsort((-ranking.probabilities[places], pairs.mentions[places]))]
        places = places[ranks(pairs.mentions[places]) < count]
        chances = ranking.probabilities[places].astype(np.float64).clip(max=MOST_CONFIDENT).round(4).tolist()
        labels = self.index.labels(pairs.rows[places])
        listed = [Candidate(label.id, label.title, chance) for label, chance in zip(labels, chances, strict=True)]
        bounds = pairs.mentions[places].searchsorted(np.arange(len(decisions) + 1)).tolist()
        for decision, (start, stop) in zip(decisions, pairwise(bounds), strict=True):
            decision.explanation = Explanation(tuple(listed[start:stop]))

    def _without_unsure_links(
        self, batch: Batch, pairs: Pairs, ranking: Ranking, min_confidences: np.ndarray
    ) -> Ranking:
        if not min_confidences.any():
            return ranking
        inside = batch.index.in_kb(pairs.rows)
        unsure = np.append(inside, False)[ranking.choices] & (ranking.confidences < min_confidences)
        nil = np.clip(1 - np.bincount(pairs.mentions, ranking.probabilities * inside, len(batch)), 0, 1)
        choices, confidences = np.where(unsure, NO_PAIR, ranking.choices), np.where(unsure, nil, ranking.confidences)
        return replace(ranking, choices=choices, confidences=confidences.astype(np.float32))

    def _explanation(self, pairs: Pairs, ranking: Ranking, mention: int, own_pairs: range) -> Explanation:
        order = sorted(own_pairs, key=lambda pair: -ranking.probabilities[pair])
        labels = self.index.labels(pairs.rows[order])
        candidates = tuple(
            Candidate(label.id, label.title, round(float(ranking.probabilities[pair]), 4))
            for pair, label in zip(order, labels, strict=True)
        )
        winner = int(ranking.choices[mention])
        weighed = order if ranking.screened_out is None else [pair for pair in order if not ranking.screened_out[pair]]
        rival = next((pair for pair in weighed if pair != winner), NO_PAIR)
        return Explanation(candidates, ranking.evidence(winner, rival) if ranking.evidence else ())
