"""Candidate selection by one fielded Lucene query over names, anchors, facts and disambiguation context."""

import numpy as np

from indexer.arrays import ranks
from indexer.lucene.query import Field, all_of, any_of, each_word, preferring, term
from indexer.store.schema import GIVEN_KINDS, Kind, Trait
from indexer.text.folding import folded_words
from linker.batch import Batch
from linker.candidates.pairs import Pairs, can_be_meant
from linker.mentions.forms import Form

MOST_CANDIDATES = 50
# Link targets outside the KB all mean NIL, so only the best few need weighing.
_RANKS_OPEN_TO_OUTSIDERS = 10
_BOOSTS = {
    Form.WHOLE: 4.0,
    Form.CORE: 3.0,
    Form.HEAD: 6.0,
    Form.SHORT: 2.0,
    Form.FRONT: 1.0,
    Form.BACK: 1.0,
    Form.LOOSE: 2.0,
}
_VARIANT_BOOST = 0.4
_CONTEXT_BOOST = 6.0
_FACT_BOOST = 1.0
_VARIANT_KINDS = int(Kind.CORE | Kind.ACRONYM | Kind.SHORT)
_GIVEN, _RESERVED = int(GIVEN_KINDS), int(Kind.RESERVED)
# "Amherst, New Hampshire" and "Amherst in western Massachusetts"
_WORDS_TO_NEXT_NAME = 2


def fielded_candidates(batch: Batch) -> Pairs:
    queries = fielded_queries(batch)
    distinct = list(dict.fromkeys(queries))
    hits = dict(zip(distinct, batch.index.search(distinct, MOST_CANDIDATES), strict=True))
    pairs = Pairs.from_hits([hits[query] for query in queries])
    records = batch.index.records(pairs.rows)
    is_worth_weighing = ((records["traits"] & Trait.IN_KB) > 0) | (ranks(pairs.mentions) < _RANKS_OPEN_TO_OUTSIDERS)
    return pairs.where(is_worth_weighing & can_be_meant(records))


def fielded_queries(batch: Batch) -> list[str]:
    forms = batch.forms
    kinds, links, next_names = forms.kinds.tolist(), forms.links.tolist(), _next_names(batch)
    queries = []
    for mention, (core, head) in enumerate(zip(forms.cores, forms.heads, strict=True)):
        keys = forms.keys[mention * len(Form) : (mention + 1) * len(Form)]
        clauses = [
            clause
            for known in zip(_BOOSTS.values(), keys, kinds[mention], links[mention], strict=True)
            for clause in _key_clauses(*known)
        ]
        clauses += [
            all_of(each_word(Field.NAMES, words), round(1 / len(words), 2))
            for words in (core, head)[: 1 + (head != core)]
            if words
        ]
        context = next_names[mention]
        preferred = [
            any_of(each_word(Field.CONTEXT, context), _CONTEXT_BOOST),
            any_of(each_word(Field.FACTS, context), _FACT_BOOST),
        ]
        queries.append(preferring(any_of(clauses), preferred))
    return queries


def _key_clauses(boost: float, key: str, kinds: int, links: float) -> list[str]:
    """Each clause costs time, so those that can match nothing are left out."""
    clauses = []
    if links or kinds & _GIVEN:
        clauses.append(term(Field.ANCHORS, key, boost))
    if kinds & _RESERVED:
        clauses.append(term(Field.RESERVED, key, boost))
    if kinds & _VARIANT_KINDS and boost > 1:
        clauses.append(term(Field.VARIANTS, key, round(boost * _VARIANT_BOOST, 2)))
    return clauses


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
    for mention in np.flatnonzero(np.isin(batch.stop, list(batch.states))).tolist():
        words[mention] = folded_words(batch.states[batch.stop[mention]])
    return words
