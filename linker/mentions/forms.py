"""The keys under which a mention is looked up, and what the dictionary knows of each."""

from enum import IntEnum
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Floats, Ints
from indexer.store.index import Index
from indexer.store.schema import GIVEN_KINDS, NAMING, Space
from indexer.text.standard import spelt_out
from indexer.text.variants import bare_words, core_words, loose_key, short_form

_MOST_DROPPED_WORDS = 4
_LINKS_OF_A_SURE_SPELLING = 20
_FAR_BETTER = 3


class Form(IntEnum):
    WHOLE = 0
    CORE = 1
    """Without titles, articles and company suffixes."""
    HEAD = 2
    """The core of the chain's longest mention."""
    SHORT = 3
    """The head without its middle parts, or a one-word name in the singular or plural."""
    FRONT = 4
    """The longest beginning of the core that is a known name."""
    BACK = 5
    LOOSE = 6
    """The head's loose key, where few links know the head itself."""


class FormMatches(NamedTuple):
    """The links and kinds with which each `Form` leads to each candidate, a row for each form."""

    links: Floats
    kinds: NDArray[np.uint8]


class Forms:
    """Form `f` of mention `m` is string `m * len(Form) + f` of `keys` and `matches`. It is empty if it adds nothing."""

    def __init__(self, index: Index, names: list[list[str]], heads: list[list[str]]) -> None:
        self.cores = [bare_words(words) for words in names]
        self.heads = [
            core if head is words else core_words(head)
            for words, core, head in zip(names, self.cores, heads, strict=True)
        ]
        head_keys = ["".join(head) for head in self.heads]
        is_rare = (index.look_up(Space.KEY, head_keys).totals(len(names)) < _LINKS_OF_A_SURE_SPELLING).tolist()
        parts = _known_parts(index, self.cores)
        self.keys = [key for forms in map(_keys, names, self.cores, self.heads, parts, is_rare) for key in forms]
        self.matches = index.look_up(Space.KEY, self.keys)
        self.links = self.matches.totals(len(self.keys)).reshape(-1, len(Form))
        kinds = np.zeros(len(self.keys), np.uint8)
        np.bitwise_or.at(kinds, self.matches.owners, self.matches.kinds)
        self.kinds = kinds.reshape(-1, len(Form))

    def leading_to(self, mentions: Ints, rows: Ints) -> FormMatches:
        """For pairs in the order of their mentions."""
        start, stop = self.matches.owners.searchsorted([mentions[0] * len(Form), (mentions[-1] + 1) * len(Form)])
        owners, forms = np.divmod(self.matches.owners[start:stop], len(Form))
        offered, wanted = mentions << 32 | rows, owners << 32 | self.matches.rows[start:stop]
        order = offered.argsort()
        pairs = order.take(offered.take(order).searchsorted(wanted), mode="clip")
        found = (offered.take(pairs) == wanted).nonzero()[0]
        links, kinds = (np.zeros((len(Form), len(rows)), dtype) for dtype in (np.float32, np.uint8))
        cells = forms[found], pairs[found]
        links[cells], kinds[cells] = self.matches.links[start + found], self.matches.kinds[start + found]
        return FormMatches(links, kinds)


def usual_words(index: Index, names: list[list[str]]) -> list[list[str]]:
    """A name has its abbreviations spelt out if the index knows it far better so: `Leeds Utd`."""
    tried = {
        at: full for at, words in enumerate(names) if len(words) > 1 and (full := list(map(spelt_out, words))) != words
    }
    if not tried:
        return names
    keys = ["".join(words) for at, full in tried.items() for words in (names[at], full)]
    matches = index.look_up(Space.KEY, keys)
    written, spelt = np.bincount(matches.owners, matches.links + 1, len(keys)).reshape(-1, 2).T
    is_entry = (matches.kinds & NAMING > 0) & index.in_kb(matches.rows)
    names_an_entry = np.bincount(matches.owners, is_entry, len(keys))[::2] > 0
    better = dict(compress(tried.items(), (spelt > _FAR_BETTER * written) & ~names_an_entry))
    return [better.get(at, words) for at, words in enumerate(names)]


def _known_parts(index: Index, cores: list[list[str]]) -> list[list[str]]:
    """The keys of each name's longest known beginning and ending."""
    options = [
        (mention, side, "".join(core[dropped:] if side else core[:-dropped]))
        for mention, core in enumerate(cores)
        for dropped in range(min(len(core) - 1, _MOST_DROPPED_WORDS), 0, -1)
        for side in (0, 1)
    ]
    matches = index.look_up(Space.KEY, [key for _, _, key in options])
    parts = [["", ""] for _ in cores]
    for option in np.unique(matches.owners[(matches.links > 0) | (matches.kinds & GIVEN_KINDS > 0)]).tolist():
        mention, side, key = options[option]
        parts[mention][side] = key
    return parts


def _keys(words: list[str], core: list[str], head: list[str], parts: list[str], is_rare: bool) -> list[str]:
    whole, core_key, head_key = "".join(words), "".join(core), "".join(head)
    other_number = head_key.removesuffix("s") if head_key.endswith("s") else f"{head_key}s"
    return [
        whole,
        core_key if core_key != whole else "",
        head_key if head_key != core_key else "",
        other_number if len(head) == 1 and len(head_key) > 3 else short_form(head),
        *parts,
        loose_key(head) if is_rare else "",
    ]
