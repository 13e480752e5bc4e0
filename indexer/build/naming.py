"""Every string that leads to an entity: as rows of the name table, and as fields of its Lucene record."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa

from indexer.lucene.query import Field, clipped
from indexer.lucene.searcher import STORED_FIELD
from indexer.records import Entry
from indexer.store.entity import Entity
from indexer.store.schema import NAME, Kind, Space
from indexer.text.folding import folded_text, folded_words, name_key, tidy
from indexer.text.titles import split_title
from indexer.text.tokens import mix, string_hashes
from indexer.text.variants import core_words, loose_key, variant_keys

SEARCHED_FIELDS = [field.value for field in Field if field is not Field.TEXT]
NAME_TABLE = pa.schema({"hash": pa.uint64(), **{name: pa.from_numpy_dtype(NAME[name]) for name in NAME.names or ()}})
# Plain numbers, since arithmetic on flags is slow.
_TITLE, _NAME, _ALIAS = int(Kind.TITLE), int(Kind.NAME), int(Kind.ALIAS)
_RESERVED = int(Kind.RESERVED)
_NAMING = _TITLE | _NAME | _ALIAS
_NAMES_WITH_VARIANTS = 20
_SEARCHED_CHARACTERS = 1_000_000

Tally = dict[str, tuple[int, int, int]]
"""Each string's links, reserved links and kinds."""


def name_and_qualifier(entity: Entity) -> tuple[str, str]:
    entry = entity.entry
    name, qualifier = split_title(entry.name)
    return name, qualifier if qualifier or entry.title == entry.name else split_title(entry.title)[1]


def _add(tally: Tally, string: str, links: int, reserved: int, kinds: int) -> None:
    if known := tally.get(string):
        tally[string] = known[0] + links, known[1] + reserved, known[2] | kinds
    elif string:
        tally[string] = links, reserved, kinds


def exact_strings(entity: Entity, name: str) -> Tally:
    entry = entity.entry
    strings = {entry.name: (0, 0, _TITLE), name: (0, 0, _NAME | _TITLE * (name == entry.name))}
    if entry.title != entry.name:
        _add(strings, entry.title, 0, 0, _ALIAS * (entry.title[1:] != entry.name[1:]))
    for alias in entry.aliases:
        _add(strings, tidy(alias), 0, 0, _ALIAS)
    for string, links, kinds, reserved in entity.names:
        _add(strings, string, links, reserved, kinds)
    return strings


def aliases_among(strings: Tally) -> list[str]:
    return [string for string, counts in strings.items() if counts[2] & _NAMING == _ALIAS]


class Naming(NamedTuple):
    """What an entity is called."""

    name: str
    qualifier: str
    strings: Tally
    aliases: list[str]


def naming(entity: Entity) -> Naming:
    name, qualifier = name_and_qualifier(entity)
    strings = exact_strings(entity, name)
    return Naming(name, qualifier, strings, aliases_among(strings))


class NameTable:
    """Gathers the name table's rows for a run of entities, and makes each entity's Lucene record.

    `add` runs once for every entity and link target, so it is written for speed.
    """

    def __init__(self, first_row: int) -> None:
        self._first_row = first_row
        self._entries: list[Entry] = []
        self._strings: list[Tally] = []
        self._keys: list[Tally] = []

    def add(self, entity: Entity, called: Naming, entity_type: str, is_person: bool) -> str:
        entry, (name, qualifier, strings, aliases) = entity.entry, called
        keys: Tally = {}
        for string, (links, reserved, kinds) in strings.items():
            _add(keys, name_key(string), links, reserved, kinds)
        anchors = reserved_anchors = ""
        for key, (links, reserved, kinds) in keys.items():
            # Lucene ranks the entities of one key by how often it is repeated.
            repeated = f"{clipped(key)} " * (1 + links.bit_length() + (kinds & _NAMING > 0))
            if links == reserved and not kinds:
                keys[key] = links, reserved, _RESERVED
                reserved_anchors += repeated
            else:
                anchors += repeated
        name_words = folded_words(name)
        variants = dict(variant_keys(name_words, is_person))
        if entry.id and (loose := loose_key(core_words(name_words))):
            variants[loose] = Kind.SHORT
        for number, alias in enumerate(aliases, 1):
            words = folded_words(split_title(alias)[0])
            name_words += words
            if number < _NAMES_WITH_VARIANTS:
                variants.update(variant_keys(words, is_person))
        for key, kind in variants.items():
            _add(keys, key, 0, 0, int(kind))

        record = {
            "id": str(self._first_row + len(self._entries)),
            # Anserini drops a record whose contents are empty.
            "contents": folded_text(f"{entry.name} {entry.text[:_SEARCHED_CHARACTERS]}") + " -",
            "type": name_key(entity_type) + (" inkb" if entry.id else ""),
            "names": " ".join(dict.fromkeys(map(clipped, name_words))),
            "anchors": anchors,
            STORED_FIELD: entity.to_json(),
        }
        if reserved_anchors:
            record["reserved"] = reserved_anchors
        if variants:
            record["variants"] = " ".join(map(clipped, variants))
        if qualifier:
            record["context"] = folded_text(qualifier)
        if entry.facts:
            record["facts"] = " ".join(dict.fromkeys(folded_words(" ".join([value for _, value in entry.facts]))))
        self._entries.append(entry)
        self._strings.append(strings)
        self._keys.append(keys)
        return orjson.dumps(record).decode()

    def to_arrow(self) -> pa.Table:
        uncounted = (0, 0, 0)
        spaces = {
            Space.KEY: self._keys,
            Space.EXACT: self._strings,
            Space.ID: [{entry.id: uncounted} if entry.id else {} for entry in self._entries],
            Space.TITLE: [{entry.title: uncounted} if entry.title else {} for entry in self._entries],
        }
        hashes = [mix(string_hashes(list(chain.from_iterable(tallies))), space) for space, tallies in spaces.items()]
        every = list(chain.from_iterable(spaces.values()))
        own_rows = np.tile(np.arange(len(self._entries)) + self._first_row, len(spaces))
        counts = chain.from_iterable(chain.from_iterable(map(dict.values, every)))
        links, reserved, kinds = np.fromiter(counts, np.int64).reshape(-1, 3).T
        columns = {
            "row": np.repeat(own_rows, list(map(len, every))),
            "links": np.minimum(links, 2**32 - 1),
            "reserved_links": np.minimum(reserved, 2**16 - 1),
            "kinds": kinds,
        }
        return pa.table({"hash": np.concatenate(hashes), **columns}, NAME_TABLE)
