"""Rewriting Wikipedia's tidy names into those of everyday text: titles, suffixes, short forms and namesakes."""

from collections.abc import Callable
from random import Random

import numpy as np

from indexer.index import Index
from indexer.records import ORGANISATION, PERSON
from indexer.text.titles import split_title
from linker.training.examples import Truth
from linker.training.passages import Passage

_TITLES = ("Mr.", "Mr", "Ms.", "Mrs.", "Dr.", "President", "Senator", "Professor", "Sir", "Coach")
_SUFFIXES = ("Inc", "Inc.", "Corp", "Corp.", "Co", "Ltd", "Plc", "Group", "Company", "Corporation", "AG")
_TRADES = ("Industries", "Systems", "Resources", "Capital", "Energy", "Financial", "Foods", "Partners", "Media")
_POOL_SIZE = 4_000
_NAMESAKES = 0.04
_STRANGERS = 0.12
_WELL_KNOWN_LINKS = 8


class Disguises:
    def __init__(self, index: Index, random: Random) -> None:
        self._index, self._random = index, random
        self._names: dict[str, list[str]] = {}
        # Rows are in order of popularity, so this draws famous and obscure names alike.
        for _ in range(_POOL_SIZE):
            label = index.label(int(index.size ** random.uniform(0.35, 1)) % index.size)
            name = split_title(label.title)[0]
            if name.istitle() and (label.type != PERSON or len(name.split()) == 2):
                self._names.setdefault(label.type, []).append(name)

    def __call__(self, passage: Passage) -> Passage:
        plans: dict[Truth, tuple[Callable[[str], str], Truth]] = {}

        def rename(name: str, truth: Truth) -> tuple[str, Truth]:
            if truth not in plans:
                plans[truth] = self._plan(name, truth)
            spell, new_truth = plans[truth]
            return spell(name), new_truth

        return passage.renamed(rename)

    def _plan(self, name: str, truth: Truth) -> tuple[Callable[[str], str], Truth]:
        """How all mentions of an entity are spelled from its first one on, and what they then mean."""
        assert truth.row is not None
        kind, chance = self._index.label(truth.row).type, self._random.random()
        if kind not in (PERSON, ORGANISATION) or kind not in self._names or not name[0].isupper():
            return str, truth
        is_known = self._index.records(np.array([truth.row]))["links"][0] >= _WELL_KNOWN_LINKS
        if is_known or chance >= _NAMESAKES + _STRANGERS:
            return (lambda name: self._personal(name, is_known)) if kind == PERSON else self._corporate, truth
        other = self._random.choice(self._names[kind]) if chance < _NAMESAKES else self._invented(kind)
        short = other.split()[-1 if kind == PERSON else 0]
        return (lambda mention: other if mention == name or " " in mention else short), Truth(other, True)

    def _invented(self, kind: str) -> str:
        choice = self._random.choice
        if kind == PERSON:
            return f"{choice(self._names[kind]).split()[0]} {choice(self._names[kind]).split()[-1]}"
        word = choice(choice(choice(list(self._names.values()))).split())
        return " ".join(filter(None, (word, choice(("", choice(_TRADES), choice(_TRADES))), choice(_SUFFIXES))))

    def _personal(self, name: str, is_known: bool) -> str:
        words, chance = name.split(), self._random.random()
        if chance < (0.15 if len(words) == 1 else 0.04):
            return f"{self._random.choice(_TITLES)} {name}"
        if len(words) != 2 or chance > 0.2:
            return name
        if chance < 0.06:
            return f"{words[0]} {self._random.choice('ABCDEFHJLMRSW')}. {words[1]}"
        return f"{words[0][0]}. {words[1]}" if chance < 0.07 else words[1] if is_known else name

    def _corporate(self, name: str) -> str:
        words, chance = name.split(), self._random.random()
        if len(words) > 1 and words[-1] in _SUFFIXES:
            stem = " ".join(words[:-1]).rstrip(",")
            return stem if chance < 0.25 else f"{stem} {self._random.choice(_SUFFIXES)}" if chance < 0.6 else name
        if chance < 0.1 and len(words) <= 3:
            return f"{name} {self._random.choice(_SUFFIXES)}"
        return f"the {name}" if chance > 0.95 and len(words) > 1 and words[0] != "The" else name
