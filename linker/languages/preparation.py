"""Getting documents ready for the pipeline: their language, their names, and a form to compare with the KB."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from indexer.index import Index
from linker.mentions.finder import with_mentions
from linker.records import Document
from linker.settings import Settings


class Prepared(NamedTuple):
    document: Document
    """The user's text, with its language and spans filled in."""
    readable: Document
    """The same in the KB's language as far as that is known, with one span for each of the document's."""


def prepare(documents: Sequence[Document], index: Index, settings: Settings) -> list[Prepared]:
    documents = [replace(one, language=one.language or settings.language or "en") for one in documents]
    return [Prepared(document, document) for document in with_mentions(documents, index, settings)]
