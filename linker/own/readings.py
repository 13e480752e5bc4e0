"""What each mention may stand for: its own words, and a fuller name that its document or common usage gives it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np

from indexer.arrays import Flags, Ints
from indexer.text.folding import name_key
from indexer.text.sharing import shared
from indexer.text.variants import TITLES
from linker.batch import Batch, Origin
from linker.mentions.chains import Heads, Relation
from linker.names.definitions import definitions_in, glosses
from linker.names.regions import region_names
from linker.own.coordination import Place

_WORD = re.compile(r"\w+(?:[-.&/]\w+)*")
_ABBREVIATION = re.compile(r"(?:[A-Z][a-z]{0,4}\.? ?){1,3}")
_MOST_REGIONS = 3
_LONGEST_READING = 400
_GIVEN, _NOT_GIVEN = -1, -2


class Via(IntEnum):
    WRITTEN = 0
    """As written, with the abbreviations that the document defines spelt out."""
    OVERRULED = 1
    """As written, although the document defines it."""
    REGION = 2
    FULLER = 3
    """A longer name in the document, as for a surname."""
    PEOPLE = 4
    """The place after which a people is called."""
    GLOSS = 5
    """The words after which it stands in brackets."""


@dataclass(frozen=True)
class Readings:
    """Mention `mentions[i]` can be read as `texts[numbers[i]]`. Each mention's first reading is `Via.WRITTEN`."""

    texts: list[str]
    is_given: Flags
    """For each text: a user pointed at its mentions."""
    is_row: Flags
    """For each text: it is a table's cell."""
    mentions: Ints
    numbers: Ints
    vias: Ints

    @property
    def written(self) -> Ints:
        """The number of each mention's first reading."""
        return self.numbers[self.vias == Via.WRITTEN]


@cache
def places_of_peoples() -> dict[str, str]:
    lines = (files(__package__) / "peoples.tsv").read_text("utf-8").splitlines()
    return {people: place for place, *peoples in (line.split("\t") for line in lines) for people in peoples}


def abbreviations_of(batch: Batch) -> list[dict[str, str]]:
    """For each document, each with the first long form that it is given."""
    texts = [document.text * (not document.is_row) for document in batch.documents]
    found = zip(texts, shared(definitions_in, texts), strict=True)
    return [{short: text[start:end] for short, start, end in reversed(own)} for text, own in found]


def readings_of(
    batch: Batch, heads: Heads, defined: Sequence[dict[str, str]], completed: Mapping[Place, str], is_whole: Flags
) -> Readings:
    """`defined` has each document's abbreviations. A mention that `is_whole` is not the beginning of another name."""
    numbers, found = dict[tuple[str, int], int](), list[tuple[int, ...]]()
    seen: dict[tuple[int, str, str], list[tuple[int, int]]] = {}
    glossed: list[dict[str, list[str]]] = [{} for _ in batch.documents]
    for document, meanings in zip(batch.documents, glossed, strict=True):
        for short, text in () if document.is_row else glosses(document.text):
            meanings.setdefault(short, []).append(text)
    begins = (heads.relations == Relation.BEGINNING) & ~is_whole
    has_head = (begins | np.isin(heads.relations, (Relation.ENDING, Relation.ACRONYM))).tolist()
    is_given, owners = (batch.origins == Origin.GIVEN).tolist(), batch.owners.tolist()
    for mention, (name, owner, (start, end, _)) in enumerate(zip(batch.names, owners, batch.spans, strict=True)):
        head = heads.names[mention] if has_head[mention] and not batch.documents[owner].is_row else ""
        name = completed.get((owner, start, end), name)
        if (known := seen.get((owner, name, head))) is None:
            own = _readings(name[:_LONGEST_READING], defined[owner], head)
            own += [(text, Via.GLOSS) for text in glossed[owner].get(name, ())[:2] if name not in defined[owner]]
            # A row's other cells suggest entries for its reading, so no other row may share that.
            row = owner if batch.documents[owner].is_row else _GIVEN if is_given[mention] else _NOT_GIVEN
            known = [(numbers.setdefault((text, row), len(numbers)), int(via)) for text, via in own]
            seen[owner, name, head] = known
        found += [(mention, *reading) for reading in known]
    texts, rows = [text for text, _ in numbers], np.array([row for _, row in numbers], np.int64)
    return Readings(texts, rows != _NOT_GIVEN, rows >= 0, *np.array(found, np.int64).reshape(-1, 3).T)


def _readings(name: str, defined: dict[str, str], head: str) -> list[tuple[str, Via]]:
    def spelt_out(word: re.Match[str]) -> str:
        return defined.get(word[0]) or defined.get(word[0].removesuffix("s")) or defined.get(f"{word[0]}s") or word[0]

    # Every abbreviation has a capital.
    if defined and not name.islower() and (full := defined.get(name) or _WORD.sub(spelt_out, name)) != name:
        return [(full, Via.WRITTEN), (name, Via.OVERRULED)]
    first, _, rest = name.partition(" ")
    readings = [(name, Via.WRITTEN)]
    if rest and name_key(first) in TITLES:
        readings.append((rest, Via.FULLER))
    if head and name[:1].isupper():
        readings.append((head, Via.FULLER))
    if _ABBREVIATION.fullmatch(name):
        readings += [(region, Via.REGION) for region in region_names(name)[:_MOST_REGIONS]]
    if place := places_of_peoples().get(name.title().removesuffix("s")):
        readings.append((place, Via.PEOPLE))
    return readings
