"""Candidate selection by one fielded Lucene query over names, anchors, facts and disambiguation context.

A name that many links use needs no query: they have shown what it can mean.
"""

import numpy as np

from indexer.arrays import Flags, ranks
from indexer.lucene.query import Field, all_of, any_of, each_word, preferring, term
from indexer.lucene.searcher import NAME_SATURATION
from indexer.store.schema import GIVEN_KINDS, Kind, Space, anchor_repeats
from indexer.text.folding import folded_words, name_key
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.mentions.forms import Form, Forms

MOST_CANDIDATES = 50
# Link targets outside the KB all mean NIL, so only the best few need weighing.
_RANKS_OPEN_TO_OUTSIDERS = 10
_FORM_BOOSTS = {
    Form.WHOLE: 4.0,
    Form.CORE: 3.0,
    Form.HEAD: 6.0,
    Form.SHORT: 2.0,
    Form.FRONT: 1.0,
    Form.BACK: 1.0,
    Form.LOOSE: 2.0,
}
_KEY_FIELDS, _FIELD_BOOSTS = (Field.ANCHORS, Field.RESERVED, Field.VARIANTS), (1.0, 1.0, 0.4)
_BOOSTS = np.outer([_FORM_BOOSTS[form] for form in Form], _FIELD_BOOSTS).round(2).tolist()
_FORM_VOTES, _VARIANT_VOTE = np.array([_FORM_BOOSTS[form] for form in Form]), 0.1
_NEXT_NAME_BOOSTS = {Field.CONTEXT: 6.0, Field.FACTS: 1.0}
_VARIANT_KINDS = Kind.CORE | Kind.ACRONYM | Kind.SHORT
_IS_WHOLE = ~np.isin(list(Form), (Form.FRONT, Form.BACK))
# "Amherst, New Hampshire" and "Amherst in western Massachusetts"
_WORDS_TO_NEXT_NAME = 2
_LINKS_THAT_SPARE_A_QUERY = 20


def fielded_candidates(batch: Batch) -> Pairs:
    next_names = _next_names(batch)
    is_known = _is_well_linked(batch.forms) & np.array([not words for words in next_names], bool)
    queries = _queries(batch.forms, next_names, ~is_known)
    pairs = Pairs.joined(Pairs.from_hits(batch.index.search(queries, MOST_CANDIDATES)), _linked(batch.forms, is_known))
    pairs = pairs.where(batch.index.in_kb(pairs.rows) | (ranks(pairs.mentions) < _RANKS_OPEN_TO_OUTSIDERS))
    pairs = pairs.where(batch.index.can_be_meant(pairs.rows))
    return pairs.where(_fits_region(batch, pairs))


def _is_well_linked(forms: Forms) -> Flags:
    """The fullest form counts, since the links of `Röe` say nothing of the document's `Ada Röe`."""
    has_head = np.array([bool(key) for key in forms.keys[Form.HEAD :: len(Form)]], bool)
    links = np.where(has_head, forms.links[:, Form.HEAD], forms.links[:, : Form.HEAD].max(axis=1))
    return links >= _LINKS_THAT_SPARE_A_QUERY


def _linked(forms: Forms, is_wanted: Flags) -> Pairs:
    """What the wanted mentions' whole forms lead to, in about the order that a query would give."""
    mentions, sources = np.divmod(forms.matches.owners, len(Form))
    places = (is_wanted[mentions] & _IS_WHOLE[sources]).nonzero()[0]
    matches = forms.matches.where(places)
    repeats = anchor_repeats(matches.links, matches.kinds)
    is_anchor = _is_anchor(matches.links, matches.kinds)
    votes = is_anchor * repeats / (repeats + NAME_SATURATION) + _VARIANT_VOTE * (matches.kinds & _VARIANT_KINDS > 0)
    pairs, numbers = np.unique(mentions[places] << 32 | matches.rows, return_inverse=True)
    order = np.lexsort((-np.bincount(numbers, votes * _FORM_VOTES[sources[places]], len(pairs)), pairs >> 32))
    pairs = pairs[order[ranks(pairs >> 32) < MOST_CANDIDATES]]
    return Pairs.ranked(pairs >> 32, pairs & 0xFFFFFFFF)


def _fits_region(batch: Batch, pairs: Pairs) -> Flags:
    """`Paris, TX` is an address. If a candidate is known as `Paris, Texas`, no fame makes another the right one."""
    fits = np.ones(len(pairs), bool)
    for mention, regions in batch.following_regions.items():
        # In `SEEN IN MILAN, IN THE RAIN`, the capitals tell nothing.
        if batch.runs.caseless[batch.stop[mention]] and batch.runs.common[batch.stop[mention]]:
            continue
        towns = batch.index.look_up(Space.KEY, [name_key(batch.names[mention] + region) for region in regions]).rows
        if (in_kb := batch.index.in_kb(towns)).any():
            towns = towns[in_kb]
        own = slice(*pairs.mentions.searchsorted([mention, mention + 1]))
        if (is_there := np.isin(pairs.rows[own], towns)).any():
            fits[own] = is_there
    return fits


def _queries(forms: Forms, next_names: list[list[str]], is_wanted: Flags) -> list[str]:
    width = len(Form)
    clauses: list[list[str]] = [[] for _ in next_names]
    for mention, form, field in np.argwhere(_matching_fields(forms) & is_wanted[:, None, None]).tolist():
        clauses[mention].append(term(_KEY_FIELDS[field], forms.keys[mention * width + form], _BOOSTS[form][field]))
    parts = zip(is_wanted.tolist(), clauses, forms.cores, forms.heads, next_names, strict=True)
    return [_query(*part) if wanted else "" for wanted, *part in parts]


def _matching_fields(forms: Forms) -> Flags:
    """For each mention and form, which `_KEY_FIELDS` hold its key. A clause costs time even if it matches nothing."""
    kinds = forms.kinds
    anchors = _is_anchor(forms.links, kinds)
    return np.stack([anchors, kinds & Kind.RESERVED > 0, (kinds & _VARIANT_KINDS > 0) & _IS_WHOLE], axis=2)


def _is_anchor(links: np.ndarray, kinds: np.ndarray) -> Flags:
    return (links > 0) | (kinds & GIVEN_KINDS > 0)


def _query(clauses: list[str], core: list[str], head: list[str], next_name: list[str]) -> str:
    for words in [core] if head == core else [core, head]:
        if words:
            clauses.append(all_of(each_word(Field.NAMES, words), round(1 / len(words), 2)))
    if not next_name:
        return any_of(clauses)
    preferred = [any_of(each_word(field, next_name), boost) for field, boost in _NEXT_NAME_BOOSTS.items()]
    return preferring(any_of(clauses), preferred)


def _next_names(batch: Batch) -> list[list[str]]:
    """The words of the name that closely follows a short mention, which often says which one is meant."""
    first, stop = batch.runs.plain
    following = np.searchsorted(first, batch.stop)
    asking = np.flatnonzero((following < len(first)) & (batch.stop - batch.first <= 2))
    runs = following[asking]
    sentences = batch.tokens.sentence_starts.cumsum()
    close = first[runs] - batch.stop[asking] <= _WORDS_TO_NEXT_NAME
    close &= sentences[first[runs]] == sentences[batch.stop[asking] - 1]
    words: list[list[str]] = [[] for _ in range(len(batch))]
    names = batch.tokens.strings(first[runs[close]], stop[runs[close]])
    for mention, name in zip(asking[close].tolist(), names, strict=True):
        words[mention] = folded_words(name)[:3]
    for mention, regions in batch.following_regions.items():
        words[mention] = folded_words(" ".join(regions))
    return words
