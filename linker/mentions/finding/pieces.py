"""Giving a finder a bounded amount of text at a time, so that a book needs no more memory than an article."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from linker.core.batches import BATCH_BYTES
from linker.core.records import Document, Span

_PIECE_CHARACTERS = 50_000
# A usual batch is one group, so that the later steps can share its reading.
_GROUP_CHARACTERS = BATCH_BYTES

Finder = Callable[[Sequence[str], Sequence[str]], list[tuple[Span, ...]]]
"""From texts and their languages to the spans of each."""


def find_in_pieces(find: Finder, documents: Sequence[Document]) -> list[tuple[Span, ...]]:
    spans: list[list[Span]] = [[] for _ in documents]
    for group in _groups(documents):
        texts = [documents[at].text[start:end] for at, start, end in group]
        for (at, offset, _), found in zip(
            group, find(texts, [documents[at].language for at, *_ in group]), strict=True
        ):
            spans[at] += (Span(start + offset, end + offset, kind) for start, end, kind in found) if offset else found
    return [tuple(own) for own in spans]


def _groups(documents: Sequence[Document]) -> Iterator[list[tuple[int, int, int]]]:
    """Each piece is its document's number, its start and its end."""
    group, characters = [], 0
    for at, document in enumerate(documents):
        for start, end in pairwise(_cuts(document.text)):
            group.append((at, start, end))
            characters += end - start
            if characters >= _GROUP_CHARACTERS:
                yield group
                group, characters = [], 0
    if group:
        yield group


def _cuts(text: str) -> list[int]:
    """A long text is cut after a paragraph, or failing that a sentence, a line or a word."""
    cuts = [0]
    while len(text) - cuts[-1] > _PIECE_CHARACTERS:
        low, high = cuts[-1] + _PIECE_CHARACTERS // 2, cuts[-1] + _PIECE_CHARACTERS
        ends = (text.rfind(mark, low, high) + 1 for mark in ("\n\n", ". ", "\n", " "))
        cuts.append(next(filter(None, ends), high))
    return [*cuts, len(text)]
