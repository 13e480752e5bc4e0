"""Finding the names in documents that bring no spans."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from indexer.store.index import Index
from indexer.text.hashing import HashSet
from indexer.text.sharing import shared
from linker.core.records import Document, Span
from linker.core.settings import Settings
from linker.languages.registry import language_of
from linker.mentions.finding.choice import Name, choose, likely_names, log_odds, shipped_model
from linker.mentions.finding.entry_names import listed_names
from linker.mentions.finding.knowledge import breadth_of
from linker.mentions.finding.pieces import find_in_pieces
from linker.mentions.finding.proposals import Proposals
from linker.mentions.finding.reading import Reading
from linker.mentions.spacy_finder import spacy_spans

_ABBREVIATED_ENDINGS = HashSet.of_words("inc corp co cos ltd bros jr sr")


def with_mentions(documents: Sequence[Document], index: Index, settings: Settings) -> list[Document]:
    """The documents, each with its own spans or else with those that were found, in text order."""

    def find(texts: Sequence[str], languages: Sequence[str]) -> list[tuple[Span, ...]]:
        return spacy_spans(texts, settings.ner) if settings.ner else find_names(texts, languages, index)

    found = iter(find_in_pieces(find, [document for document in documents if document.spans is None]))
    return [one if one.spans is not None else replace(one, spans=next(found)) for one in documents]


def find_names(texts: Sequence[str], languages: Sequence[str], index: Index) -> list[tuple[Span, ...]]:
    reading, breadth = shared(Reading, texts, tuple(languages)), breadth_of(index)
    if not len(reading.tokens):
        return [() for _ in texts]
    proposals = Proposals(index, breadth, reading)
    # With no finder for a text's language, only what the index knows by that very name may be one.
    is_allowed = np.array([language_of(code).has_finder for code in languages])[reading.tokens.owners[proposals.first]]
    is_allowed[proposals.known] |= proposals.spellings.is_name
    likely = likely_names(reading, proposals, np.where(is_allowed, log_odds(shipped_model(), proposals), -np.inf))
    return as_spans(reading, choose(reading, likely, listed_names(index, breadth, reading, proposals)))


def as_spans(reading: Reading, names: list[Name]) -> list[tuple[Span, ...]]:
    """Each text's names in its own offsets, with the signs that close `U.S.`, `Inc.` and `C#`."""
    tokens = reading.tokens
    first, stop, starts, ends = np.array(names, np.int64).reshape(-1, 4).T
    last = stop - 1
    is_initial = (tokens.lengths[last] == 1) & (reading.codes[tokens.starts[last] - 1] == ord("."))
    is_abbreviated = (last > first) & (is_initial | _ABBREVIATED_ENDINGS.has(tokens.words[last]))
    ends = ends + (is_abbreviated & (reading.codes[ends] == ord(".")))
    is_letter, sign, next_sign = ends - starts == 1, reading.codes[ends], reading.codes.take(ends + 1, mode="clip")
    ends += is_letter * ((sign == ord("#")) + 2 * ((sign == ord("+")) & (next_sign == ord("+"))))
    offsets = tokens.text_starts[tokens.owners[first]]
    spans = list(map(Span, (starts - offsets).tolist(), (ends - offsets).tolist()))
    bounds = np.searchsorted(first, tokens.bounds).tolist()
    return [tuple(spans[low:high]) for low, high in pairwise(bounds)]
