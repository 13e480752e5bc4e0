"""Lucene queries as text. Terms are folded words or name keys, so users' text never becomes query syntax."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

# Lucene splits longer tokens.
LONGEST_TERM = 120
# Far below Lucene's limit of 1,024 clauses in a query.
MOST_WORDS = 32


class Field(StrEnum):
    TEXT = "contents"
    NAMES = "names"
    """The words of the name and the aliases."""
    ANCHORS = "anchors"
    """The key of every name and anchor, repeated more often the more links it has."""
    RESERVED = "reserved"
    """The keys that only pages reserved for training use."""
    VARIANTS = "variants"
    """The keys of acronyms and short forms."""
    CONTEXT = "context"
    """The words of the title's disambiguation context."""
    FACTS = "facts"
    TYPE = "type"


def clipped(key: str) -> str:
    return key[:LONGEST_TERM]


def term(field: Field, key: str, boost: float = 1) -> str:
    return field + ":" + key[:LONGEST_TERM] + _boosted(boost) if key else ""


def fuzzy(field: Field, key: str, edits: int | None = None) -> str:
    """By default, a longer key allows more edits."""
    edits = (len(key) > 3) + (len(key) > 6) if edits is None else edits
    return f"{field}:{clipped(key)}~{edits}" if key else ""


def prefixed(field: Field, start: str) -> str:
    return f"{field}:{clipped(start)}*" if start else ""


def any_of(clauses: Iterable[str], boost: float = 1) -> str:
    return _group(list(filter(None, clauses)), "", boost)


def all_of(clauses: Iterable[str], boost: float = 1) -> str:
    return _group(list(filter(None, clauses)), "+", boost)


def _group(clauses: list[str], sign: str, boost: float) -> str:
    """Needless brackets and boosts cost Lucene as much as a term does."""
    if not clauses or (len(clauses) == 1 and boost == 1):
        return "".join(clauses)
    return f"({sign}{f' {sign}'.join(clauses)}){_boosted(boost)}"


@lru_cache(maxsize=256)
def _boosted(boost: float) -> str:
    return f"^{boost}" * (boost != 1)


def each_word(field: Field, words: list[str]) -> list[str]:
    return [field + ":" + word[:LONGEST_TERM] for word in words[:MOST_WORDS]]


def preferring(required: str, preferred: Iterable[str]) -> str:
    """What matches `required`, ranked higher for each preferred clause that it matches."""
    others = " ".join(filter(None, preferred))
    return f"(+{required} {others})" if required and others else required


def without(required: str, excluded: Iterable[str]) -> str:
    return preferring(required, (f"-{clause}" for clause in excluded if clause))
