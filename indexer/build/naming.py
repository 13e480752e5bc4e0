"""Every string that leads to an entity: as rows of the name table, and as fields of its Lucene record."""

import numpy as np
import orjson
import pyarrow as pa

from indexer.lucene.query import Field, clipped
from indexer.lucene.searcher import STORED_FIELD
from indexer.store.entity import Entity
from indexer.store.schema import Kind, Space
from indexer.text.folding import folded_text, folded_words, name_key, tidy
from indexer.text.titles import split_title
from indexer.text.tokens import mix, string_hashes
from indexer.text.variants import variant_keys

SEARCHED_FIELDS = [field.value for field in Field if field is not Field.TEXT]
# Plain numbers, since arithmetic on flags is slow.
_TITLE, _NAME, _ALIAS = int(Kind.TITLE), int(Kind.NAME), int(Kind.ALIAS)
_RESERVED = int(Kind.RESERVED)
_NAMING = _TITLE | _NAME | _ALIAS
_ALIASES_WITH_VARIANTS = 20
_SEARCHED_CHARACTERS = 1_000_000

Tally = dict[str, list[int]]
"""Each string's links, reserved links and kinds."""


def name_and_qualifier(entity: Entity) -> tuple[str, str]:
    name, qualifier = split_title(entity.entry.name)
    return name, qualifier or split_title(entity.entry.title)[1]


def _add(tally: Tally, string: str, links: int, reserved: int, kinds: int) -> None:
    if known := tally.get(string):
        tally[string] = [known[0] + links, known[1] + reserved, known[2] | kinds]
    elif string:
        tally[string] = [links, reserved, kinds]


def exact_strings(entity: Entity, name: str) -> Tally:
    entry = entity.entry
    strings = {entry.name: [0, 0, _TITLE]}
    _add(strings, name, 0, 0, _NAME)
    _add(strings, entry.title, 0, 0, _ALIAS * (entry.title[1:] != entry.name[1:]))
    for alias in entry.aliases:
        _add(strings, tidy(alias), 0, 0, _ALIAS)
    for string, links, kinds, reserved in entity.names:
        _add(strings, string, links, reserved, kinds)
    return strings


def aliases_among(strings: Tally) -> list[str]:
    return [string for string, (_, _, kinds) in strings.items() if kinds & _ALIAS and not kinds & (_TITLE | _NAME)]


class NameTable:
    """Gathers the name table's rows for a run of entities, and makes each entity's Lucene record."""

    def __init__(self) -> None:
        self._strings: dict[Space, list[str]] = {space: [] for space in Space}
        self._values: dict[Space, list[int]] = {space: [] for space in Space}

    def add(self, row: int, entity: Entity, strings: Tally, entity_type: str, is_person: bool) -> str:
        name, qualifier = name_and_qualifier(entity)
        keys: Tally = {}
        for string, (links, reserved, kinds) in strings.items():
            _add(keys, name_key(string), links, reserved, kinds)
        anchors, reserved_anchors = [], []
        for key, (links, reserved, kinds) in keys.items():
            if links == reserved and not kinds:
                keys[key][2] = _RESERVED
                reserved_anchors.append(f"{clipped(key)} " * _repeats(links, kinds))
            else:
                anchors.append(f"{clipped(key)} " * _repeats(links, kinds))
        name_words = [folded_words(name), *(folded_words(split_title(alias)[0]) for alias in aliases_among(strings))]
        variants = dict(
            pair for words in name_words[:_ALIASES_WITH_VARIANTS] for pair in variant_keys(words, is_person)
        )
        for key, kind in variants.items():
            _add(keys, key, 0, 0, kind.value)

        entry = entity.entry
        self._extend(Space.EXACT, row, strings)
        self._extend(Space.KEY, row, keys)
        self._extend(Space.ID, row, {entry.id: [0, 0, 0]} if entry.id else {})
        self._extend(Space.TITLE, row, {entry.title: [0, 0, 0]} if entry.title else {})
        facts = " ".join(fact.value for fact in entry.facts)
        record = {
            "id": str(row),
            # Anserini drops a record whose contents are empty.
            "contents": folded_text(f"{entry.name} {entry.text[:_SEARCHED_CHARACTERS]}") + " -",
            "names": " ".join(dict.fromkeys(clipped(word) for words in name_words for word in words)),
            "anchors": "".join(anchors),
            "reserved": "".join(reserved_anchors),
            "variants": " ".join(map(clipped, variants)),
            "context": qualifier and folded_text(qualifier),
            "facts": facts and " ".join(dict.fromkeys(folded_words(facts))),
            "type": name_key(entity_type) + (" inkb" if entry.id else ""),
            STORED_FIELD: entity.to_json(),
        }
        return orjson.dumps({field: value for field, value in record.items() if value}).decode()

    def _extend(self, space: Space, row: int, tally: Tally) -> None:
        self._strings[space].extend(tally)
        values = self._values[space]
        for counts in tally.values():
            values.append(row)
            values.extend(counts)

    def to_arrow(self) -> pa.Table:
        hashes = np.concatenate([mix(string_hashes(self._strings[space]), space) for space in Space])
        rows, links, reserved, kinds = (
            np.concatenate([np.array(self._values[s], np.int64) for s in Space]).reshape(-1, 4).T
        )
        links, reserved = np.minimum(links, 2**32 - 1), np.minimum(reserved, 2**16 - 1)
        return pa.table({"hash": hashes, "row": rows, "links": links, "reserved_links": reserved, "kinds": kinds})


def _repeats(links: int, kinds: int) -> int:
    """The term frequency by which Lucene ranks the entities of one key."""
    return 1 + links.bit_length() + bool(kinds & _NAMING)
