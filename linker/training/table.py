"""Examples as the numbers that a network is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Ints, ranges
from indexer.store.index import Index
from linker.batch import Batch
from linker.candidates.fielded import fielded_candidates
from linker.core.batches import batches
from linker.core.examples import Example, all_truths
from linker.core.settings import Settings
from linker.mentions.preparation import prepare
from linker.ranking.features.extraction import extract

MENTION = np.dtype([("candidates", "i8"), ("weight", "f4"), ("nil", "?"), ("has_row", "?")])


@dataclass(frozen=True)
class Table:
    """A row of `values` for each candidate, in the order of `mentions`, which are laid out as `MENTION`."""

    features: tuple[str, ...]
    values: NDArray[np.floating]
    is_truth: Flags
    in_kb: Flags
    mentions: np.ndarray

    @classmethod
    def of(cls, index: Index, examples: Sequence[Example], reads_wiki_text: bool = True) -> Self:
        truths = all_truths(examples)
        mentions = np.array([(0, truth.weight, truth.nil, truth.row is not None) for truth in truths], MENTION)
        rows = np.array([-1 if truth.row is None else truth.row for truth in truths])
        features: tuple[str, ...] = ()
        values, is_truth, inside, done = [], [], [], 0
        for documents in filter(None, batches(example.document for example in examples)):
            batch = Batch(index, [one.readable for one in prepare(documents, index, Settings())], reads_wiki_text)
            pairs = fielded_candidates(batch)
            for part in extract(batch, pairs):
                features = part.names
                values.append(np.ascontiguousarray(part.values, np.float16))
            is_truth.append(pairs.rows == rows[done + pairs.mentions])
            inside.append(batch.index.in_kb(pairs.rows))
            mentions["candidates"][done : done + len(batch)] = np.diff(pairs.bounds(len(batch)))
            done += len(batch)
        every = np.concatenate(values) if values else np.zeros((0, 0), np.float16)
        return cls(features, every, np.concatenate(is_truth), np.concatenate(inside), mentions)

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        tables = [table for table in tables if table.features]
        arrays = ("values", "is_truth", "in_kb", "mentions")
        return cls(tables[0].features, *(np.concatenate([getattr(table, name) for table in tables]) for name in arrays))

    @property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.mentions)), self.mentions["candidates"])

    @property
    def has_truth(self) -> Flags:
        """Which mentions have their truth among their candidates."""
        return np.bincount(self.owners, self.is_truth, len(self.mentions)) > 0

    @cached_property
    def _starts(self) -> Ints:
        return self.mentions["candidates"].cumsum() - self.mentions["candidates"]

    def with_candidates(self, kept: Flags) -> Self:
        mentions = self.mentions.copy()
        mentions["candidates"] = np.bincount(self.owners[kept], minlength=len(mentions))
        return type(self)(self.features, self.values[kept], self.is_truth[kept], self.in_kb[kept], mentions)

    def take(self, mentions: Ints) -> Self:
        pairs, _ = ranges(self._starts[mentions], self.mentions["candidates"][mentions])
        values = self.values.take(pairs, axis=0)
        return type(self)(self.features, values, self.is_truth[pairs], self.in_kb[pairs], self.mentions[mentions])
