"""Proposed words that have the letters of an entry's name by chance. The ranker takes a match of letters on trust."""

import numpy as np

from indexer.arrays import Flags, Ints
from indexer.records import ENTITY_TYPES, PERSON
from indexer.roster.roster import Roster
from linker.batch import Batch, Origin
from linker.mentions.finding.entry_names import is_familiar, is_marked, judged_names
from linker.mentions.finding.knowledge import breadth_of
from linker.mentions.types import mention_types
from linker.own.vocabulary import holds_common_nouns

_SURELY_A_PERSON = 0.9


def look_alikes(batch: Batch, roster: Roster, rows: Ints) -> Flags:
    """`rows` has each mention's likeliest entry, or a negative number."""
    flags = np.zeros(len(batch), bool)
    lone = np.flatnonzero((batch.origins >= Origin.PROPOSED) & (batch.stop - batch.first == 1) & (rows >= 0))
    if len(lone):
        lone = lone[is_familiar(batch.reading, batch.first[lone], batch.stop[lone])]
    if len(lone):
        words = batch.first[lone]
        flags[lone] = _is_ordinary(batch, roster, words, rows[lone]) | _is_first_name(batch, words)
    return flags


def _is_ordinary(batch: Batch, roster: Roster, words: Ints, rows: Ints) -> Flags:
    """`I will` never names `Will`. `an apple` names `Apple` in a list of foods, but not in a mixed one."""
    reading = batch.reading
    is_plain = ~is_marked(reading, words)
    if holds_common_nouns(roster) == 1 and not breadth_of(batch.index).is_encyclopaedia:
        return is_plain & reading.function[words]
    return is_plain & ~judged_names(batch.index, reading, words, words + 1, rows).is_meant


def _is_first_name(batch: Batch, words: Ints) -> Flags:
    """As in `Paris Hilton`."""
    longer = (batch.origins == Origin.FOUND) & (batch.stop - batch.first > 1) & np.isin(batch.first, words)
    if not longer.any():
        return np.zeros(len(words), bool)
    first, stop = batch.first[longer], batch.stop[longer]
    is_person = mention_types(batch.tokens, first, stop)[:, 0, ENTITY_TYPES.index(PERSON)] > _SURELY_A_PERSON
    return np.isin(words, first[is_person])
