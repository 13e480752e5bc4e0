"""Rewriting Wikipedia's tidy names into those of everyday text: titles, suffixes, short forms and namesakes."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from indexer.records import ORGANISATION, PERSON, PLACE
from indexer.store.index import Index
from indexer.text.titles import split_title
from linker.core.examples import Truth
from linker.mentions.descriptions import description
from linker.names.regions import ABBREVIATIONS
from linker.training.passages import Labelled, Passage

_TITLES = ("Mr.", "Mr", "Ms.", "Mrs.", "Dr.", "President", "Senator", "Professor", "Sir", "Coach")
_SUFFIXES = ("Inc", "Inc.", "Corp", "Corp.", "Co", "Ltd", "Plc", "Group", "Company", "Corporation", "AG")
_TRADES = ("Industries", "Systems", "Resources", "Capital", "Energy", "Financial", "Foods", "Partners", "Media")
_POOL_SIZE = 12_000
# Where nothing describes a famous name, it nearly always means the famous bearer.
_NAMESAKES, _DESCRIBED_NAMESAKES = 0.025, 0.45
_STRANGERS = 0.12
# The share of invented firms that bear the whole name of a person or a place.
_NAMED_AFTER = 0.3
_WELL_KNOWN_LINKS = 8

Plan = tuple[Callable[[str], str], Truth]
"""How all mentions of an entity are spelled from its first one on, and what they then mean."""


def written_region(region: str, random: Random) -> str:
    """In full or abbreviated, as it may stand after a town."""
    return random.choice([region, region, *(short for short, name in ABBREVIATIONS if name == region)])


class Disguises:
    def __init__(self, index: Index, random: Random) -> None:
        self._index, self._random = index, random
        self._names: dict[str, list[str]] = {}
        # Rows are in order of popularity, so this draws famous and obscure names alike.
        for _ in range(_POOL_SIZE):
            label = index.label(int(index.size ** random.uniform(0.4, 0.95)) % index.size)
            name = split_title(label.title)[0]
            if label.id and name.istitle() and (label.type != PERSON or len(name.split()) == 2):
                self._names.setdefault(label.type, []).append(name)

    def __call__(self, passage: Passage) -> Passage:
        plans: dict[Truth, Plan] = {}
        is_described = {truth: bool(description(passage.text, start, end)) for start, end, truth in passage.names[::-1]}

        def rename(name: str, truth: Truth) -> tuple[str, Truth]:
            if truth not in plans:
                plans[truth] = self._plan(name, truth, is_described[truth])
            spell, new_truth = plans[truth]
            return spell(name), new_truth

        passage = passage.renamed(rename)
        return replace(passage, names=[self._without_region(passage.text, name) for name in passage.names])

    def _plan(self, name: str, truth: Truth, is_described: bool) -> Plan:
        assert truth.row is not None
        kind, chance = self._index.label(truth.row).type, self._random.random()
        if kind == PLACE:
            return self._local, truth
        if kind not in (PERSON, ORGANISATION) or kind not in self._names or not name[0].isupper():
            return str, truth
        is_known = self._index.records(np.array([truth.row]))["links"][0] >= _WELL_KNOWN_LINKS
        namesakes = _DESCRIBED_NAMESAKES if is_described and kind == PERSON else _NAMESAKES
        if is_known or chance >= namesakes + _STRANGERS:
            spell = self._personal if kind == PERSON else self._corporate
            return lambda name: spell(name, is_known), truth
        other = self._random.choice(self._names[kind]) if chance < namesakes else self._invented(kind)
        short = other.split()[-1] if kind == PERSON else other.rsplit(maxsplit=self._random.choice((1, 5)))[0]
        return (lambda mention: other if mention == name or " " in mention else short), Truth(other, True)

    def _invented(self, kind: str) -> str:
        choice = self._random.choice
        if kind == PERSON:
            return f"{choice(self._names[kind]).split()[0]} {choice(self._names[kind]).split()[-1]}"
        namesake = choice(choice(list(self._names.values())))
        word = choice(namesake.split())
        if self._random.random() < _NAMED_AFTER and namesake not in self._names[kind]:
            return f"{namesake} {choice(_SUFFIXES)}"
        return " ".join(filter(None, (word, choice(("", choice(_TRADES), choice(_TRADES))), choice(_SUFFIXES))))

    def _personal(self, name: str, is_known: bool) -> str:
        words, chance = name.split(), self._random.random()
        if chance < (0.15 if len(words) == 1 else 0.04):
            return f"{self._random.choice(_TITLES)} {name}"
        if len(words) != 2 or chance > 0.25:
            return name
        if chance < 0.06:
            return f"{words[0]} {self._random.choice('ABCDEFHJLMRSW')}. {words[1]}"
        return f"{words[0][0]}. {words[1]}" if chance < 0.07 else words[1] if is_known or chance < 0.1 else name

    def _corporate(self, name: str, is_known: bool) -> str:
        words, chance = name.split(), self._random.random()
        if len(words) > 1 and words[-1] in _SUFFIXES:
            stem = " ".join(words[:-1]).rstrip(",")
            return stem if chance < 0.25 else f"{stem} {self._random.choice(_SUFFIXES)}" if chance < 0.6 else name
        if chance < 0.1 and len(words) <= 3:
            return f"{name} {self._random.choice(_SUFFIXES)}"
        # Sports pages name a team by its town or by its nickname.
        if chance < 0.3 and is_known and 1 < len(words) <= 3 and name.istitle() and name.endswith("s"):
            return words[-1] if chance < 0.2 else " ".join(words[:-1])
        return f"the {name}" if chance > 0.95 and len(words) > 1 and words[0] != "The" else name

    def _local(self, name: str) -> str:
        town, _, region = name.partition(", ")
        return f"{town}, {written_region(region, self._random)}" if region else name

    def _without_region(self, text: str, name: Labelled) -> Labelled:
        """Editors link all of `Eastwick, Oregon`, where a finder marks two names."""
        town, region = split_title(text[name.start : name.end])
        row = name.truth.row
        if region and row is not None and self._index.label(row).type == PLACE and self._random.random() < 0.85:
            return name._replace(end=name.start + len(town))
        return name
