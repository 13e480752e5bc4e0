"""Everything that a segment stores about a run of entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import orjson
import pyarrow as pa
from numpy.typing import NDArray

from indexer.build.naming import NameTable, aliases_among, exact_strings, name_and_qualifier
from indexer.build.vectors import TEXT_CHARACTERS, entry_vectors
from indexer.entity_types.fact_classes import MIXED_CLASSES, normalise_class
from indexer.entity_types.from_text import guess_types
from indexer.records import ENTITY_TYPES, PERSON, Entry
from indexer.store.entity import Entity
from indexer.store.schema import ROW, WEIGHT_BITS, Trait, Vector
from indexer.text.bags import Bags, Floats
from indexer.text.name_runs import name_terms
from indexer.text.tokens import Tokens
from indexer.text.weighting import Weighting, unit_rows

_TRUST_IN_CLASS = 0.8
_LINK_TOPIC_WEIGHT = 0.6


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
    names, qualifiers = zip(*map(name_and_qualifier, entities), strict=True)
    strings = [exact_strings(entity, name) for entity, name in zip(entities, names, strict=True)]
    name_tokens, texts = Tokens(names), Tokens([entry.text[:TEXT_CHARACTERS] for entry in entries])
    aliases = [", ".join(aliases_among(tally)) for tally in strings]
    facts = [
        ", ".join([entry.type * (entry.type not in ENTITY_TYPES), *(value for _, value in entry.facts)])
        for entry in entries
    ]
    vectors, whole_text = entry_vectors(name_tokens, aliases, list(qualifiers), texts, facts, weighting)
    vectors |= link_vectors

    rows = np.zeros(len(entities), ROW)
    _fill_from_links(rows, entities)
    _fill_from_names(rows, name_tokens)
    rows["text_words"] = np.diff(texts.bounds)
    rows["traits"] = [_traits(entity, qualifier) for entity, qualifier in zip(entities, qualifiers, strict=True)]
    topics = weighting.topics(whole_text, len(rows))
    topics += _LINK_TOPIC_WEIGHT * weighting.topics(vectors[Vector.LINK_TEXT], len(rows))
    rows["topic"] = (unit_rows(topics) * 127).round()
    types = _type_probabilities(entries, class_types)
    rows["types"] = (types * 255).round()

    table, records, labels = NameTable(), [], []
    for at, (entity, likeliest) in enumerate(zip(entities, types.argmax(axis=1).tolist(), strict=True)):
        entry, guess = entity.entry, ENTITY_TYPES[likeliest]
        records.append(table.add(first_row + at, entity, strings[at], entry.type or guess, guess == PERSON))
        labels.append(orjson.dumps((entry.id, entry.name, entry.type or guess, entry.qid, entry.url)))
    rows["label_length"] = lengths = np.array(list(map(len, labels)))
    rows["label_start"] = lengths.cumsum() - lengths
    return Description(rows, _pack(rows, vectors), b"".join(labels), table.to_arrow(), records)


def _fill_from_links(rows: NDArray[np.void], entities: Sequence[Entity]) -> None:
    counts = np.zeros((len(entities), 3))
    for at, entity in enumerate(entities):
        if names := entity.names:
            capitalised = sum(name.links for name in names if not name.string[0].islower())
            counts[at] = sum(name.links for name in names), sum(name.reserved_links for name in names), capitalised
    rows["links"], rows["reserved_links"] = np.minimum(counts[:, :2], 2**32 - 1).T
    rows["capitalised_share"] = 255 * (counts[:, 2] + 1) / (counts[:, 0] + 1)


def _fill_from_names(rows: NDArray[np.void], names: Tokens) -> None:
    first, stop = names.bounds[:-1], names.bounds[1:]
    rows["name_term"] = name_terms(names, first, stop)
    rows["first_word"] = name_terms(names, first, np.minimum(first + 1, stop))
    rows["last_word"] = name_terms(names, np.maximum(stop - 1, first), stop)


def _traits(entity: Entity, qualifier: str) -> int:
    after_comma = bool(qualifier) and not (entity.entry.title or entity.entry.name).endswith(")")
    return (
        Trait.IN_KB.value * entity.in_kb
        | Trait.DISAMBIGUATION.value * (entity.is_disambiguation or qualifier == "disambiguation")
        | Trait.PLACE_QUALIFIER.value * after_comma
    )


def _type_probabilities(entries: Sequence[Entry], class_types: Mapping[str, str]) -> Floats:
    """The KB's own type is trusted, then the infobox class's, then the guess from name and text."""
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
