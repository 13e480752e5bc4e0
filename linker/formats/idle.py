"""Noticing that a pipe or terminal has nothing more to say for now."""

import queue
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress

_IDLE_SECONDS = 0.02
_READ_AHEAD = 32


def with_idle_marks[Item](items: Iterable[Item]) -> Iterator[Item | None]:
    """The items, with a `None` wherever the next one keeps us waiting.

    A thread reads, because a pipe with bytes waiting may still lack the end of its document.
    """
    waiting: queue.Queue[Item] = queue.Queue(_READ_AHEAD)
    faults: list[BaseException] = []

    def read() -> None:
        try:
            for item in items:
                waiting.put(item)
        except BaseException as error:
            faults.append(error)
        waiting.shutdown()

    threading.Thread(target=read, daemon=True).start()
    with suppress(queue.ShutDown):
        while True:
            yield waiting.get()
            with suppress(queue.Empty):
                while True:
                    yield waiting.get(timeout=_IDLE_SECONDS)
            yield None
    if faults:
        raise faults[0]
