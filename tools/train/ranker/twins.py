"""Mending the labels of links that go to an entry's other title, through a redirect that the index lacks.

Such a link to `Mussolini` counts as a link target outside the KB, and would teach that the name is NIL.
"""

from dataclasses import replace

import numpy as np

from indexer.arrays import Floats, first_highest, group_starts
from linker.training.table import Table

_NAMINGS = ("is title", "is name", "is alias", "is core", "core is name")
# Of the name's other links, the entry has this share, or the smaller one if it also bears the name.
_LEAST_SHARE, _LEAST_SHARE_IF_NAMED = 0.5, 0.2
_LEAST_TOPIC_COSINE = 0.5


def with_twins_merged(table: Table) -> Table:
    """A truth outside the KB whose title is just the name moves to the entry that the name and the topic point to."""

    def column(feature: str) -> Floats:
        return table.values[:, table.features.index(feature)].astype(np.float32)

    owners, share = table.owners, column("link prior/prior without that title")
    is_doubtful = table.is_truth & ~table.in_kb & (column("name match/is title") > 0)
    is_doubtful &= column("topic/like the usual KB entry") > _LEAST_TOPIC_COSINE
    is_named = np.any([column(f"name match/{naming}") > 0 for naming in _NAMINGS], axis=0)
    could_be_twin = table.in_kb & np.isin(owners, owners[is_doubtful])
    could_be_twin &= share > np.where(is_named, _LEAST_SHARE_IF_NAMED, _LEAST_SHARE)
    twins = np.flatnonzero(could_be_twin)
    twins = twins[first_highest(share[twins], group_starts(owners[twins]))]

    is_truth, mentions = table.is_truth & ~np.isin(owners, owners[twins]), table.mentions.copy()
    is_truth[twins], mentions["nil"][owners[twins]] = True, False
    return replace(table, is_truth=is_truth, mentions=mentions)
