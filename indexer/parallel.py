"""Running the same tasks in this process, in local worker processes, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from indexer.errors import KblinkError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker has one core, so threads inside it would only fight.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_IDLE_SECONDS = 30


class _InProcess(Executor):
    def submit(self, function: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(function(*arguments, **keywords))
        return future


class Workers:
    def __init__(self, executor: Executor | None = None, count: int = 0) -> None:
        self.executor = executor or _InProcess()
        self.count = count

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in input order. Few tasks are under way at once, so memory stays flat."""
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(self.executor.submit(function, item))
            if len(waiting) > 2 * self.count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_workers(count: int, cluster: str | None = None) -> Iterator[Workers]:
    """With no processes and no cluster, tasks run in this process."""
    if cluster:
        with _dask_client(cluster) as client:
            yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))
    elif count == 0:
        yield Workers()
    else:
        # Unlike multiprocessing's spawn, loky does not run the caller's script again in each worker.
        from loky import ProcessPoolExecutor

        executor = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, env=_ONE_THREAD)
        try:
            yield Workers(executor, count)
        finally:
            executor.shutdown(kill_workers=True)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise KblinkError("--cluster needs Dask. Install kblink with its `cluster` extra.") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KblinkError(f"no Dask scheduler answers at {address}. Check the address.") from error
