"""The names that are found because the KB has them, whatever the model thinks."""

from typing import NamedTuple

import numpy as np

from indexer.index import Index
from indexer.records import ENTITY_TYPES, MISCELLANEOUS
from indexer.store.schema import Kind, Space, Trait
from indexer.text.bags import group_starts
from indexer.text.folding import tidy
from indexer.text.tokens import DIGIT, UPPER, Flags, Ints
from linker.mentions.finding.habits import FULL, Habit
from linker.mentions.finding.knowledge import NAMING, Breadth, Spellings, entry_names
from linker.mentions.finding.proposals import Proposals, count_within, runs_within
from linker.mentions.finding.reading import Reading

_EVERYDAY = 0.56 * FULL
_SHORT_NAME_LETTERS = 3
_MISCELLANEOUS = ENTITY_TYPES.index(MISCELLANEOUS)


class Listed(NamedTuple):
    first: int
    stop: int
    start: int
    end: int
    yields: bool
    """Whether a longer name around it is another entity's, as `Paris Hilton` is."""


def listed_names(index: Index, breadth: Breadth, reading: Reading, proposals: Proposals) -> list[Listed]:
    """The longest first."""
    names = _odd_spellings(index, reading, proposals) if breadth.is_encyclopaedia else []
    if not breadth.is_encyclopaedia or index.size > index.base_size:
        names += _own_names(index, breadth, reading)
    return sorted(names, key=lambda name: (name.start - name.end, name.start))


def _listed(first: Ints, stop: Ints, spellings: Spellings, kept: Flags, yields: Flags) -> list[Listed]:
    columns = (first, stop, spellings.starts, spellings.ends, yields)
    return list(map(Listed, *(column[kept].tolist() for column in columns)))


def _odd_spellings(index: Index, reading: Reading, proposals: Proposals) -> list[Listed]:
    """An encyclopaedia's names that are written as it has them, and as no ordinary word is: `adidas`, `3M`, `C++`."""
    spellings, first, stop = proposals.spellings, proposals.first[proposals.known], proposals.stop[proposals.known]
    shapes = reading.tokens.shapes[first]
    is_code = (shapes == DIGIT | UPPER) & ~reading.marks["currency"][first] & ~reading.tight[first]
    is_small = ~reading.tokens.capitalised[first] & ~reading.ordinary[first] & ((shapes & DIGIT) == 0)
    odd = spellings.is_name & (spellings.has_signs | is_code | is_small)
    named = spellings.matches.where(odd[spellings.matches.owners] & ((spellings.matches.kinds & NAMING) > 0))
    named = named.where((index.records(named.rows)["traits"] & Trait.IN_KB) > 0)
    kept = np.zeros(len(first), bool)
    for at, row in zip(named.owners.tolist(), named.rows.tolist(), strict=True):
        # Wikidata names every ordinary thing in lower case.
        kept[at] |= not (spellings.strings[at].islower() and index.label(row).qid)
    return _listed(first, stop, spellings, kept, ~spellings.has_signs)


def _own_names(index: Index, breadth: Breadth, reading: Reading) -> list[Listed]:
    """The names of a user's own entries. In an encyclopaedia, those are the ones that updates added."""
    tokens = reading.tokens
    edge = ~reading.in_address & (~reading.function | reading.has_capital)
    closes = edge | reading.tight & ~reading.in_address
    first, stop = runs_within(edge, ~reading.breaks[:-1], closes)
    matches = entry_names(index, tokens.keys(first, stop), NAMING | int(Kind.CORE))
    if breadth.is_encyclopaedia:
        matches = matches.where((matches.rows >= index.base_size) & (index.records(matches.rows)["links"] == 0))
    matches = matches.where(group_starts(matches.owners))
    first, stop = first[matches.owners], stop[matches.owners]
    is_thing = index.records(matches.rows)["types"][:, _MISCELLANEOUS] > 0.25 * FULL
    spellings = Spellings(index, reading, first, stop)
    return _listed(first, stop, spellings, _is_meant(index, reading, first, stop, spellings, is_thing), ~is_thing)


def _is_meant(index: Index, reading: Reading, first: Ints, stop: Ints, spellings: Spellings, is_thing: Flags) -> Flags:
    """Keys ignore case, spaces and punctuation, so ordinary words can have a name's key by chance."""
    tokens, is_single = reading.tokens, stop - first == 1
    has_capital = reading.telling_capital[first] | reading.is_acronym[first] & ~reading.caseless[first]
    is_everyday = reading.ordinary & (reading.habits[:, Habit.FREQUENCY] > _EVERYDAY) | reading.function
    is_number = count_within(~reading.is_number, first, stop) == 0
    as_listed = spellings.is_name & ~is_number & ~(is_single & reading.marks["currency"][first])
    as_listed &= ~(is_single & is_everyday[first] & tokens.capitalised[first] & ~has_capital & ~spellings.has_signs)
    as_listed &= ~(is_single & reading.function[first] & (tokens.lengths[first] == 1) & ~spellings.has_signs)

    is_long = spellings.ends - spellings.starts > _SHORT_NAME_LETTERS
    is_unbroken = count_within(~reading.joined, first + 1, stop) == 0
    is_unusual = count_within(~reading.ordinary & ~reading.function, first, stop) > 0
    distinctive = is_long & is_unbroken & ~is_number & (is_unusual | has_capital & ~(is_single & is_everyday[first]))

    # "insulin" is the entry "Insulin", but "apple" is not the company, nor "cat" the gene "CAT".
    may_differ = (
        np.where(is_single, ~is_everyday[first] & (is_thing | reading.caseless[first]), is_unbroken) & ~is_number
    )
    doubtful = np.flatnonzero(may_differ & ~as_listed & ~distinctive)
    cases = (str.lower, str.capitalize, str.title)
    recased = index.look_up(
        Space.EXACT, [case(tidy(spellings.strings[at])) for at in doubtful.tolist() for case in cases]
    )
    distinctive[doubtful[recased.owners[(recased.kinds & NAMING) > 0] // len(cases)]] = True
    return as_listed | distinctive
