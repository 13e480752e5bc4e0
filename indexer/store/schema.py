"""The layout of a segment's arrays. Changing it, or how text is hashed, makes a new format version."""

from enum import IntEnum, IntFlag

import numpy as np
from numpy.typing import DTypeLike, NDArray

TOPIC_DIMENSIONS = 64
NAME_DIMENSIONS = 128
WEIGHT_BITS = 10


class Vector(IntEnum):
    """The TF-IDF vectors of an entity, in the order in which they are stored."""

    TEXT = 0
    TEXT_NAMES = 1
    """The other names in its text."""
    LINK_TEXT = 2
    """The words around links to it."""
    LINK_NAMES = 3
    LINK_NEIGHBOURS = 4
    """The words right beside links to it, by position."""
    FACTS = 5
    QUALIFIER = 6
    """The title's disambiguation context."""
    NAME_WORDS = 7
    ALIAS_WORDS = 8


LINK_VECTORS = (Vector.LINK_TEXT, Vector.LINK_NAMES, Vector.LINK_NEIGHBOURS)


class Trait(IntFlag):
    IN_KB = 1
    """Without it, the row is a link target outside the KB."""
    DISAMBIGUATION = 2
    PLACE_QUALIFIER = 4
    """The disambiguation context follows a comma."""


class Kind(IntFlag):
    """How a string names an entity, other than by linking to it."""

    TITLE = 1
    NAME = 2
    """The title without its disambiguation context."""
    ALIAS = 4
    """An alias, a redirect or an entry of a name list."""
    SENSE = 8
    """A disambiguation page for the string lists the entity."""
    CORE = 16
    """A name without its article or company suffix."""
    ACRONYM = 32
    SHORT = 64
    """A name without its middle parts, or with an initial for its first."""
    RESERVED = 128
    """Only reserved pages know this key, so Lucene holds it in a field that training leaves out."""


NAMING = int(Kind.TITLE | Kind.NAME | Kind.ALIAS)
"""The kinds that are names of the entity. A plain number, since arithmetic on flags is slow."""
GIVEN_KINDS = Kind.TITLE | Kind.NAME | Kind.ALIAS | Kind.SENSE


class Space(IntEnum):
    """The lookups that share the name table. Each salts its hashes."""

    KEY = 1
    EXACT = 2
    ID = 3
    TITLE = 4


ROW = np.dtype(
    [
        ("vectors_start", "<i8"),
        ("label_start", "<i8"),
        ("label_length", "<u4"),
        ("links", "<u4"),
        ("reserved_links", "<u4"),
        ("name_term", "<u4"),
        ("first_word", "<u4"),
        ("last_word", "<u4"),
        ("text_words", "<u2"),
        ("vector_lengths", "u1", len(Vector)),
        ("types", "u1", 4),
        ("traits", "u1"),
        ("capitalised_share", "u1"),
        ("topic", "i1", TOPIC_DIMENSIONS),
        ("link_topic", "i1", TOPIC_DIMENSIONS),
    ]
)
NAME = np.dtype([("row", "<u4"), ("links", "<u4"), ("reserved_links", "<u2"), ("kinds", "u1")])
PAGE = np.dtype([("start", "<i8"), ("length", "<u4"), ("reserved", "?")])
EXAMPLE = np.dtype([("row", "<u4"), ("page", "<u4"), ("start", "<u4"), ("end", "<u4")])


class Naming(IntEnum):
    """How a string names an entry of the user's own."""

    MAIN = 0
    ALIAS = 1
    SHORTENED = 2
    """A name without what stands in brackets or describes a listed share."""
    CODE = 3
    INITIALS = 4


# One of the entries that a name can mean. `uses` counts the examples in which it did.
BEARER = np.dtype([("entry", "<u4"), ("uses", "<u2"), ("naming", "u1")])
# One value of an entry's facts. `column` is a hash of the heading, below 64.
VALUE = np.dtype([("key", "<u8"), ("number", "<f4"), ("rarity", "<f2"), ("column", "u1")])
OWN_ENTRY = np.dtype(
    [
        ("row", "<u4"),
        ("name", "<u4"),
        ("key", "<u8"),
        ("popularity", "<f4"),
        ("names", "<u2"),
        ("longest_name", "<u2"),
        ("description_words", "<u2"),
        ("has_type", "?"),
    ]
)


def _ragged(name: str, dtype: DTypeLike, offsets: str = "<i8") -> dict[str, np.dtype]:
    return {name: np.dtype(dtype), f"{name}_offsets": np.dtype(offsets)}


def _searched(kind: str) -> dict[str, np.dtype]:
    return {
        **_ragged(f"own_{kind}_terms", "<u4"),
        f"own_{kind}_vocabulary": np.dtype("<u4"),
        **_ragged(f"own_{kind}_postings", "<i4", offsets="<i4"),
        f"own_{kind}_postings_weights": np.dtype("<f4"),
    }


ROSTER = {
    **_searched("name"),
    **_ragged("own_name_text", "u1"),
    **_ragged("own_name_bearers", BEARER),
    "own_keys": np.dtype("<u8"),
    "own_key_names": np.dtype("<u4"),
    **_searched("entry"),
    "own_entries": OWN_ENTRY,
    "own_centres": np.dtype([("vector", "i1", NAME_DIMENSIONS)]),
    **_ragged("own_entry_values", VALUE),
    "own_value_keys": np.dtype("<u8"),
    "own_values": np.dtype([("uses", "<u4"), ("columns", "<u8")]),
    # Only the first segment with entries of the user's own has these.
    "own_vector_terms": np.dtype("<u4"),
    "own_vectors": np.dtype("i1"),
}


def typed_by_text(records: NDArray[np.void]) -> NDArray[np.bool_]:
    """Which entities' types were guessed with the help of their text. A type that the KB gives is certain."""
    return (records["text_words"] > 0) & (records["types"].max(axis=1) < 255)


ARRAYS: dict[str, np.dtype] = {
    "rows": ROW,
    # A term in the high bits and its weight in the low ones.
    "vectors": np.dtype("<u4"),
    "labels": np.dtype("u1"),
    "name_hashes": np.dtype("<u8"),
    "names": NAME,
    **ROSTER,
    # Only the base has these.
    "idf_terms": np.dtype("<u4"),
    "idf": np.dtype("u1"),
    "pages": PAGE,
    "page_texts": np.dtype("u1"),
    "example_hashes": np.dtype("<u8"),
    "examples": EXAMPLE,
    "reserved_examples": EXAMPLE,
    # Only a delta has this: all earlier rows that have been replaced or removed, ascending. The newest list counts.
    "hidden_rows": np.dtype("<u4"),
}


def anchor_repeats(links: NDArray[np.integer], kinds: NDArray[np.uint8]) -> NDArray[np.integer]:
    """Lucene ranks the entities of one key by how often each repeats it."""
    return 1 + np.frexp(links)[1] + (kinds & NAMING > 0)
