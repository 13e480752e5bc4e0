"""What the feature functions read: arrays about mentions, and arrays about some of their pairs."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints, group_starts, ranges, unit_rows
from indexer.store.schema import Space, Trait, Vector
from indexer.text.bags import Bags
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.features.overlap import Overlap, Probe, Side
from linker.features.surroundings import Surroundings
from linker.mentions.forms import Form
from linker.ranking.ranking import best_pairs

Columns = dict[str, NDArray[Any]]


def _lengths(bags: Bags, count: int) -> Floats:
    # The constant keeps one shared word in a very short text from looking like a perfect match.
    return np.sqrt(np.bincount(bags.owners, bags.weights**2, count) + 0.25).astype(np.float32)


class MentionView:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.around = around = Surroundings(batch)
        self.probe = Probe(batch, around)
        self.exact = batch.index.look_up(Space.EXACT, batch.names)
        self.exact_links = self.exact.totals(len(batch))
        self.passage_word_length = _lengths(around.passage_words, around.passage_count)[around.passages]
        self.passage_name_length = _lengths(around.passage_names, around.passage_count)[around.passages]
        self.window_length = _lengths(around.window_words, len(batch))
        self.related_length = _lengths(around.related_names, len(batch))
        self.name_rarity = self._rarity(batch.first, batch.stop)
        self.head_rarity = self._rarity(batch.heads.first, batch.heads.stop)
        sides = around.passage_topics[around.passages], around.window_topics, around.neighbour_topics
        self.topics = np.stack([*sides, around.nearby_topics, around.description_topics], axis=1)
        self.description: Columns | None = None

    def _rarity(self, first: Ints, stop: Ints) -> Floats:
        positions, mentions = ranges(first, stop - first)
        idf = self.batch.index.weighting.idf(self.batch.tokens.terms[positions])
        return np.bincount(mentions, idf, len(first)).astype(np.float32)


class PairView:
    def __init__(self, about: MentionView, pairs: Pairs) -> None:
        self.about, self.batch = about, about.batch
        self.pairs, self.mentions, self.rows = pairs, pairs.mentions, pairs.rows
        self.records = records = self.batch.index.records(pairs.rows)
        if not self.batch.reads_wiki_text:
            self._forget_text()
        self.overlap = Overlap(about.probe, self.mentions, records, self.batch)
        self._starts = group_starts(self.mentions)
        self._sizes = np.diff(self._starts, append=len(pairs))

    def _forget_text(self) -> None:
        """Leave out what came from the entry's text: its vectors, which come first, its topic and a guessed type."""
        records, from_text = self.records, slice(Vector.TEXT_NAMES + 1)
        records["vectors_start"] += records["vector_lengths"][:, from_text].sum(axis=1, dtype=np.int64)
        records["types"][(records["text_words"] > 0) & (records["types"].max(axis=1) < 255)] = 64
        records["vector_lengths"][:, from_text] = records["topic"] = records["text_words"] = 0

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each pair, the highest value among its mention's candidates."""
        return np.repeat(np.maximum.reduceat(values, self._starts), self._sizes)

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(np.add.reduceat(values.astype(np.float32), self._starts), self._sizes)

    def usual(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each pair, the mean among its mention's candidates, weighted by how often the name means each."""
        return self.total(values * self._usualness)

    @cached_property
    def _usualness(self) -> Floats:
        weights = self.priors[: Form.SHORT].sum(axis=0) + 0.02 * self.pairs.scores
        return weights / self.total(weights)

    @cached_property
    def in_kb(self) -> NDArray[np.bool_]:
        return (self.records["traits"] & Trait.IN_KB) > 0

    @cached_property
    def likeness_to_usual_entry(self) -> Floats:
        """A link target outside the KB that is just like a KB entry is probably that entry under another title."""
        weights = self._usualness * self.in_kb
        leaders, _ = best_pairs(self.mentions - self.mentions[0], weights, weights >= 0, int(np.ptp(self.mentions)) + 1)
        topics = self.records["topic"].astype(np.float32) + self.records["link_topic"]
        topics = unit_rows(topics)
        return np.einsum("ij,ij->i", topics, topics[leaders[self.mentions - self.mentions[0]]])

    def with_margins(self, columns: Columns) -> Columns:
        """The columns, and how far each falls short of the best rival."""
        return columns | {f"{name} margin": values - self.best(values) for name, values in columns.items()}

    def has(self, vector: Vector) -> NDArray[np.bool_]:
        return self.records["vector_lengths"][:, vector] > 0

    @cached_property
    def form_matches(self) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """The links and kinds with which each `Form` leads to the candidate, a row for each form."""
        strings = self.mentions * len(Form) + np.arange(len(Form))[:, None]
        links, kinds = self.batch.forms.matches.of(strings.ravel(), np.tile(self.rows, len(Form)))
        return links.reshape(len(Form), -1), kinds.reshape(len(Form), -1)

    @cached_property
    def priors(self) -> Floats:
        """P(entity | form), a row for each form."""
        return (self.form_matches[0] / (self.batch.forms.links[self.mentions].T + 0.5)).astype(np.float32)

    @cached_property
    def with_passage(self) -> Floats:
        return self.overlap.products(Side.PASSAGE)

    @cached_property
    def with_window(self) -> Floats:
        return self.overlap.products(Side.WINDOW)

    @cached_property
    def in_passage(self) -> Floats:
        return self.overlap.coverage(Side.PASSAGE)
