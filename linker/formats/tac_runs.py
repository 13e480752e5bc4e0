"""Answers to TAC queries: gold files and runs of every year, and our own JSON Lines runs."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any

from indexer.io.cells import cell_text
from indexer.io.errors import InputError, raising
from indexer.io.json_rows import read_json
from indexer.io.row_writing import json_records, writing_rows
from indexer.io.rows import JSON_FORMATS
from indexer.io.writing import replacing
from indexer.records import ENTITY_TYPES, UNKNOWN_TYPE
from linker.core.records import Candidate, Mention
from linker.formats.tac_rows import (
    filled_rows,
    holds_json,
    is_nil,
    parse_confidence,
    parse_number,
    tab_confidence,
    tab_link,
)

_HEADING = re.compile(
    r"(?P<id>#? ?(?:query[ _-]?(?:id)?|q?id))|(?P<link>link|answer|(?:kb|entity)[ _-]?id)"
    r"|(?P<type>(?:entity[ _-]?)?type)|(?P<confidence>confidence|score)",
    re.IGNORECASE,
)
_HEADER_SEARCH_ROWS = 10
# The first four are those of a TAC run, so a table is scored like one.
_TABLE_HEADINGS = ("id", "link", "type", "confidence", "nil", "name", "title", "qid", "url")


@dataclass(frozen=True, slots=True)
class Answer:
    query_id: str
    link: str
    nil: bool
    type: str = ""
    confidence: float | None = None
    name: str = ""
    title: str = ""
    candidates: tuple[Candidate, ...] | None = None
    """What the linker weighed, if the run says."""

    @property
    def cluster(self) -> tuple[bool, str]:
        return self.nil, self.link

    @property
    def kb_id(self) -> str | None:
        """Two answers agree when this is equal: the same KB id, or NIL on both sides."""
        return None if self.nil else self.link


def read_answers(path: Path, encoding: str = "utf-8") -> dict[str, Answer]:
    """Each query's answer, in the file's order. Of several for one query, the most confident counts."""
    answers: dict[str, Answer] = {}
    for place, answer in (_json_answers if holds_json(path, encoding) else _tab_answers)(path, encoding):
        earlier = answers.setdefault(answer.query_id, answer)
        if answer.confidence is not None and earlier.confidence is not None:
            if answer.confidence > earlier.confidence:
                answers[answer.query_id] = answer
        elif answer.cluster != earlier.cluster:
            problem = f"the query {answer.query_id!r} has two answers, {earlier.link!r} and {answer.link!r}"
            raise InputError(path, f"{problem}. Remove one, or give each a confidence.", place)
    if not answers:
        raise InputError(path, "holds no answers. Give one a line: the query's id, a tab and the link.")
    if all(answer.link in ENTITY_TYPES for answer in answers.values()):
        raise InputError(path, "has types such as PER where the links should be. Put the link in the second column.")
    return answers


def _tab_answers(path: Path, encoding: str) -> Iterator[tuple[str, Answer]]:
    rows = filled_rows(path, encoding)
    first = list(islice(rows, _HEADER_SEARCH_ROWS))
    header = next((number for number, (_, cells) in enumerate(first) if _is_header(cells)), 0)
    # Above a header there may be a title, but in joined files there are answers.
    kept = [row for row in first[:header] if len(row[1]) > 1 and _looks_like_link(row[1][1])] + first[header:]
    columns: dict[str, int] = {}
    for place, cells in chain(kept, rows):
        if _is_header(cells):
            columns = _named_columns(cells)
            if "link" not in columns and 1 in columns.values():
                raise InputError(path, "no column is headed 'link'. Add the column with the answers.", place)
        else:
            yield place, _tab_answer(_in_order(cells, columns, path, place), path, place)


def _named_columns(cells: list[str]) -> dict[str, int]:
    """The first column of each field that the cells name."""
    headings = [(_HEADING.fullmatch(cell), column) for column, cell in enumerate(cells)]
    return {str(heading.lastgroup): column for heading, column in reversed(headings) if heading}


def _is_header(cells: list[str]) -> bool:
    columns = _named_columns(cells)
    return len(cells) > 1 and "id" in columns and (columns["id"] == 0 or "link" in columns)


def _in_order(cells: list[str], columns: dict[str, int], path: Path, place: str) -> list[str]:
    """A header that names the link says where the fields are. Those that it does not name keep their order."""
    if "link" not in columns:
        return cells
    named = {field: cells[column] for field, column in columns.items() if column < len(cells)}
    parse_confidence(named.get("confidence", ""), path, place)
    details = [named[field] for field in ("type", "confidence") if named.get(field)]
    later = [cell for column, cell in enumerate(cells) if column > columns["link"] and column not in columns.values()]
    return [named.get("id", ""), named.get("link", ""), *details, *([] if "confidence" in columns else later)]


def _looks_like_link(cell: str) -> bool:
    return is_nil(cell) or re.fullmatch(r"[A-Z]\d+", cell) is not None


def _tab_answer(cells: list[str], path: Path, place: str) -> Answer:
    if len(cells) < 2 or not cells[0] or not cells[1] or cells[0][0] in "<{":
        problem = f"{' '.join(cells)[:60]!r} is not an answer. Write the query's id, a tab and the link."
        raise InputError(path, problem, place)
    query_id, link, *rest = cells
    if link in (*ENTITY_TYPES, UNKNOWN_TYPE) and rest and _looks_like_link(rest[0]):
        raise InputError(path, f"the type {link!r} stands before the link. Put the link in the second column.", place)
    if link.startswith('"') and link.count('"') == 1:
        raise InputError(path, f"the quote in {link[:40]!r} is not closed. Take the tab or line break out.", place)
    numbers = [parse_number(cell) for cell in rest[:2]]
    entity_type = rest[0].upper() if rest and numbers[0] is None else ""
    confidence = next((number for number in numbers if number is not None), None)
    nil = is_nil(link)
    return Answer(query_id, "NIL" + link[3:] if nil else link, nil, entity_type, confidence)


def _json_answers(path: Path, encoding: str) -> Iterator[tuple[str, Answer]]:
    for place, fields in raising(read_json(path, encoding)):
        yield place, _json_answer(fields, path, place)


def _json_answer(fields: dict[str, Any], path: Path, place: str) -> Answer:
    query_id, link, name, title, entity_type, confidence = (
        cell_text(fields.get(key)) for key in ("id", "link", "name", "title", "type", "confidence")
    )
    nil, candidates = fields.get("nil", is_nil(link)), fields.get("candidates")
    if not query_id or not link:
        raise InputError(path, "has no 'id' or no 'link'. Give a run that link-tac wrote.", place)
    if not isinstance(nil, bool):
        raise InputError(path, f"'nil' is {cell_text(nil)[:40]!r}. Write true or false.", place)
    probability = parse_confidence(confidence, path, place)
    if candidates is not None:
        if not isinstance(candidates, list) or not all(isinstance(candidate, dict) for candidate in candidates):
            raise InputError(path, "'candidates' is not a list of objects. Give a run that link-tac wrote.", place)
        candidates = tuple(map(_candidate, candidates))
    return Answer(query_id, link, nil, entity_type.upper(), probability, name, title, candidates)


def _candidate(fields: dict[str, Any]) -> Candidate:
    entity_id, title, probability = (cell_text(fields.get(key)) for key in ("id", "title", "probability"))
    return Candidate(entity_id, title, parse_number(probability) or 0.0)


def write_run(path: Path | None, rows: Iterable[tuple[str, Mention]], run_format: str = "tac") -> None:
    """Write each query's id with its answer, as `tac`, JSON or a table. If one is refused, none is written."""
    if run_format == "tac":
        text = "".join(starmap(_tac_line, rows))
        with replacing(path) as stream:
            stream.write(text)
    elif run_format in JSON_FORMATS:
        with replacing(path) as stream, json_records(stream, run_format) as write:
            for query_id, mention in rows:
                write(_json_record(query_id, mention))
    else:
        table = list(starmap(_table_row, rows))
        with writing_rows(path, _TABLE_HEADINGS, {"confidence": float, "nil": bool}, run_format) as write_row:
            for cells in table:
                write_row(cells)


def _table_row(query_id: str, mention: Mention) -> tuple[Any, ...]:
    details = (mention.nil, mention.text, mention.title, mention.qid, mention.url)
    return query_id, tab_link(mention), mention.type, mention.confidence, *details


def _tac_line(query_id: str, mention: Mention) -> str:
    return f"{query_id}\t{tab_link(mention)}\t{tab_confidence(mention)}\n"


def _json_record(query_id: str, mention: Mention) -> str:
    fields = mention.to_dict()
    # The offsets are those of the clean text, which the user never sees.
    del fields["start"], fields["end"]
    return json.dumps({"id": query_id, "name": fields.pop("text"), **fields}, ensure_ascii=False)
