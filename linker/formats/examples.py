"""Reading labelled mentions, corrected output and rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from indexer.io.cells import cell_text, heading_key
from indexer.io.errors import InputError, KblinkError, raising
from indexer.io.rows import read_rows
from indexer.store.teaching import Mark, Marked
from indexer.text.folding import tidy
from linker.core.records import row_document
from linker.formats.tac_markup import SourceDocument

_YES, _NO = ("x", "yes", "true", "1"), ("", "no", "false", "0")
_NIL = re.compile(r"NIL\d*")
_ANSWER_COLUMN = re.compile(
    r"(match_)*(link|title|confidence|nearest|nearest_title|unsure|group|candidate_\d+.*)|confirmed|mention"
)

type Record = Mapping[str, Any]


@dataclass
class Lessons:
    """What one call teaches."""

    texts: Mapping[str, str | SourceDocument] = field(default_factory=dict)
    """By id, for output that lacks them. Its offsets count the markup, if there is any."""
    column: str = ""
    """The one that `match-table` matched."""
    documents: list[Marked] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    """Where each id is first given."""
    unconfirmed: int = 0

    def read_examples(self, path: Path, encoding: str) -> None:
        count = len(self.documents)
        for row in raising(read_rows(path, [(("spans", "mentions", "link"), "")], encoding)):
            self.add_example({heading_key(key): value for key, value in row.cells}, f"{path}, {row.place}")
        if len(self.documents) == count:
            raise InputError(
                path, "holds no example. Add a column 'confirmed', with an x in each row that you checked."
            )

    def read_rules(self, path: Path, encoding: str) -> None:
        for row in raising(read_rows(path, [("text", ""), ("link", "")], encoding)):
            self.add_rule(_text(row.get("text")), _text(row.get("link")), f"{path}, {row.place}")

    def add_rule(self, text: str, link: str, place: str) -> None:
        if not (text := tidy(text)):
            raise KblinkError(f"{place}: the text is empty. Give the name that the rule is about.")
        if self.rules.setdefault(text, link) != link:
            raise KblinkError(f"{place}: {text!r} has the links {self.rules[text]!r} and {link!r}. Keep one rule.")
        self.places.setdefault(link, place)

    def add_example(self, record: Record, place: str) -> None:
        try:
            marked = self._marked(record)
        except KblinkError as error:
            raise KblinkError(f"{place}: {error}") from None
        if marked:
            self.documents.append(marked)
            for mark in marked.marks:
                self.places.setdefault(mark.link, place)

    def _marked(self, record: Record) -> Marked | None:
        """All labelled spans count. Of kblink's own output, only what is confirmed does."""
        name = _text(record.get("id"))
        if "spans" in record:
            text, marks = self._marks(name, record.get("text"), _objects(record, "spans"))
            is_complete = _is_set(record, "complete")
            return Marked(name, text, marks, _is_set(record, "row"), is_complete) if marks or is_complete else None
        answers = _objects(record, "mentions") if "mentions" in record else [record]
        confirmed = [one for one in answers if _is_set(one, "confirmed")]
        self.unconfirmed += len(answers) - len(confirmed)
        if not confirmed:
            return None
        if "mentions" not in record and (self.column or not {"start", "end"} <= record.keys()):
            return self._row(record)
        return Marked(name, *self._marks(name, record.get("source_text"), [{"link": None, **one} for one in confirmed]))

    def _marks(self, name: str, given: Any, spans: Sequence[Record]) -> tuple[str, tuple[Mark, ...]]:
        """The text that the linker reads, and the spans in it."""
        source = self.texts.get(name)
        if isinstance(source, SourceDocument) and given in (None, source.source):
            return source.text, tuple(_mark(source.text, _without_markup(source, span)) for span in spans)
        if not isinstance(text := source if given is None else given, str):
            raise KblinkError(f"the text of the document {name!r} is missing. Name its file with --docs.")
        return text, tuple(_mark(text, span) for span in spans)

    def _row(self, record: Record) -> Marked:
        column = heading_key(self.column or "text")
        if not (cell := _text(record.get(column))):
            raise KblinkError(f"there is no name under {column!r}. Name the matched column with --column.")
        others = [_text(value) for key, value in record.items() if key != column and not _ANSWER_COLUMN.fullmatch(key)]
        # Where the table had a column `link` of its own, the answer's has a prefix.
        link = max((key for key in record if re.fullmatch(r"(match_)*link", key)), key=len, default="link")
        text = row_document(cell, others).text
        span = {"start": 0, "end": len(text.partition("\n")[0]), "link": record.get(link)}
        return Marked("", text, (_mark(text, span | {"mention": record.get("mention")}),), is_row=True)


def as_record(marked: Marked) -> dict[str, Any]:
    """The form that is read back."""
    spans = [
        {"start": one.start, "end": one.end, "link": one.link or None} | ({} if one.is_mention else {"mention": False})
        for one in marked.marks
    ]
    flags = {name: True for name, is_set in (("row", marked.is_row), ("complete", marked.is_complete)) if is_set}
    return {"id": marked.id, "text": marked.text, "spans": spans, **flags}


def _offsets(text: str, span: Record) -> tuple[int, int]:
    # pandas writes 9 as 9.0 in a column that has gaps.
    first, last = (re.sub(r"\.0+$", "", _text(span.get(key))) for key in ("start", "end"))
    if not (first.isdecimal() and last.isdecimal() and int(first) < int(last) <= len(text)):
        raise KblinkError(f"{first!r} to {last!r} is no span in {len(text):,} characters. Ends are exclusive.")
    return int(first), int(last)


def _without_markup(markup: SourceDocument, span: Record) -> Record:
    start, end = markup.to_text(*_offsets(markup.source, span))
    return {**span, "start": start, "end": end}


def _mark(text: str, span: Record) -> Mark:
    start, end = _offsets(text, span)
    if not (name := tidy(text[start:end])):
        raise KblinkError(f"{start} to {end} holds only spaces. Correct the offsets.")
    if (shown := tidy(_text(span.get("text")))) and shown != name:
        raise KblinkError(f"{start} to {end} is {name!r:.60}, not {shown!r:.60}. Give the text that was linked.")
    if _text(span.get("mention")) and not _is_set(span, "mention"):
        return Mark(start, end, "", False)
    if "link" not in span:
        raise KblinkError(f"{name!r:.60} has no link. Give an id, or null for not in the KB.")
    link = _text(span["link"])
    return Mark(start, end, "" if _NIL.fullmatch(link) else link)


def _objects(record: Record, key: str) -> Sequence[Record]:
    items = record[key]
    if not isinstance(items, list | tuple) or not all(isinstance(one, Mapping) for one in items):
        raise KblinkError(f"{key} is {items!r:.60}. Give a list of objects with start, end and link.")
    return items


def _is_set(fields: Record, key: str) -> bool:
    if (mark := _text(fields.get(key)).lower()) not in (*_YES, *_NO):
        raise KblinkError(f"{key} is {mark!r:.60}. Give x, yes, true or 1, or else no, false, 0 or nothing.")
    return mark in _YES


def _text(value: Any) -> str:
    return "" if value is None else cell_text(value).strip()
