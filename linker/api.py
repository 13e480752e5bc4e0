"""The Python API, which the commands, the REPL, the server and the spaCy component all call."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from indexer.errors import KblinkError
from indexer.index import Index
from indexer.lucene.jvm import refuse_after_fork
from indexer.store.entity import Entity
from linker.decision import Decision
from linker.formats.tac_job import TacJob
from linker.nil.strategy import Cluster, NilStrategy
from linker.pipeline import Decided, Pipeline
from linker.records import MAX_DOCUMENT_CHARACTERS, Document, Hit, LinkedDocument, Mention, Span
from linker.scheduling import Scheduler
from linker.search import finding
from linker.search.entries import entity_with_id
from linker.settings import Settings


class Linker:
    """Links names to the entries of one index. It is safe to share between threads."""

    def __init__(
        self,
        index: Index,
        settings: Settings,
        memory: Path | None = None,
        workers: int | None = None,
        cluster: str | None = None,
    ) -> None:
        self._pipeline = Pipeline(index, settings)
        self._workers, self._cluster = workers, cluster
        self._clustering = threading.Lock()
        self._memory = None
        if memory:
            from linker.memory.strategy import open_memory

            self._memory = open_memory(memory, self._pipeline)

    @classmethod
    def open(
        cls,
        index: str | Path = "indexes/default",
        *,
        memory: str | Path | None = None,
        workers: int | None = None,
        cluster: str | None = None,
        model: str | Path | None = None,
        **settings: Any,
    ) -> Self:
        """Open an index. The other keywords are the fields of `Settings`."""
        chosen = Settings(model=Path(model).absolute() if model else None, **settings)
        return cls(Index.open(index), chosen, Path(memory) if memory else None, workers, cluster)

    @property
    def index(self) -> Index:
        return self._pipeline.index

    @property
    def has_memory(self) -> bool:
        return self._memory is not None

    def refresh(self) -> bool:
        """Switch to the index's latest update or build, and tell whether there was one. Running calls keep the old."""
        if self.index.is_current():
            return False
        self._pipeline = Pipeline(Index.open(self.index.folder), self._pipeline.settings)
        return True

    def link(
        self, text: str, spans: Iterable[Sequence[Any]] | None = None, *, language: str = "", explain: bool = False
    ) -> LinkedDocument:
        """Link the given spans, each `(start, end)` or `(start, end, type)`, or else every name in the text."""
        given = None if spans is None else tuple(Span(*span) for span in spans)
        (linked,) = self.link_many([Document(text, spans=given, language=language)], explain)
        return linked

    def link_many(self, documents: Iterable[Document | str | None], explain: bool = False) -> Iterator[LinkedDocument]:
        """Link documents lazily and in order. NILs are clustered across the call, or across all time with a memory.

        Documents are read a batch ahead. `None` among them means that the input pauses, and has all answered now.
        """
        refuse_after_fork()
        if isinstance(documents, str):
            raise KblinkError("link_many takes many documents, and was given one string. Use link.")
        pipeline = self._pipeline
        clusters = self._memory or pipeline.new_nil_strategy()
        scheduler = Scheduler(pipeline, self._workers, self._cluster, explain)
        for batch in scheduler.decide(map(_checked, documents)):
            with self._clustering:
                linked = [_linked(decided, clusters) for decided in batch]
                clusters.commit()
            yield from linked

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """Find entries by id, name or words, and by fields such as `type:PER facts:geneva`. Exact names come first."""
        return finding.search(self.index, query, limit)

    def complete(self, prefix: str, limit: int = 10) -> list[Hit]:
        """The best-known entries with a name that begins so."""
        return finding.complete(self.index, prefix, limit)

    def entity(self, id: str) -> Entity | None:
        """The entry with this id, and the strings that link to it, the commonest first."""
        return entity_with_id(self.index, id)

    def close(self) -> None:
        if self._memory:
            self._memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def link_queries(linker: Linker, job: TacJob, explain: bool = False) -> list[Mention]:
    """The answer to each query of a TAC job, in query order."""
    linked = list(linker.link_many(job.documents, explain))
    return [linked[document].mentions[span] for document, span in job.places]


def _checked(document: Document | str | None) -> Document | None:
    if document is None:
        return None
    if isinstance(document, str):
        document = Document(document)
    if not isinstance(document, Document):
        raise KblinkError(f"{document!r:.60} is no document. Give a string or a Document.")
    name, size = f"document {document.id!r}" if document.id else "the document", len(document.text)
    if size > MAX_DOCUMENT_CHARACTERS:
        raise KblinkError(f"{name} has {size:,} characters, and the limit is {MAX_DOCUMENT_CHARACTERS:,}. Split it.")
    if document.spans is None:
        return document
    spans = tuple(span if isinstance(span, Span) else Span(*span) for span in document.spans)
    for start, end, _ in spans:
        if not 0 <= start < end <= size:
            raise KblinkError(f"{name} has {size:,} characters, so {start} to {end} is no span. Ends are exclusive.")
    return replace(document, spans=spans)


def _linked(decided: Decided, clusters: NilStrategy) -> LinkedDocument:
    document, decisions = decided
    assigned = zip(decisions, clusters.assign(document, decisions), strict=True)
    mentions = tuple(_mention(document.text, decision, cluster) for decision, cluster in assigned)
    return LinkedDocument(document.id, document.text, mentions, document.language)


def _mention(text: str, decision: Decision, cluster: Cluster | None) -> Mention:
    start, end, span_type = decision.span
    place, label = (start, end, text[start:end], span_type), decision.label
    if cluster:
        confidence = decision.confidence if cluster.confidence is None else cluster.confidence
        return Mention(*place, cluster.id, True, cluster.label, confidence, explanation=decision.explanation)
    assert label
    return Mention(
        *place, label.id, False, label.title, decision.confidence, label.qid, label.url, decision.explanation
    )
