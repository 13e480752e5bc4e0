"""What the feature functions read: arrays about mentions, and arrays about some of their pairs."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Floats, Ints, count_within, group_sizes, group_starts
from indexer.store.schema import WEIGHT_BITS, Space, Trait, Vector, typed_by_text
from indexer.text.bags import Bags
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.mentions.forms import Form, FormMatches
from linker.ranking.features.overlap import Overlap, Side
from linker.ranking.features.surroundings import Surroundings, lengths_of
from linker.ranking.features.wording import addresses, wording

Columns = dict[str, NDArray[Any]]
WHOLE_NAME = len(Vector)
"""A vector whose one term is the candidate's name."""


def _at(flags: Flags, positions: Ints) -> Flags:
    """False past either end."""
    return np.append(flags, False)[np.minimum(positions, len(flags))]


class MentionView:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.around = around = Surroundings(batch)
        self.exact = batch.index.look_up(Space.EXACT, batch.names)
        self.exact_links = self.exact.totals(len(batch))
        self.passage_word_length = lengths_of(around.passage_words, around.passage_count)[around.passages]
        self.passage_name_length = lengths_of(around.passage_names, around.passage_count)[around.passages]
        self.window_length = lengths_of(around.window_words, len(batch))
        self.name_rarity, self.head_rarity = (
            np.bincount(words.owners, batch.index.weighting.idf(words.terms), len(batch)).astype(np.float32)
            for words in (around.name_words, around.head_words)
        )
        self.topics = around.topics()
        self.addresses = addresses(batch)

    @cached_property
    def circumstances(self) -> Columns:
        """How each mention is written, and how much there is to go on."""
        batch, around = self.batch, self.around
        runs, lengths = batch.runs, batch.stop - batch.first
        continues = runs.name_like & runs.joined & np.roll(runs.name_like, 1)
        caseless = _at(runs.caseless, batch.first)
        return {
            "one word": lengths == 1,
            "words": np.log1p(lengths),
            "common words": count_within(runs.common, batch.first, batch.stop) / np.maximum(lengths, 1),
            "letters": np.log1p([len(key) for key in batch.forms.keys[:: len(Form)]]),
            "lower case": np.array([name.islower() for name in batch.names]) & ~caseless,
            "upper case": np.array([name.isupper() for name in batch.names]) & ~caseless,
            "caseless text": caseless,
            "continues a name": _at(continues, batch.first),
            "name goes on": _at(continues, batch.stop),
            "has affixes": np.array([bool(key) for key in batch.forms.keys[Form.CORE :: len(Form)]]),
            "rarity": np.log1p(self.name_rarity),
            "introduced earlier": around.introductions[0] < batch.first,
            "passage length": np.log1p(around.passage_lengths[around.passages]),
            **wording(batch),
        }


def _forget_text(records: NDArray[np.void]) -> None:
    """Leave out what came from the entry's text: its vectors, which come first, its topic and a guessed type."""
    from_text = slice(Vector.TEXT_NAMES + 1)
    records["vectors_start"] += records["vector_lengths"][:, from_text].sum(axis=1, dtype=np.int64)
    records["types"][typed_by_text(records)] = 64
    records["vector_lengths"][:, from_text] = records["topic"] = records["text_words"] = 0


class PairView:
    def __init__(self, about: MentionView, pairs: Pairs, records: NDArray[np.void], form_matches: FormMatches) -> None:
        self.about, self.batch = about, about.batch
        self.pairs, self.mentions, self.rows = pairs, pairs.mentions, pairs.rows
        self.records, self.form_matches = records, form_matches
        self.starts = group_starts(self.mentions)
        """Where each mention's pairs begin."""
        self._sizes = group_sizes(self.starts, len(pairs))

    @classmethod
    def of(cls, about: MentionView, pairs: Pairs) -> Self:
        records = about.batch.index.records(pairs.rows)
        if not about.batch.reads_wiki_text:
            _forget_text(records)
        return cls(about, pairs, records, about.batch.forms.leading_to(pairs.mentions, pairs.rows))

    def where(self, kept: Ints) -> Self:
        form_matches = FormMatches(self.form_matches.links[:, kept], self.form_matches.kinds[:, kept])
        return type(self)(self.about, self.pairs.where(kept), self.records.take(kept), form_matches)

    @cached_property
    def overlap(self) -> Overlap:
        """Its vectors are the index's, and last `WHOLE_NAME`."""
        packed, lengths = self.batch.index.packed_vectors(self.records)[0], self.records["vector_lengths"]
        whole_names = self.records["name_term"] << WEIGHT_BITS | (1 << WEIGHT_BITS) - 1
        packed = np.insert(packed, lengths.sum(axis=1, dtype=np.int64).cumsum(), whole_names)
        lengths = np.pad(lengths, ((0, 0), (0, 1)), constant_values=1)
        return Overlap(self.about.around.sides(self._some, self.related_names), self.mentions, packed, lengths)

    @property
    def _some(self) -> range:
        return range(self.mentions[0], self.mentions[-1] + 1)

    @cached_property
    def related_names(self) -> Bags:
        return self.about.around.related_names(self._some)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each mention that has candidates to one for each pair."""
        return values.repeat(self._sizes)

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each pair, the highest value among its mention's candidates."""
        return self.spread(np.maximum.reduceat(values, self.starts))

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        return self.spread(np.add.reduceat(values.astype(np.float32, copy=False), self.starts))

    def usual(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each pair, the mean among its mention's candidates, weighted by how often the name means each."""
        return self.total(values * self.usualness)

    @cached_property
    def usualness(self) -> Floats:
        weights = self.priors[: Form.SHORT].sum(axis=0) + 0.02 * self.pairs.scores
        return weights / self.total(weights)

    @cached_property
    def in_kb(self) -> NDArray[np.bool_]:
        return (self.records["traits"] & Trait.IN_KB) > 0

    def with_margins(self, columns: Columns) -> Columns:
        """The columns, and how far each falls short of the best rival."""
        return columns | {f"{name} margin": values - self.best(values) for name, values in columns.items()}

    def has(self, vector: Vector) -> NDArray[np.bool_]:
        return self.records["vector_lengths"][:, vector] > 0

    @cached_property
    def exact_matches(self) -> tuple[Ints, NDArray[np.uint8]]:
        """The links and kinds with which the name, letter for letter, leads to the candidate."""
        return self.about.exact.of(self.mentions, self.rows)

    @cached_property
    def priors(self) -> Floats:
        """P(entity | form), a row for each form."""
        return (self.form_matches.links / (self.batch.forms.links[self.mentions].T + 0.5)).astype(np.float32)

    @cached_property
    def with_passage(self) -> Floats:
        return self.overlap.products(Side.PASSAGE)

    @cached_property
    def with_window(self) -> Floats:
        return self.overlap.products(Side.WINDOW)

    @cached_property
    def in_passage(self) -> Floats:
        return self.overlap.coverage(Side.PASSAGE)
