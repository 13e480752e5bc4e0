"""The EXCT and LNRM dictionaries, and their cascade (Stanford-UBC §2.1)."""

from collections.abc import Sequence

import numpy as np

from indexer.index import Index
from indexer.store.name_table import Matches
from indexer.store.schema import GIVEN_KINDS, Kind, Space
from indexer.text.folding import name_key
from linker.batch import Batch
from linker.candidates.pairs import Pairs

# A title or a redirect counts as one link, and a disambiguation page's entry as less than any link.
_NAME_LINKS = 1.0
_SENSE_LINKS = 0.1


def exct(index: Index, names: Sequence[str]) -> Pairs:
    """P(entity | string), for the string exactly as it is written."""
    return _scored(index.look_up(Space.EXACT, names), len(names))


def lnrm(index: Index, names: Sequence[str]) -> Pairs:
    """The same, pooled over all strings with the string's normal form."""
    return _scored(index.look_up(Space.KEY, [name_key(name) for name in names]), len(names))


def exct_then_lnrm(index: Index, names: Sequence[str]) -> Pairs:
    exact, normal = exct(index, names), lnrm(index, names)
    normal = normal.where(~np.isin(normal.mentions, exact.mentions))
    both = Pairs(*(np.concatenate([getattr(exact, name), getattr(normal, name)]) for name in Pairs.__slots__))
    return both.where(both.mentions.argsort(kind="stable"))


def cascade(batch: Batch) -> Pairs:
    return exct_then_lnrm(batch.index, batch.names)


def _scored(matches: Matches, count: int) -> Pairs:
    is_name = (matches.kinds & (GIVEN_KINDS & ~Kind.SENSE)) > 0
    votes = matches.links + np.where(is_name, _NAME_LINKS, _SENSE_LINKS * ((matches.kinds & Kind.SENSE) > 0))
    # A whole title beats a title with a disambiguation context.
    order = np.lexsort((matches.rows, (matches.kinds & Kind.TITLE) == 0, -votes, matches.owners))
    order = order[votes[order] > 0]
    totals = np.bincount(matches.owners, votes, count)
    owners = matches.owners[order]
    return Pairs(owners, matches.rows[order], (votes[order] / totals[owners]).astype(np.float32))
