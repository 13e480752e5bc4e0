"""How much each kind of example and KB counts, and which documents are held out."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.store.index import Index
from linker.training.table import Table
from tools.data.sets import index_folder
from tools.train.ranker.conditions import sources, tables

KIND_WEIGHTS = {
    "gum": 3.5,
    "gum excerpts": 1.0,
    "contested": 1.2,
    "page": 0.6,
    "excerpt": 0.6,
    "post": 0.6,
    "dateline": 0.3,
    "sports": 0.6,
}
CONDITION_WEIGHTS = {"full": 1.0, "KB only": 0.5, "no wiki text": 0.3, "small KB": 0.7}
# Real documents are scarce, so more of them are needed to calibrate on.
_HELD_OUT_ONE_IN = {"gum": 3, "gum excerpts": 3}


class Part(NamedTuple):
    condition: str
    kind: str
    training: Table
    held_out: Table


def parts(only_full_index: bool = False) -> Iterator[Part]:
    for condition, kind, examples, table in tables(sources(Index.open(index_folder())), only_full_index):
        lots = np.array([zlib.crc32(example.document.id.encode()) for example in examples for _ in example.truths])
        is_held_out = lots % _HELD_OUT_ONE_IN.get(kind, 8) == 0
        table.mentions["weight"] = KIND_WEIGHTS[kind] * CONDITION_WEIGHTS[condition]
        yield Part(condition, kind, table.take(np.flatnonzero(~is_held_out)), table.take(np.flatnonzero(is_held_out)))
