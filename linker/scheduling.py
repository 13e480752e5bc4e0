"""Cutting a stream of documents into batches, and having them decided here or by workers, in input order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from indexer.index import Index
from indexer.parallel import Workers, open_workers, usable_cores
from linker.pipeline import Decided, Pipeline
from linker.records import Document
from linker.settings import Settings

BATCH_CHARACTERS = 150_000
BATCH_MENTIONS = 600
_CHARACTERS_PER_DOCUMENT = 150
# A worker takes about as long to start as this many batches take here.
_BATCHES_BEFORE_WORKERS = 20
_MOST_WORKERS = 8
_QUEUED_PER_WORKER = 2


def batches(documents: Iterable[Document | None]) -> Iterator[list[Document] | None]:
    """Batches depend on the input alone, never on the workers. A pause, `None`, ends a batch and is passed on."""
    batch: list[Document] = []
    characters = mentions = 0
    for document in documents:
        if document is not None:
            batch.append(document)
            characters += len(document.text) + _CHARACTERS_PER_DOCUMENT
            mentions += len(document.spans or ())
        if batch and (document is None or characters >= BATCH_CHARACTERS or mentions >= BATCH_MENTIONS):
            yield batch
            batch, characters, mentions = [], 0, 0
        if document is None:
            yield None
    if batch:
        yield batch


@lru_cache(maxsize=1)
def _worker_pipeline(folder: Path, generation: str, settings: Settings) -> Pipeline | None:
    index = Index.open(folder)
    return Pipeline(index, settings) if index.manifest.generation == generation else None


def _decide_in_worker(
    folder: Path, generation: str, settings: Settings, documents: list[Document], explain: bool
) -> list[Decided] | None:
    """Nothing if the index has changed since the job opened it, as one job must not mix generations."""
    pipeline = _worker_pipeline(folder, generation, settings)
    return pipeline.decide(documents, explain) if pipeline else None


class Scheduler:
    """One job. This process decides a batch itself whenever the workers have enough to do."""

    def __init__(self, pipeline: Pipeline, workers: int | None, cluster: str | None, explain: bool) -> None:
        self._pipeline, self._explain, self._cluster = pipeline, explain, cluster
        self._processes = workers or min(usable_cores(), _MOST_WORKERS)
        self._first_shared_batch = 0 if cluster else 1 if workers else _BATCHES_BEFORE_WORKERS
        self._waiting: deque[tuple[list[Document], Future[list[Decided] | None]]] = deque()

    def decide(self, documents: Iterable[Document | None]) -> Iterator[list[Decided]]:
        with ExitStack() as resources:
            workers, full_batches = Workers(), 0
            for batch in batches(documents):
                if batch is None:
                    yield from self._finished(leave=0)
                    continue
                if full_batches == self._first_shared_batch and (self._cluster or self._processes > 1):
                    workers = resources.enter_context(open_workers(self._processes - 1, self._cluster))
                full_batches += 1
                self._start(batch, workers)
                # Room for this process to work on while the workers start.
                yield from self._finished(leave=_BATCHES_BEFORE_WORKERS + _QUEUED_PER_WORKER * workers.count)
            yield from self._finished(leave=0)

    def _start(self, batch: list[Document], workers: Workers) -> None:
        pipeline = self._pipeline
        under_way = sum(not future.done() for _, future in self._waiting)
        if self._cluster or under_way < _QUEUED_PER_WORKER * workers.count:
            place = pipeline.index.folder.absolute(), pipeline.index.manifest.generation, pipeline.settings
            future = workers.submit(_decide_in_worker, *place, batch, self._explain)
        else:
            future = Workers().submit(pipeline.decide, batch, self._explain)
        self._waiting.append((batch, future))

    def _finished(self, leave: int) -> Iterator[list[Decided]]:
        while len(self._waiting) > leave or (self._waiting and self._waiting[0][1].done()):
            batch, future = self._waiting.popleft()
            yield future.result() or self._pipeline.decide(batch, self._explain)
