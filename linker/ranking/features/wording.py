"""What the wording says about a name: that it opens a news report, is a firm's, or is part of an address."""

import re
from functools import cache

import numpy as np

from indexer.arrays import Flags, Floats, count_within, unit_rows
from indexer.store.name_table import Matches
from indexer.store.schema import Space
from indexer.text.bags import Bags
from indexer.text.folding import name_key
from indexer.text.hashing import HashSet, string_hashes
from indexer.text.lexicon import COMPANY_SUFFIX_SET, PERSONAL_TITLE_SET
from indexer.text.tokens import COMMA, Tokens
from indexer.weights.topics import topics
from linker.batch import Batch

_ARTICLES = HashSet.of_words("the a an")
PERSONAL_WORDS = HashSet.of_words("i me my we our you your")
_TALK_REACH = 40
# After the town: perhaps a region and a date, and then an agency, a dash or both.
_DATELINE_REST = re.compile(
    r"(?:, ?[\w. ]{2,20}){0,3}? ?(?P<agency>\([A-Z][\w /.-]{1,24}\))? ?(?:[–—]|--|[-:] |(?<=\)) [A-Z])"
)


def wording(batch: Batch) -> dict[str, Flags | Floats]:
    tokens, first, stop = batch.tokens, batch.first, batch.stop
    low, high = tokens.bounds[batch.owners], tokens.bounds[batch.owners + 1]
    before = np.maximum(first - 1, low)
    is_suffix, heads = COMPANY_SUFFIX_SET.has(tokens.words), batch.heads
    near = np.maximum(first - _TALK_REACH, low), np.minimum(stop + _TALK_REACH, high)
    return {
        "in a dateline": _in_dateline(batch),
        "company suffix": count_within(is_suffix, np.maximum(first, stop - 1), stop) > 0,
        "head has company suffix": count_within(is_suffix, np.maximum(heads.first, heads.stop - 1), heads.stop) > 0,
        "personal title": count_within(PERSONAL_TITLE_SET.has(tokens.words), before, np.maximum(first, stop - 1)) > 0,
        "after an article": count_within(_ARTICLES.has(tokens.words), before, first) > 0,
        "personal talk": np.sqrt(count_within(PERSONAL_WORDS.has(tokens.words), *near) / (near[1] - near[0] + 5)),
    }


def _in_dateline(batch: Batch) -> Flags:
    """As in `LEEDS, March 3 (Reuters) -`. With no agency, only capitals tell it from a heading."""
    flags = np.zeros(len(batch), bool)
    for mention, (owner, span) in enumerate(zip(batch.owners.tolist(), batch.spans, strict=True)):
        text = batch.documents[owner].text
        opens_line = not text[max(0, span.start - 8) : span.start].rpartition("\n")[2].strip()
        if opens_line and (rest := _DATELINE_REST.match(text, span.end)):
            flags[mention] = bool(rest["agency"]) or (batch.names[mention].isupper() and ":" not in rest[0])
    return flags


@cache
def town_topic() -> Floats:
    words = Tokens(["city town capital"])
    return unit_rows(topics([Bags(words.owners, words.terms, np.ones(len(words), np.float32))], 1))[0]


def addresses(batch: Batch) -> Matches:
    """What each mention means together with the name after its comma: `Paris, Texas`, also for `Paris, TX`."""
    tokens, (first, stop) = batch.tokens, batch.runs.plain
    following = first.searchsorted(batch.stop)
    asking = np.flatnonzero((np.append(first, -1)[following] == batch.stop) & (tokens.gaps[batch.stop] & COMMA > 0))
    keys = np.zeros(len(batch), np.uint64)
    keys[asking] = tokens.keys(batch.first[asking], stop[following[asking]])
    if regions := batch.following_regions:
        keys[list(regions)] = string_hashes([name_key(batch.names[at] + names[0]) for at, names in regions.items()])
    return batch.index.look_up(Space.KEY, keys)
