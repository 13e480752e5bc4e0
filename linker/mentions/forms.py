"""The keys under which a mention is looked up, and what the dictionary knows of each."""

from enum import IntEnum

import numpy as np

from indexer.index import Index
from indexer.store.schema import Space
from indexer.text.variants import core_words, short_form, without_titles


class Form(IntEnum):
    WHOLE = 0
    CORE = 1
    """Without titles, articles and company suffixes."""
    HEAD = 2
    """The core of the chain's longest mention."""
    SHORT = 3
    """The head without its middle parts, or a one-word name in the singular."""
    FRONT = 4
    """The core without its last word."""
    BACK = 5


class Forms:
    """Form `f` of mention `m` is string `m * len(Form) + f` of `keys` and `matches`. It is empty if it adds nothing."""

    def __init__(self, index: Index, names: list[list[str]], heads: list[list[str]]) -> None:
        self.cores = [core_words(without_titles(words)) for words in names]
        self.heads = [
            core if head is words else core_words(head)
            for words, core, head in zip(names, self.cores, heads, strict=True)
        ]
        self.keys = [key for forms in map(_keys, names, self.cores, self.heads) for key in forms]
        self.matches = index.look_up(Space.KEY, self.keys)
        self.links = self.matches.totals(len(self.keys)).reshape(-1, len(Form))
        kinds = np.zeros(len(self.keys), np.uint8)
        np.bitwise_or.at(kinds, self.matches.owners, self.matches.kinds)
        self.kinds = kinds.reshape(-1, len(Form))


def _keys(words: list[str], core: list[str], head: list[str]) -> list[str]:
    whole, core_key, head_key = "".join(words), "".join(core), "".join(head)
    is_plural = len(head) == 1 and len(head_key) > 3 and head_key.endswith("s")
    return [
        whole,
        core_key if core_key != whole else "",
        head_key if head_key != core_key else "",
        head_key[:-1] if is_plural else short_form(head),
        "".join(core[:-1]),
        "".join(core[1:]),
    ]
