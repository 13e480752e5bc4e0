"""Sparing a burst of work Python's garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
