"""Finding the names in documents that bring no spans."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.index import Index
from indexer.text.name_runs import NameRuns
from indexer.text.tokens import Tokens
from linker.records import Document, Span
from linker.settings import Settings


def with_mentions(documents: Sequence[Document], index: Index, settings: Settings) -> list[Document]:
    """The documents, each with its own spans or else with those that were found, in text order."""
    return [one if one.spans is not None else replace(one, spans=_runs(one.text)) for one in documents]


def _runs(text: str) -> tuple[Span, ...]:
    tokens = Tokens([text])
    first, stop = NameRuns(tokens).plain
    return tuple(map(Span, (tokens.starts[first] - 1).tolist(), (tokens.ends[stop - 1] - 1).tolist()))
