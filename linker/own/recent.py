"""Documents repeat their terms, so what a search has found for a text is kept for the next batches."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from indexer.arrays import Flags, Ints, stable_order

type Found = tuple[Ints, Ints]
"""Pairs of a text's number and a name's."""

MOST_TEXTS = 20_000


class RecentSearches:
    """Those of one kind. Threads may share it."""

    def __init__(self) -> None:
        self._names: dict[str, bytes] = {}

    def found(self, texts: Sequence[str], is_asked: Flags, search: Callable[[Flags], Found]) -> Found:
        """What `search` finds for the flagged texts. It is asked only about new ones."""
        if len(self._names) > MOST_TEXTS:
            self._names = {}
        known, asked = self._names, np.flatnonzero(is_asked)
        if new := [at for at in asked.tolist() if texts[at] not in known]:
            askers, names = search(np.bincount(new, minlength=len(texts)) > 0)
            order = stable_order(askers)
            ends, names = askers[order].searchsorted(new, "right").tolist(), names[order]
            for at, (start, stop) in zip(new, pairwise([0, *ends]), strict=True):
                known[texts[at]] = names[start:stop].tobytes()
        packed = [known[texts[at]] for at in asked.tolist()]
        names = np.frombuffer(b"".join(packed), np.int64)
        return asked.repeat([len(own) // names.itemsize for own in packed]), names
