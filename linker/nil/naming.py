"""How two names of unknown entities relate, and the keys through which they find each other.

A name here is its folded words with spaces between them.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from indexer.text.lexicon import GENERATIONS
from indexer.text.variants import acronyms, core_words, without_titles

EXACT = "="
"""Begins the key of a name as it stands."""
TITLE = "#"
_PART, _SOUND = "<", "~"

_MOST_WORDS = 12
_LEAST_SIMILARITY, _CLOSE = 0.62, 0.6
_RARE, _VERY_RARE = 0.3, 0.7
_GENERATIONS = frozenset(GENERATIONS.split())
_ORDINAL = re.compile(rf"\d+|\b(?:[ivx]{{2,4}}|{'|'.join(sorted(_GENERATIONS))})\b|\b[ivx]$")
_SOUNDS = str.maketrans("cqgzwbd", "kkksvpt", "aeiouyhj")
_DOUBLED = re.compile(r"(.)(?=\1)")


class Relation(IntEnum):
    SAME = 0
    RESPELLED = 1
    """As many words, differently spelled or ordered."""
    ENDING = 2
    BEGINNING = 3
    ACRONYM = 4
    PARTIAL = 5
    NONE = 6


class Likeness(NamedTuple):
    similarity: float
    relation: Relation
    shared_letters: float


UNLIKE = Likeness(0.0, Relation.NONE, 0.0)
_IDENTICAL = Likeness(1.0, Relation.SAME, 1.0)


def plain_name(words: list[str], is_person: bool) -> list[str]:
    """Without what varies freely: an article, a company suffix, and a person's titles."""
    core = core_words(without_titles(words) if is_person else words)[:_MOST_WORDS]
    return [*core, words[-1]] if len(words) > 1 and words[-1] in _GENERATIONS else core


def likeness(one: str, other: str) -> Likeness:
    return _IDENTICAL if one == other else _likeness(one, other)


@lru_cache(maxsize=1 << 15)
def _likeness(one: str, other: str) -> Likeness:
    from linker.names.similarity import name_similarity

    short, long = sorted((one.split(), other.split()), key=len)
    short_key, long_key = "".join(short), "".join(long)
    if short_key == long_key:
        return _IDENTICAL
    ordinals = _ORDINAL.findall(one), _ORDINAL.findall(other)
    if all(ordinals) and ordinals[0] != ordinals[1]:
        return UNLIKE
    similarity, letters = name_similarity(one, other), OSA.normalized_similarity(short_key, long_key)
    if short == long[-len(short) :]:
        return Likeness(similarity, Relation.ENDING, letters)
    if short == long[: len(short)]:
        return Likeness(similarity, Relation.BEGINNING, letters)
    if len(short) == 1 and short_key in acronyms(long):
        return Likeness(similarity, Relation.ACRONYM, letters)
    if len(short_key) > 4 and _sound(short_key) == _sound(long_key) and _look_alike(short, long):
        return Likeness(max(similarity, letters), Relation.RESPELLED, letters)
    if similarity < _LEAST_SIMILARITY:
        return UNLIKE
    return Likeness(similarity, Relation.RESPELLED if len(short) == len(long) else Relation.PARTIAL, letters)


def _look_alike(one: list[str], other: list[str]) -> bool:
    """Whether the first words are close, and the last or second ones too."""
    if not _close(one[0], other[0]):
        return False
    return _close(one[-1], other[-1]) or (min(len(one), len(other)) > 1 and _close(one[1], other[1]))


def _close(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or OSA.normalized_similarity(one, other) >= _CLOSE


def is_worth_a_look(key: str, name: str, listed_name: str) -> bool:
    """A quick test, since in a large memory most names that share their consonants have nothing else in common."""
    return key[0] != _SOUND or _look_alike(name.split(), listed_name.split())


@lru_cache(maxsize=1 << 15)
def _sound(word: str) -> str:
    """The consonants, with those that spellings confuse made one: `gaddafi` and `qadhafi` give `ktf`."""
    plain = _DOUBLED.sub("", word).replace("ph", "f").replace("tch", "ch").replace("x", "ks")
    return _DOUBLED.sub("", plain.translate(_SOUNDS))


def exact_key(name: str) -> str:
    return EXACT + name.replace(" ", "")


def listing_keys(
    words: list[str], is_person: bool, first_rarity: float, last_rarity: float
) -> tuple[list[str], list[str]]:
    """The keys under which a name is listed for its variants to find, and those under which it looks for them."""
    first, last = words[0], words[-1]
    if len(words) == 1:
        sounds = [_SOUND + _sound(first)] if len(first) > 4 else []
        return sounds, [*sounds, _PART + first]
    first_is_rare, last_is_rare = first_rarity > _RARE, last_rarity > _RARE
    # Each key leans on one word, so that the other may be misspelled, shortened or left out.
    sounds = [f"{_SOUND}{_sound(first[0])} {_sound(last)}"] if last_is_rare else []
    if first_is_rare or not last_is_rare:
        sounds.append(f"{_SOUND}{_sound(first)} {_sound(words[1])[:2]}.")
    if is_person:
        parts = [last]
    else:
        parts = [first] * first_is_rare + [letters for letters in acronyms(words) if len(letters) > 2][-2:]
    offered = [*sounds, *(_PART + part for part in parts)]
    wanted = [*sounds, *(EXACT + part for part in parts), EXACT + "".join([last, *words[:-1]])]
    # Only the surname leads from Bill to William.
    return offered, wanted + [_PART + last] * (is_person and last_rarity > _VERY_RARE)
