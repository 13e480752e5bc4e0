"""The EDL layout of TAC 2015: run, mention id, text, `DOCID:beg-end`, link, type, NAM or NOM, confidence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from indexer.io.cells import defuse_formula
from indexer.io.errors import InputError
from indexer.records import UNKNOWN_TYPE
from indexer.text.folding import tidy
from linker.core.records import Mention
from linker.formats.tac_rows import filled_rows, holds_json, is_nil, parse_confidence, tab_confidence, tab_link
from linker.formats.tac_runs import Answer

_PLACE = re.compile(r"(.+): ?(\d{1,12}) ?[-–] ?(\d{1,12})")
_LAYOUT = "run, mention id, text, DOCID:beg-end, link, type, NAM or NOM, confidence"
_HEADER_SEARCH_ROWS = 10


@dataclass(frozen=True, slots=True)
class EdlMention:
    """A span, half-open, and its answer. The answer's `query_id` is the span as the layout writes it."""

    document_id: str
    start: int
    end: int
    answer: Answer
    kind: str = "NAM"


class EdlWriter:
    """Numbers the mentions across documents."""

    def __init__(self, stream: TextIO, run_id: str = "kblink") -> None:
        self._stream, self._run_id = stream, run_id
        self._count = 0

    def write(self, document_id: str, mentions: Iterable[Mention]) -> None:
        """Write one document's mentions, whose offsets must be those of its source. If one is refused, none is."""
        # Scorers take no white space in an id.
        document_id = re.sub(r"\s", lambda space: quote(space[0]), document_id)
        rows = []
        for number, mention in enumerate(mentions, self._count + 1):
            text, place = defuse_formula(tidy(mention.text)), f"{document_id}:{mention.start}-{mention.end - 1}"
            answer = (tab_link(mention), tidy(mention.type) or UNKNOWN_TYPE, "NAM", tab_confidence(mention))
            rows.append("\t".join((self._run_id, f"M{number:07}", text, place, *answer)) + "\n")
        self._count += len(rows)
        self._stream.write("".join(rows))


def is_edl(path: Path, encoding: str = "utf-8") -> bool:
    rows = islice(filled_rows(path, encoding), _HEADER_SEARCH_ROWS)
    return not holds_json(path, encoding) and any(_place(cells) for _, cells in rows)


def read_edl(path: Path, encoding: str = "utf-8") -> dict[str, EdlMention]:
    """The mentions by `DOCID:beg-end`. Of several lines for one span, the most confident counts."""
    mentions: dict[str, EdlMention] = {}
    for number, (place, cells) in enumerate(filled_rows(path, encoding)):
        is_heading = not any(map(_PLACE.fullmatch, cells)) and not re.search(r"\d", "".join(cells[3:4]))
        if is_heading and not mentions and number < _HEADER_SEARCH_ROWS and is_edl(path, encoding):
            continue
        mention = _mention(cells, path, place)
        earlier = mentions.setdefault(mention.answer.query_id, mention)
        if (mention.answer.confidence or 0) > (earlier.answer.confidence or 0):
            mentions[mention.answer.query_id] = mention
    return mentions


def _place(cells: list[str]) -> re.Match[str] | None:
    return _PLACE.fullmatch(cells[3]) if len(cells) > 4 else None


def _mention(cells: list[str], path: Path, place: str) -> EdlMention:
    found = _place(cells)
    if not found or not cells[4]:
        raise InputError(path, f"{' '.join(cells)[:60]!r} is not an EDL row. Write, between tabs: {_LAYOUT}.", place)
    document_id, start, last = found[1], int(found[2]), int(found[3])
    if last < start:
        raise InputError(path, f"the span {cells[3]!r} ends before it begins. Correct it.", place)
    link, entity_type, kind, confidence = [*cells[4:8], "", "", ""][:4]
    probability = parse_confidence(confidence, path, place)
    nil = is_nil(link)
    link = "NIL" + link[3:] if nil else link
    answer = Answer(f"{document_id}:{start}-{last}", link, nil, entity_type.upper(), probability, cells[2])
    return EdlMention(document_id, start, last + 1, answer, kind.upper() or "NAM")
