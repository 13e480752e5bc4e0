"""kblink's Python API. Importing it starts no JVM."""

from indexer.errors import KblinkError
from indexer.records import Entry, Fact
from indexer.store.entity import Entity
from linker.api import Linker
from linker.building import build_index, update_index
from linker.records import PAUSE, Candidate, Document, Explanation, Hit, LinkedDocument, Mention, Span, to_frame

__all__ = [
    "PAUSE",
    "Candidate",
    "Document",
    "Entity",
    "Entry",
    "Explanation",
    "Fact",
    "Hit",
    "KblinkError",
    "LinkedDocument",
    "Linker",
    "Mention",
    "Span",
    "build_index",
    "to_frame",
    "update_index",
]
