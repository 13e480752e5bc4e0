"""How each mention is written and what stands beside it, which tells a name from an ordinary word."""

import numpy as np

from indexer.arrays import Flags, Floats, count_within, ranges
from indexer.records import ENTITY_TYPES
from indexer.text.tokens import DIGIT
from linker.batch import Batch, Origin
from linker.mentions.chains import Heads, Relation
from linker.mentions.finding.habits import FULL, Habit
from linker.mentions.finding.reading import Reading
from linker.own.columns import Columns, highest, ratio, total
from linker.own.vocabulary import Vocabulary

_RARE_SHARE = 1e-4


def setting_columns(batch: Batch, vocabulary: Vocabulary, heads: Heads, type_views: Floats, is_row: Flags) -> Columns:
    """A row for each mention. The case of a cell is a habit of its table, and so is left out."""
    tokens, reading = batch.tokens, batch.reading
    first, last = batch.first.clip(max=len(tokens) - 1), (batch.stop - 1).clip(min=0)
    count, sizes = len(batch), np.maximum(batch.stop - batch.first, 1)
    before, after = (first - 1).clip(min=0), (last + 1).clip(max=len(tokens) - 1)
    is_seam = _seams(batch, reading)
    has_before = (first > 0) & reading.joined[first] & ~is_seam[first]
    has_after = (after > last) & reading.joined[after] & ~is_seam[after]
    words, owners = ranges(batch.first, batch.stop - batch.first)
    habits = reading.habits.astype(np.float32) / FULL

    def share(flags: Flags) -> np.ndarray:
        return count_within(flags, batch.first, batch.stop) / sizes

    groups = reading.word_groups
    in_lower_case = np.bincount(groups, ~reading.has_capital & ~reading.caseless)[groups] > ~reading.has_capital
    in_prose = {
        "capitals": share(reading.has_capital),
        "begins with a capital": reading.has_capital[first],
        "telling capital": share(reading.telling_capital) > 0,
        "all capitals": share(reading.is_acronym | reading.has_capital & (tokens.lengths == 1)) == 1,
        "case tells little": reading.caseless[first],
        "in lower case elsewhere": share(in_lower_case),
        "after a capital": has_before & reading.telling_capital[before],
        "after a title": has_before * habits[before, Habit.PERSONAL_TITLE] * reading.has_capital[before],
        "after a function word": has_before & reading.function[before],
        "after a colon or dollar": reading.marks["colon"][first] | reading.marks["currency"][first],
        "in brackets": reading.marks["bracket"][first] | reading.marks["bracket"][after] & (after > last),
        "after a comma": reading.marks["comma"][first],
        "joined before": has_before & reading.tight[first],
        "before a capital": has_after & reading.telling_capital[after],
        "before a company ending": has_after * habits[after, Habit.NAME_ENDING],
        "before a number": has_after & (tokens.shapes[after] & DIGIT > 0),
        "before a content word": has_after & ~reading.function[after],
        "joined after": has_after & reading.tight[after] & ~reading.marks["apostrophe"][after],
        "defined or short for a name": heads.relations == Relation.ACRONYM,
        "ends a longer name": heads.relations == Relation.ENDING,
        "begins a longer name": heads.relations == Relation.BEGINNING,
        "last word heads names": np.log1p(vocabulary.as_head[last] / _RARE_SHARE),
        "last word in names": np.log1p(vocabulary.anywhere[last] / _RARE_SHARE),
        "first word in names": np.log1p(vocabulary.anywhere[first] / _RARE_SHARE),
        "next word heads names": has_after * np.log1p(vocabulary.as_head[after] / _RARE_SHARE),
        "word before in names": has_before * np.log1p(vocabulary.anywhere[before] / _RARE_SHARE),
        **{f"{kind} by context": type_views[:, 1, at] for at, kind in enumerate(ENTITY_TYPES)},
        **{f"{kind} by name": type_views[:, 0, at] for at, kind in enumerate(ENTITY_TYPES)},
        **{habit.name.lower(): habits[last, habit] for habit in _HABITS_OF_THE_LAST_WORD},
        **_overlaps(batch, is_seam),
    }
    anywhere = {
        "is a row": is_row,
        "words": np.log(sizes),
        "letters": np.log1p(total(owners, tokens.lengths[words], count)),
        "rarest word": 1 - highest(owners, 1 - habits[words, Habit.FREQUENCY], count),
        "usually capitalised": ratio(total(owners, habits[words, Habit.CAPITALISED], count), sizes),
        "function words": share(reading.function),
        "numbers": share(reading.is_number),
        "found as a name": batch.origins == Origin.FOUND,
        "proposed": batch.origins >= Origin.PROPOSED,
        "guessed": batch.origins == Origin.GUESSED,
    }
    columns = {name: column * ~is_row for name, column in in_prose.items()} | anywhere
    return {f"wording/{name}": column for name, column in columns.items()}


_HABITS_OF_THE_LAST_WORD = (
    Habit.FREQUENCY,
    Habit.AFTER_THE,
    Habit.AFTER_A,
    Habit.AFTER_PREPOSITION,
    Habit.AFTER_CAPITALISED,
    Habit.BEFORE_CAPITALISED,
    Habit.BEFORE_ORDINARY,
    Habit.PERSONAL_TITLE,
    Habit.CALENDAR,
    Habit.NATIONALITY,
)


def _seams(batch: Batch, reading: Reading) -> Flags:
    """Where a hyphen or a slash stands between two spans with capitals, as in `India-Pakistan`."""
    is_edge = [np.bincount(edges, minlength=len(batch.tokens) + 1) > 0 for edges in (batch.first, batch.stop)]
    is_joint = (
        (reading.marks["hyphen"] | reading.marks["slash"]) & reading.has_capital & np.roll(reading.has_capital, 1)
    )
    return is_edge[0] & is_edge[1] & np.append(is_joint, False)


def _overlaps(batch: Batch, is_seam: Flags) -> Columns:
    """Whether a longer span that was not given reaches over each mention's start or end."""
    columns = {}
    for origin in (Origin.FOUND, Origin.PROPOSED):
        first, stop = batch.first[batch.origins == origin], batch.stop[batch.origins == origin]
        is_bridged = np.zeros(len(batch.tokens) + 1, bool)
        is_bridged[ranges(first + 1, (stop - first - 1).clip(min=0))[0]] = True
        is_bridged &= ~is_seam
        columns[f"{origin.name.lower()} name reaches before"] = is_bridged[batch.first]
        columns[f"{origin.name.lower()} name reaches after"] = is_bridged[batch.stop]
    return columns
