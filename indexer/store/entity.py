"""An entity as Lucene stores it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import orjson

from indexer.records import Entry, Fact


class Name(NamedTuple):
    """A string that links to an entity, or that a redirect, list or disambiguation page gives it."""

    string: str
    links: int = 0
    kinds: int = 0
    reserved_links: int = 0
    """Those of its links that are on pages reserved for training."""


class Label(NamedTuple):
    """What an answer shows of an entity. A link target outside the KB has no id."""

    id: str
    title: str
    type: str
    qid: str
    url: str


def entry_to_json(entry: Entry) -> bytes:
    return orjson.dumps(entry, default=list)


def entry_from_fields(fields: dict[str, Any]) -> Entry:
    facts = tuple(Fact(*fact) for fact in fields.pop("facts", ()))
    aliases = tuple(fields.pop("aliases", ()))
    return Entry(**fields, aliases=aliases, facts=facts)


@dataclass(slots=True)
class Entity:
    """A KB entry, or a link target outside the KB, with the strings that lead to it."""

    entry: Entry
    names: list[Name] = field(default_factory=list)
    is_disambiguation: bool = False

    @property
    def in_kb(self) -> bool:
        return bool(self.entry.id)

    def to_json(self) -> str:
        given = {name: value for name in Entry.__slots__ if (value := getattr(self.entry, name))}
        return orjson.dumps([given, self.names, self.is_disambiguation], default=list).decode()

    @classmethod
    def from_json(cls, stored: str) -> Self:
        fields, names, is_disambiguation = orjson.loads(stored)
        return cls(entry_from_fields(fields), [Name(*name) for name in names], is_disambiguation)
