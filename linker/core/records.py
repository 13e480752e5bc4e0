"""What the linker takes and gives. Offsets are half-open and count characters."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from enum import Enum
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from linker.core.highlighting import Mark, to_html

if TYPE_CHECKING:
    from pandas import DataFrame

# A long novel has about three million.
MAX_DOCUMENT_CHARACTERS = 10_000_000


class Pause(Enum):
    """Among the documents of `link_many`, it has those before it answered without waiting for a full batch."""

    PAUSE = "pause"


PAUSE: Final = Pause.PAUSE


class Span(NamedTuple):
    """A name to link. Its type is guessed when empty."""

    start: int
    end: int
    type: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    id: str = ""
    spans: tuple[Span, ...] | None = None
    """The names to link. With `None`, the linker finds them."""
    language: str = ""
    """`en`, `es` or `zh`. It is detected when empty."""
    is_row: bool = False
    """A row of a table: the first line is the cell to link, and each further line is another cell."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entity that a name could mean. Its id is empty when it is a link target outside the KB."""

    id: str
    title: str
    probability: float


@dataclass(frozen=True, slots=True)
class Matched:
    """What a name and the text around it share with the entry that it links to."""

    name: str
    """The entry's name or alias that is most like it. Empty when none is alike."""
    facts: tuple[tuple[str, str], ...]
    """The entry's facts whose values stand nearby."""
    words: tuple[str, ...]
    """Further words nearby that the entry's text has too."""

    def phrases(self) -> list[str]:
        return [
            *[f"name “{self.name}”"] * bool(self.name),
            *(f"{label} “{value}”" for label, value in self.facts),
            *[f"nearby words {', '.join(self.words)}"] * bool(self.words),
        ]

    def to_dict(self) -> dict[str, Any]:
        facts = [{"name": label, "value": value} for label, value in self.facts]
        return {"name": self.name, "facts": facts, "words": list(self.words)}


@dataclass(frozen=True, slots=True)
class Explanation:
    candidates: tuple[Candidate, ...]
    """Every candidate that was weighed, the most probable first."""
    evidence: tuple[tuple[str, float], ...] = ()
    """Each kind of evidence with how far it favours the answer over its closest rival, in log odds."""
    matched: Matched | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    """A name in a document, and what it means."""

    start: int
    end: int
    text: str
    type: str
    link: str
    """The KB id, or the cluster's id when `nil`."""
    nil: bool
    title: str
    confidence: float
    """The probability that the entity is right, or for a NIL that the KB lacks it."""
    qid: str = ""
    url: str = ""
    explanation: Explanation | None = None
    nearest: str = ""
    """For a NIL that had a candidate, the id of the likeliest entry."""
    nearest_title: str = ""
    unsure: bool = False
    """The nearest entry is only too doubtful to link, and the KB may well have the entity."""

    def to_dict(self) -> dict[str, Any]:
        """The mention as every JSON output holds it."""
        fields = {name: getattr(self, name) for name in _ALWAYS_WRITTEN}
        fields.update({name: value for name in ("qid", "url") if (value := getattr(self, name))})
        if self.nearest:
            fields.update({name: getattr(self, name) for name in _OF_THE_NEAREST})
        if self.explanation:
            fields["candidates"] = [asdict(candidate) for candidate in self.explanation.candidates]
            fields["evidence"] = dict(self.explanation.evidence)
            if self.explanation.matched:
                fields["matched"] = self.explanation.matched.to_dict()
        return fields


_ALWAYS_WRITTEN = ("start", "end", "text", "type", "link", "nil", "title", "confidence")
_OF_THE_NEAREST = ("nearest", "nearest_title", "unsure")
TABLE_COLUMNS = ("id", *_ALWAYS_WRITTEN, "qid", "url", *_OF_THE_NEAREST)
_cells_of = attrgetter(*TABLE_COLUMNS[1:])


@dataclass(frozen=True, slots=True)
class LinkedDocument:
    id: str
    text: str
    mentions: tuple[Mention, ...]
    language: str = "en"

    def to_dict(self) -> dict[str, Any]:
        """The document as `link-text` writes it."""
        return {"id": self.id, "mentions": [mention.to_dict() for mention in self.mentions]}

    def rows(self) -> list[tuple[Any, ...]]:
        """A row of `TABLE_COLUMNS` for each mention."""
        return [(self.id, *_cells_of(mention)) for mention in self.mentions]

    def to_frame(self) -> DataFrame:
        """A pandas table with a row for each mention."""
        return to_frame([self])

    def pieces(self) -> Iterator[tuple[str, Mention | None]]:
        """The whole text in order. Of mentions that overlap, the later gets only what is left, which may be nothing."""
        position = 0
        for mention in sorted(self.mentions, key=lambda mention: (mention.start, -mention.end)):
            yield self.text[position : mention.start], None
            yield self.text[max(position, mention.start) : mention.end], mention
            position = max(position, mention.end)
        yield self.text[position:], None

    def _repr_html_(self) -> str:
        marked = (
            (text, Mark(one.link, one.title, one.type, one.nil, one.confidence) if one else None)
            for text, one in self.pieces()
        )
        return to_html(marked, len(self.text))


def to_frame(documents: Iterable[LinkedDocument]) -> DataFrame:
    """A pandas table with a row for each mention. Its index is the position of the mention's document."""
    from pandas import DataFrame, Index

    placed = [(position, row) for position, linked in enumerate(documents) for row in linked.rows()]
    positions = Index([position for position, _ in placed], dtype=int, name="document")
    return DataFrame([row for _, row in placed], positions, TABLE_COLUMNS)


@dataclass(frozen=True, slots=True)
class Hit:
    """A KB entry that a search found."""

    id: str
    title: str
    type: str
    snippet: str
    """The opening of its text, or else its facts."""
    qid: str = ""
    url: str = ""


def row_document(cell: str, other_cells: Iterable[str] = (), row_id: str = "") -> Document:
    """A table's row as the linker reads it."""
    name, *others = (" ".join(one.split()) for one in (cell, *other_cells))
    return Document("\n".join([name, *filter(None, others)]), row_id, (Span(0, len(name)),), is_row=True)
