"""In-document coreference: for each mention, the fuller name in its document that it is short for."""

from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from indexer.arrays import Floats, Hashes, Ints, group_starts, ranges
from indexer.records import ENTITY_TYPES, ORGANISATION, PERSON
from indexer.store.index import Index
from indexer.store.schema import Space
from indexer.text.folding import folded_words
from indexer.text.hashing import owned, string_hashes
from indexer.text.lexicon import COMPANY_SUFFIXES, PERSONAL_TITLE_SET
from indexer.text.name_runs import NameRuns
from indexer.text.tokens import Tokens
from indexer.text.variants import TITLES, acronyms, bare_words, without_titles

_COMPANY_SUFFIXES = frozenset(COMPANY_SUFFIXES.split())
_LONGEST_SHORT_FORM = 3
_LONGEST_ACRONYM = 6
_LONGEST_REGION_ABBREVIATION = 5
# Keeps the work linear in a book that has thousands of names with one surname or initial.
_MOST_RIVALS = 40


class Relation(IntEnum):
    ITSELF = 0
    ENDING = 1
    """A surname."""
    BEGINNING = 2
    """A first name, or a company's short name."""
    ACRONYM = 3
    ROLE = 4
    """A title on its own, which stands before a name elsewhere."""
    STATE = 5
    """The abbreviation of a state or a like region. Only `Heads.words` has the full name."""


@dataclass(frozen=True)
class Heads:
    """A mention with no fuller name is its own head."""

    first: Ints
    stop: Ints
    relations: Ints
    rivals: Ints
    """How many fuller names there were to choose from."""
    names: list[str]
    """As the text spells them."""
    words: list[list[str]]

    @classmethod
    def themselves(cls, first: Ints, stop: Ints, names: list[str], words: list[list[str]]) -> Self:
        return cls(first, stop, np.zeros_like(first), np.zeros_like(first), names, words)

    @property
    def span(self) -> tuple[Ints, Ints]:
        return self.first, self.stop

    def is_sure(self, mention: int, words: list[str], type_views: Floats, is_person: bool) -> bool:
        """To a ranker a head is only evidence. Clustering must be sure: Padua is not the University of Padua."""
        relation, last_word = self.relations[mention], self.words[mention][-1]
        # Heads are found without titles, which would make Queen Street short for King Street.
        if not is_person and without_titles(words) is not words:
            return False
        if relation == Relation.ACRONYM or (relation == Relation.BEGINNING and last_word in _COMPANY_SUFFIXES):
            return True
        own_type, _, head_type = (ENTITY_TYPES[guess] for guess in type_views.argmax(axis=1).tolist())
        return own_type == head_type and own_type in (PERSON, ORGANISATION)


@dataclass(frozen=True)
class _FullNames:
    """The distinct names of several words, or with a title, in each document."""

    first: Ints
    stop: Ints
    merits: np.ndarray
    is_plain: np.ndarray
    """Without it, the run may be two names with a connector between them."""
    roles: Ints
    """The title's word before the name, or -1."""


def find_heads(
    own: Heads, owners: Ints, index: Index, tokens: Tokens, runs: NameRuns, regions: dict[int, list[str]]
) -> Heads:
    """`own` has each mention as its own head."""
    first, stop, words = own.first, own.stop, own.words
    heads = Heads(*map(copy, vars(own).values()))
    keys = ["".join(bare_words(name)) for name in words]
    names = _full_names(index, tokens, runs)
    columns: list[Ints] = [
        np.concatenate(column)
        for column in zip(
            _sharing_an_end(tokens, names, owned(string_hashes(keys), owners)),
            _spelling_out(tokens, names, owners, own.names, keys),
            _holding_role(tokens, names, owners, words),
            strict=True,
        )
    ]
    mentions, options, relations = columns
    # A fuller name nearly always comes first.
    is_earlier = names.first[options] <= first[mentions]
    merits: Floats = names.merits[options] + 2.0 * is_earlier + (relations != Relation.BEGINNING)
    order = np.lexsort((names.first[options], -merits, mentions))
    best = order[group_starts(mentions[order])]
    chosen, fullest = mentions[best], options[best]
    heads.first[chosen], heads.stop[chosen] = names.first[fullest], names.stop[fullest]
    heads.relations[chosen] = relations[best]
    heads.rivals[:] = np.bincount(mentions, minlength=len(first))
    for mention, name in zip(chosen.tolist(), tokens.strings(heads.first[chosen], heads.stop[chosen]), strict=True):
        heads.names[mention], heads.words[mention] = " ".join(name.split()), folded_words(name)
    for mention in np.flatnonzero(np.isin(first, list(regions))).tolist() if regions else ():
        if len(keys[mention]) <= _LONGEST_REGION_ABBREVIATION:
            heads.first[mention], heads.stop[mention] = first[mention], stop[mention]
            heads.names[mention], heads.relations[mention] = own.names[mention], Relation.STATE
            heads.words[mention] = folded_words(regions[first[mention]][0])
    return heads


def _full_names(index: Index, tokens: Tokens, runs: NameRuns) -> _FullNames:
    first, stop = runs.every
    first, stop = first[stop - first > 1], stop[stop - first > 1]
    positions, run_numbers = ranges(first, stop - first - 1)
    titles = PERSONAL_TITLE_SET.has(tokens.words[positions])
    after_titles = first.copy()
    after_titles[run_numbers[titles]] = positions[titles] + 1
    is_mixed = np.bincount(run_numbers, runs.function[positions] & ~runs.name_like[positions], len(first)) > 0
    titled = after_titles > first
    first, stop = np.concatenate([first, after_titles[titled]]), np.concatenate([stop, stop[titled]])
    is_plain = ~np.concatenate([is_mixed | titled, is_mixed[titled] | runs.function[after_titles[titled]]])
    roles = np.concatenate([np.full(len(titled), -1), after_titles[titled] - 1])

    order = first.argsort(kind="stable")
    keys = tokens.keys(first[order], stop[order])
    _, distinct, numbers, uses = np.unique(owned(keys, tokens.owners[first[order]]), True, True, True)
    any_role = np.full(len(distinct), -1)
    np.maximum.at(any_role, numbers, roles[order])
    in_text_order = distinct.argsort()
    distinct, uses = distinct[in_text_order], uses[in_text_order]
    is_known = np.bincount(index.look_up(Space.KEY, keys[distinct]).owners, minlength=len(distinct)) > 0
    kept = order[distinct]
    merits = np.log2(uses) + 1.5 * is_known
    return _FullNames(first[kept], stop[kept], merits, is_plain[kept] | is_known, any_role[in_text_order])


def _join(wanted: Hashes, offered: Hashes) -> tuple[Ints, Ints]:
    order = offered.argsort(kind="stable")
    starts = np.searchsorted(offered[order], wanted)
    counts = np.searchsorted(offered[order], wanted, side="right") - starts
    positions, owners = ranges(starts, np.minimum(counts, _MOST_RIVALS))
    return owners, order[positions]


def _sharing_an_end(tokens: Tokens, names: _FullNames, wanted: Hashes) -> tuple[Ints, Ints, Ints]:
    parts = np.minimum(names.stop - names.first - 1, _LONGEST_SHORT_FORM) * names.is_plain
    lengths, options = ranges(np.ones(len(parts), np.int64), parts)
    first, stop = names.first[options], names.stop[options]
    ends = np.concatenate([tokens.keys(stop - lengths, stop), tokens.keys(first, first + lengths)])
    mentions, found = _join(wanted, owned(ends, np.tile(tokens.owners[first], 2)))
    return mentions, np.tile(options, 2)[found], np.where(found < len(options), Relation.ENDING, Relation.BEGINNING)


def _holding_role(tokens: Tokens, names: _FullNames, owners: Ints, words: list[list[str]]) -> tuple[Ints, Ints, Ints]:
    roles = np.flatnonzero([bool(name) and name[-1] in TITLES and len(without_titles(name)) == 1 for name in words])
    if not len(roles):
        return roles, roles, roles
    holders = np.flatnonzero((names.roles >= 0) & names.is_plain)
    wanted = owned(string_hashes([words[at][-1] for at in roles.tolist()]), owners[roles])
    askers, found = _join(wanted, owned(tokens.words[names.roles[holders]], tokens.owners[names.first[holders]]))
    return roles[askers], holders[found], np.full(len(found), Relation.ROLE)


def _spelling_out(
    tokens: Tokens, names: _FullNames, owners: Ints, mentions: list[str], keys: list[str]
) -> tuple[Ints, Ints, Ints]:
    short = np.flatnonzero(
        [
            2 <= len(key) <= _LONGEST_ACRONYM and (mention.isupper() or not mention.istitle())
            for mention, key in zip(mentions, keys, strict=True)
        ]
    )
    if not len(short):
        return short, short, short
    wanted = owned(string_hashes([keys[at][0] for at in short.tolist()]), owners[short])
    askers, options = _join(wanted, owned(tokens.initials(names.first), tokens.owners[names.first]))
    distinct, numbers = np.unique(options, return_inverse=True)
    initials = [acronyms(folded_words(name)) for name in tokens.strings(names.first[distinct], names.stop[distinct])]
    tried = zip(short[askers].tolist(), numbers.tolist(), strict=True)
    fits = np.array([keys[mention] in initials[number] for mention, number in tried], bool)
    return short[askers][fits], options[fits], np.full(fits.sum(), Relation.ACRONYM)
