"""Everything that a segment stores about a run of entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import orjson
import pyarrow as pa
from numpy.typing import NDArray

from indexer.build.naming import NameTable, naming
from indexer.build.vectors import TEXT_CHARACTERS, entry_vectors
from indexer.entity_types.fact_classes import MIXED_CLASSES, normalise_class
from indexer.entity_types.from_text import guess_types
from indexer.records import ENTITY_TYPES, PERSON, Entry
from indexer.store.entity import Entity
from indexer.store.schema import ROW, WEIGHT_BITS, Trait, Vector
from indexer.text.bags import Bags, Floats
from indexer.text.name_runs import name_terms
from indexer.text.tokens import Tokens
from indexer.text.topics import topics, unit_rows
from indexer.text.weighting import Weighting

# Plain numbers, since arithmetic on flags is slow.
_IN_KB, _DISAMBIGUATION, _PLACE_QUALIFIER = int(Trait.IN_KB), int(Trait.DISAMBIGUATION), int(Trait.PLACE_QUALIFIER)
# A page may open with an infobox about something else, so a text that is clear outweighs the class.
_TRUST_IN_CLASS = 0.35


@dataclass(frozen=True)
class Description:
    rows: NDArray[np.void]
    """Their `vectors_start` and `label_start` count from this run's first entity."""
    vectors: NDArray[np.uint32]
    labels: bytes
    names: pa.Table
    records: list[str]


def describe(
    first_row: int,
    entities: Sequence[Entity],
    link_vectors: Mapping[Vector, Bags],
    class_types: Mapping[str, str],
    weighting: Weighting,
) -> Description:
    entries = [entity.entry for entity in entities]
    namings = list(map(naming, entities))
    names, qualifiers, _, aliases = zip(*namings, strict=True)
    name_tokens, texts = Tokens(names), Tokens([entry.text[:TEXT_CHARACTERS] for entry in entries])
    facts = [_fact_text(entry) if entry.facts or entry.type else "" for entry in entries]
    alias_texts = list(map(", ".join, aliases))
    vectors, entry_topics = entry_vectors(name_tokens, alias_texts, list(qualifiers), texts, facts, weighting)
    vectors |= link_vectors

    rows = np.zeros(len(entities), ROW)
    _fill_from_links(rows, entities)
    _fill_from_names(rows, name_tokens)
    rows["text_words"] = np.diff(texts.bounds)
    rows["traits"] = list(map(_traits, entities, qualifiers))
    link_topics = topics([vectors[Vector.LINK_TEXT], vectors[Vector.LINK_NEIGHBOURS]], len(rows))
    rows["topic"], rows["link_topic"] = ((unit_rows(matrix) * 127).round() for matrix in (entry_topics, link_topics))
    types = type_probabilities(entries, class_types)
    rows["types"] = (types * 255).round()

    table, records, labels = NameTable(first_row), [], []
    for entity, called, likeliest in zip(entities, namings, types.argmax(axis=1).tolist(), strict=True):
        entry, guess = entity.entry, ENTITY_TYPES[likeliest]
        records.append(table.add(entity, called, entry.type or guess, guess == PERSON))
        labels.append(orjson.dumps((entry.id, entry.name, entry.type or guess, entry.qid, entry.url)))
    rows["label_length"] = lengths = np.array(list(map(len, labels)))
    rows["label_start"] = lengths.cumsum() - lengths
    return Description(rows, _pack(rows, vectors), b"".join(labels), table.to_arrow(), records)


def _fact_text(entry: Entry) -> str:
    """A user's own type counts as a fact."""
    return ", ".join([entry.type * (entry.type not in ENTITY_TYPES), *(value for _, value in entry.facts)])


def _fill_from_links(rows: NDArray[np.void], entities: Sequence[Entity]) -> None:
    names = [name for entity in entities for name in entity.names]
    owners = np.repeat(np.arange(len(entities)), [len(entity.names) for entity in entities])

    def totals(counts: list[int]) -> NDArray[np.int64]:
        return np.bincount(owners, counts, len(entities))

    links = totals([name.links for name in names])
    capitalised = totals([0 if name.string[0].islower() else name.links for name in names])
    rows["links"] = np.minimum(links, 2**32 - 1)
    rows["reserved_links"] = np.minimum(totals([name.reserved_links for name in names]), 2**32 - 1)
    rows["capitalised_share"] = 255 * (capitalised + 1) / (links + 1)


def _fill_from_names(rows: NDArray[np.void], names: Tokens) -> None:
    first, stop = names.bounds[:-1], names.bounds[1:]
    rows["name_term"] = name_terms(names, first, stop)
    rows["first_word"] = name_terms(names, first, np.minimum(first + 1, stop))
    rows["last_word"] = name_terms(names, np.maximum(stop - 1, first), stop)


def _traits(entity: Entity, qualifier: str) -> int:
    after_comma = bool(qualifier) and not (entity.entry.title or entity.entry.name).endswith(")")
    return (
        _IN_KB * entity.in_kb
        | _DISAMBIGUATION * (entity.is_disambiguation or qualifier == "disambiguation")
        | _PLACE_QUALIFIER * after_comma
    )


def type_probabilities(entries: Sequence[Entry], class_types: Mapping[str, str]) -> Floats:
    """The KB's own type is trusted. Otherwise the guess from name and text is mixed with the infobox class's type."""
    names = [f"{entry.name} ({entry.type})" if entry.type else entry.name for entry in entries]
    types = guess_types(names, [entry.text for entry in entries])
    for at, entry in enumerate(entries):
        is_given = entry.type in ENTITY_TYPES
        fact_class = entry.fact_class and normalise_class(entry.fact_class)
        if known := entry.type if is_given else fact_class not in MIXED_CLASSES and class_types.get(fact_class):
            trust = 1 if is_given else _TRUST_IN_CLASS
            types[at] *= 1 - trust
            types[at, ENTITY_TYPES.index(known)] += trust
    return types


def _pack(rows: NDArray[np.void], vectors: Mapping[Vector, Bags]) -> NDArray[np.uint32]:
    """All of an entity's vectors lie together, so that one read fetches them."""
    for vector in Vector:
        rows["vector_lengths"][:, vector] = np.bincount(vectors[vector].owners, minlength=len(rows))
    lengths = rows["vector_lengths"].sum(axis=1, dtype=np.int64)
    rows["vectors_start"] = lengths.cumsum() - lengths
    every = Bags.join([vectors[vector] for vector in Vector])
    packed = every.terms << WEIGHT_BITS | (every.weights * ((1 << WEIGHT_BITS) - 1)).round().astype(np.int64)
    return packed[every.owners.argsort(kind="stable")].astype(np.uint32)
