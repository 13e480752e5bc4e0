"""Sparing a burst of work Python's garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_garbage_seldom() -> None:
    """For a process of our own: its work makes many objects and few cycles, and collections slow as the heap grows."""
    gc.set_threshold(100_000)


@contextmanager
def collecting_afterwards() -> Iterator[None]:
    """A batch makes many short-lived objects and next to no cycles, and would set off walks over the whole heap.

    Only a thread that found the collector running starts it again, so a program's own choice stands.
    """
    was_running = gc.isenabled()
    if was_running:
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
