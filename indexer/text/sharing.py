"""Several steps read the same texts in the same way, so within one job that is done only once."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from operator import call
from typing import Any

# Few are kept, since each is many times the size of its texts.
_MOST_KEPT = 6
_calling: ContextVar[Callable[..., Any]] = ContextVar("calling", default=call)


@contextmanager
def sharing() -> Iterator[None]:
    """One job. What it has made is dropped at its end."""
    token = _calling.set(lru_cache(_MOST_KEPT)(call))
    try:
        yield
    finally:
        _calling.reset(token)


def shared[Made](make: Callable[..., Made], texts: Sequence[str], *more: Hashable) -> Made:
    """`make(texts, *more)`, which may be the object that an earlier step of the job got. Nobody may change it."""
    return _calling.get()(make, tuple(texts), *more)
