"""The candidates of a batch's mentions, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from indexer.arrays import Flags, Floats, Ints, ranks, stable_order


@dataclass(frozen=True, slots=True)
class Pairs:
    """Mention `mentions[i]` could mean the entity `rows[i]`. In mention order, and each one's best first."""

    mentions: Ints
    rows: Ints
    scores: Floats
    """What the source thinks of each, from 0 to 1."""

    @classmethod
    def from_hits(cls, hits: Sequence[Sequence[int]]) -> Self:
        """From each mention's search results."""
        counts = np.fromiter(map(len, hits), np.int64, len(hits))
        return cls.ranked(np.arange(len(hits)).repeat(counts), np.fromiter(chain.from_iterable(hits), np.int64))

    @classmethod
    def ranked(cls, mentions: Ints, rows: Ints) -> Self:
        """Scored by reciprocal rank."""
        return cls(mentions, rows, (1 / (ranks(mentions) + 1)).astype(np.float32))

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        """In mention order, and for each mention in the order of the parts."""
        every = cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))
        return every.where(stable_order(every.mentions))

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, kept: Flags | Ints | slice) -> Self:
        return type(self)(self.mentions[kept], self.rows[kept], self.scores[kept])

    def distinct(self) -> Self:
        """The first of each repeated pair, in order of mention and then of row."""
        return self.where(np.unique(self.mentions << 32 | self.rows, return_index=True)[1])

    def bounds(self, count: int) -> Ints:
        """Where each of `count` mentions' pairs begin, and last where they all end."""
        return np.searchsorted(self.mentions, np.arange(count + 1))


def no_candidates(batch: object) -> Pairs:
    return Pairs.from_hits([])
