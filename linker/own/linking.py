"""Weighing the user's own entries for some documents, and choosing the spans that name them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from indexer.arrays import Ints, offsets_of
from indexer.roster.roster import Roster
from indexer.store.index import Index
from indexer.weights.network import softmax_with_none
from linker.batch import Batch, Origin
from linker.candidates.pairs import Pairs
from linker.core.records import Document, Span
from linker.core.settings import Settings
from linker.own.choosing import LEAST_CHANCE, chosen_spans
from linker.own.columns import as_matrix, total
from linker.own.edges import with_whole_edges
from linker.own.first_look import Scene
from linker.own.look_alikes import look_alikes
from linker.own.matching import MOST_NAMESAKES
from linker.own.merging import Weighed, merged
from linker.own.proposals import with_proposals, without_footnotes
from linker.own.ranker import OwnModel, scores_of, shortlist
from linker.own.readings import abbreviations_of
from linker.ranking.ranking import NO_PAIR, Ranking

# These bound the memory that a book needs, or a name that thousands of entries share.
_PIECE_CHARACTERS = 60_000
_CANDIDATES_AT_ONCE = 60_000
_USUAL_CANDIDATES = 8
_MARGIN = 300
_WORTH_CHECKING = 0.05


class OwnLinker:
    least_chance = LEAST_CHANCE

    def __init__(self, index: Index, roster: Roster, settings: Settings) -> None:
        self._index, self.roster, self._settings = index, roster, settings
        self.model = OwnModel.load(settings.own_model)

    def read(self, documents: Sequence[Document], were_found: Sequence[bool], explain: bool) -> tuple[Batch, Weighed]:
        """Where spans were found and not given, the batch has those that name an entry, and the other found names."""
        open_places = [at for at, found in enumerate(were_found) if found and not self._settings.ner]
        placed = [
            (one, [Origin(found)] * len(one.spans or ())) for one, found in zip(documents, were_found, strict=True)
        ]
        opened = [replace(documents[at], text=without_footnotes(documents[at].text)) for at in open_places]
        for at, proposed in zip(open_places, with_proposals(self.roster, opened), strict=True):
            placed[at] = proposed
        origins = [origin for _, own in placed for origin in own]
        batch = Batch(self._index, [one for one, _ in placed], not self._settings.no_wiki_text, explain, origins)
        weighed = self.weigh(batch)
        if not open_places:
            return batch, weighed
        pairs = weighed.pairs
        chances = softmax_with_none(pairs.scores, pairs.mentions)
        rows, likely = np.full(len(batch), NO_PAIR), np.flatnonzero(chances > _WORTH_CHECKING)
        likely = likely[chances[likely].argsort(kind="stable")]
        rows[pairs.mentions[likely]] = pairs.rows[likely]
        chances = chances * ~look_alikes(batch, self.roster, rows)[pairs.mentions]
        kept = chosen_spans(batch, pairs.mentions, chances, self._settings)
        weighed = weighed.where(np.flatnonzero(kept[pairs.mentions]))
        pairs = replace(weighed.pairs, mentions=(kept.cumsum() - 1)[weighed.pairs.mentions])
        return with_whole_edges(batch.with_mentions(kept), rows[kept]), Weighed(pairs, weighed.inputs)

    def merged(self, batch: Batch, own: Weighed, others: Pairs, ranking: Ranking) -> tuple[Pairs, Ranking]:
        """A row that is only a name says nothing against being the famous bearer of it, so that is no rival."""
        if len(others):
            entries = self.roster.rows.searchsorted(own.pairs.rows)
            has_facts = total(self.roster.runs("entry", "values", entries)[1], None, len(entries)) > 0
            is_bare = ~has_facts & (self.roster.entries(entries)["description_words"] == 0)
            is_claimed = total(own.pairs.mentions, is_bare & (own.pairs.scores > 0), len(batch)) > 0
            is_rival = ~is_claimed[others.mentions] | batch.index.in_kb(others.rows)
            ranking = replace(ranking, probabilities=ranking.probabilities * is_rival)
        return merged(batch, own, self.model.ranker, others, ranking)

    def weigh(self, batch: Batch) -> Weighed:
        ranker, parts, done = self.model.ranker, [Pairs.from_hits([])], 0
        inputs = [np.zeros((0, len(ranker.features) * batch.is_explained), np.float32)]
        namesakes = self.roster.namesakes(batch.tokens.keys(batch.first, batch.stop))
        order, pieces = _in_pieces(batch, namesakes.clip(_USUAL_CANDIDATES, MOST_NAMESAKES))
        for piece, abbreviations in pieces:
            options = shortlist(self.model.screen, Scene(self.roster, piece, abbreviations))
            if len(options.mentions):
                rows, columns = self.roster.rows[options.entries], options.columns
                parts.append(Pairs(order[done + options.mentions], rows, scores_of(ranker, columns)))
                read = (
                    ranker.select(tuple(columns), as_matrix(columns))
                    if batch.is_explained
                    else np.zeros((len(rows), 0))
                )
                inputs.append(read.astype(np.float32))
            done += len(piece)
        by_mention = np.concatenate([part.mentions for part in parts]).argsort(kind="stable")
        return Weighed(Pairs.joined(*parts), np.concatenate(inputs)[by_mention])


class _Piece(NamedTuple):
    document: Document
    mentions: list[int]
    abbreviations: dict[str, str]
    """Those of the whole document."""


def _in_pieces(batch: Batch, candidates: Ints) -> tuple[Ints, Iterator[tuple[Batch, list[dict[str, str]]]]]:
    """The mentions in the order in which they are weighed, and the batches that hold them.

    `candidates` has the number that is expected for each mention.
    """
    abbreviations = abbreviations_of(batch)
    if candidates.sum() <= _CANDIDATES_AT_ONCE and all(len(one.text) <= _PIECE_CHARACTERS for one in batch.documents):
        return np.arange(len(batch)), iter([(batch, abbreviations)] if len(batch) and len(batch.tokens) else [])
    pieces = []
    places = [
        (owner, span.start // _PIECE_CHARACTERS) for owner, span in zip(batch.owners.tolist(), batch.spans, strict=True)
    ]
    for (owner, number), own in groupby(sorted(range(len(batch)), key=places.__getitem__), places.__getitem__):
        mentions, document = list(own), batch.documents[owner]
        spans = [batch.spans[at] for at in mentions]
        low = max(0, number * _PIECE_CHARACTERS - _MARGIN)
        high = max((number + 1) * _PIECE_CHARACTERS, *(span.end for span in spans)) + _MARGIN
        moved = tuple(Span(start - low, end - low, kind) for start, end, kind in spans)
        pieces.append(
            _Piece(replace(document, text=document.text[low:high], spans=moved), mentions, abbreviations[owner])
        )
    sizes = np.array([candidates[piece.mentions].sum() for piece in pieces], np.int64)
    numbers = offsets_of(sizes)[:-1] // _CANDIDATES_AT_ONCE
    groups = ([pieces[at] for at in np.flatnonzero(numbers == number)] for number in np.unique(numbers))
    order = np.array([at for piece in pieces for at in piece.mentions], np.int64)
    return order, (_as_batch(batch, group) for group in groups)


def _as_batch(whole: Batch, pieces: list[_Piece]) -> tuple[Batch, list[dict[str, str]]]:
    origins = [Origin(whole.origins[at]) for piece in pieces for at in piece.mentions]
    batch = Batch(whole.index, [piece.document for piece in pieces], origins=origins)
    return batch, [piece.abbreviations for piece in pieces]
