"""Some documents and their mentions as parallel arrays. What several parts need is worked out once, on first use."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from operator import itemgetter

import numpy as np

from indexer.arrays import Flags, Floats, Ints
from indexer.records import ENTITY_TYPES
from indexer.store.index import Index
from indexer.text.folding import folded_words, tidy
from indexer.text.name_runs import NameRuns
from indexer.text.sharing import shared
from indexer.text.tokens import Tokens
from linker.core.records import Document, Span
from linker.mentions.chains import Heads, find_heads
from linker.mentions.finding.reading import Reading
from linker.mentions.forms import Forms, usual_words
from linker.mentions.types import mention_types
from linker.names.regions import abbreviated_regions


class Origin(IntEnum):
    """Who chose a span."""

    GIVEN = 0
    FOUND = 1
    """The finder, which takes it for a name."""
    PROPOSED = 2
    """It is a name of the user's own. It is a mention only if it gets linked."""
    GUESSED = 3
    """The same, but it may only be like such a name."""


class Batch:
    """Mention `i` is in document `owners[i]`, and covers its words `first[i]` to `stop[i]` of `tokens`."""

    def __init__(
        self,
        index: Index,
        documents: Sequence[Document],
        reads_wiki_text: bool = True,
        is_explained: bool = False,
        origins: Sequence[Origin] = (),
    ) -> None:
        self.index, self.documents, self.reads_wiki_text = index, documents, reads_wiki_text
        self.is_explained, self.texts = is_explained, [document.text for document in documents]
        placed = [(at, span) for at, document in enumerate(documents) for span in document.spans or ()]
        self.spans = [span for _, span in placed]
        self.owners = np.array([at for at, _ in placed], np.int64)
        self.names = [tidy(self.texts[at][span.start : span.end]) for at, span in placed]
        self.origins: Ints = np.array(origins or [Origin.GIVEN] * len(placed), np.int64)

    def __len__(self) -> int:
        return len(self.spans)

    def with_mentions(self, kept: Flags) -> Batch:
        spans: list[list[Span]] = [[] for _ in self.documents]
        for mention in np.flatnonzero(kept).tolist():
            spans[self.owners[mention]].append(self.spans[mention])
        documents = [replace(one, spans=tuple(own)) for one, own in zip(self.documents, spans, strict=True)]
        batch = Batch(self.index, documents, self.reads_wiki_text, self.is_explained, self.origins[kept].tolist())
        batch.tokens, batch.runs, batch.reading = self.tokens, self.runs, self.reading
        return batch

    @cached_property
    def tokens(self) -> Tokens:
        return shared(Tokens, self.texts)

    @cached_property
    def reading(self) -> Reading:
        return shared(Reading, self.texts, tuple(one.language for one in self.documents))

    @cached_property
    def runs(self) -> NameRuns:
        return NameRuns(self.tokens)

    @cached_property
    def word_spans(self) -> tuple[Ints, Ints]:
        starts, ends = (np.fromiter(map(itemgetter(edge), self.spans), np.int64, len(self)) for edge in (0, 1))
        return self.tokens.covering(self.owners, starts, ends)

    @property
    def first(self) -> Ints:
        return self.word_spans[0]

    @property
    def stop(self) -> Ints:
        return self.word_spans[1]

    @cached_property
    def words(self) -> list[list[str]]:
        """Each name's folded words."""
        names = list(dict.fromkeys(self.names))
        words = dict(zip(names, usual_words(self.index, list(map(folded_words, names))), strict=True))
        return [words[name] for name in self.names]

    @cached_property
    def regions(self) -> dict[int, list[str]]:
        """The names of the regions whose abbreviation begins at a word."""
        return abbreviated_regions(self.tokens)

    @cached_property
    def following_regions(self) -> dict[int, list[str]]:
        """The same for each mention that such an abbreviation follows."""
        return {at: self.regions[stop] for at, stop in enumerate(self.stop.tolist()) if stop in self.regions}

    @cached_property
    def heads(self) -> Heads:
        """The longest mention of each mention's chain."""
        own = Heads.themselves(self.first, self.stop, self.names, self.words)
        return find_heads(own, self.owners, self.index, self.tokens, self.runs, self.regions)

    @cached_property
    def forms(self) -> Forms:
        return Forms(self.index, self.words, self.heads.words)

    @cached_property
    def type_views(self) -> Floats:
        """For each mention, the probability of each type: given all, given its context alone, and for its head."""
        headed = self.heads.relations.nonzero()[0]
        first = np.concatenate([self.first, self.heads.first[headed]])
        guesses = mention_types(self.tokens, first, np.concatenate([self.stop, self.heads.stop[headed]]))
        views = guesses[: len(self)].take([0, 1, 0], axis=1)
        views[headed, 2] = guesses[len(self) :, 0]
        for at, span in enumerate(self.spans):
            if span.type in ENTITY_TYPES:
                views[at, ::2] = (views[at, ::2] + 4 * (np.array(ENTITY_TYPES) == span.type)) / 5
        return views

    @cached_property
    def types(self) -> list[str]:
        """Each mention's given type, or else its likeliest."""
        likeliest = (self.type_views[:, 0] + self.type_views[:, 2]).argmax(axis=1).tolist()
        return [span.type or ENTITY_TYPES[guess] for span, guess in zip(self.spans, likeliest, strict=True)]
