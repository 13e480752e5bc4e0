"""The first stage of a build: each piece of input becomes Parquet tables in the scratch folder."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from indexer.build.sources import read_kb
from indexer.entity_types.fact_classes import normalise_class
from indexer.records import Anchor, Entry
from indexer.sources.crosswikis import read_crosswikis
from indexer.sources.junk import is_junk_anchor
from indexer.sources.name_lists import read_names
from indexer.sources.tables import Columns
from indexer.store.entity import entry_from_json, entry_to_json
from indexer.store.schema import Kind
from indexer.text.folding import tidy
from indexer.text.titles import canonical_title

FOREIGN = "\x1f"
"""Opens the titles of other languages' Wikipedias, which count only once a sitelink maps them."""
UNTITLED = "\x1e"
"""With an id after it, stands for the title of an entry that has none."""

_TEXT, _NUMBER = pa.string(), pa.int64()
TABLES = {
    "entries": {
        "number": _NUMBER,
        "source": pa.int8(),
        "id": _TEXT,
        "title": _TEXT,
        "name_as_title": _TEXT,
        "origin": _TEXT,
        "is_disambiguation": pa.bool_(),
        "lot": _NUMBER,
        "has_text": pa.bool_(),
        "fact_class": _TEXT,
        "fact_names": pa.list_(_TEXT),
        "record_start": _NUMBER,
        "record_length": _NUMBER,
    },
    "anchors": {"string": _TEXT, "target": _TEXT, "target_id": _TEXT, "links": _NUMBER, "kinds": pa.uint8()},
    "redirects": {"title": _TEXT, "target": _TEXT},
    "pages": {"page": _NUMBER, "lot": _NUMBER, "links": _NUMBER, "length": _NUMBER},
    "links": {
        "string": _TEXT,
        "target": _TEXT,
        "key": pa.uint64(),
        "page": _NUMBER,
        "char_start": _NUMBER,
        "char_end": _NUMBER,
        "word_first": _NUMBER,
        "word_stop": _NUMBER,
    },
}
RECORD_PLACE = "number, record_start, record_length"
PIECE_SHIFT = 40
_BUFFERED_ROWS = 30_000


class Source(IntEnum):
    """Where an entry came from. Where several describe one entity, the earlier counts for more."""

    KB = 0
    WIKIDATA = 1
    ARTICLE = 2


def lot(title: str) -> int:
    """A number for drawing samples that are the same in every build."""
    return zlib.crc32(title.encode())


def _records_path(scratch: Path, piece: int) -> Path:
    return scratch / f"records-{piece:06}.bin"


def staged_entries(scratch: Path, places: pa.Table | pa.RecordBatch) -> list[Entry]:
    """The whole entries for rows of `RECORD_PLACE`. They are too long to go through DuckDB's sorts."""
    numbers, starts, lengths = (places[column].to_pylist() for column in RECORD_PLACE.split(", "))
    entries = {}
    spans = sorted(zip(numbers, starts, lengths, strict=True))
    for piece, own_spans in groupby(spans, lambda span: span[0] >> PIECE_SHIFT):
        with _records_path(scratch, piece).open("rb", buffering=0) as records:
            for number, start, length in own_spans:
                records.seek(start)
                entries[number] = entry_from_json(records.read(length))
    return [entries[number] for number in numbers]


class Stage:
    """Buffers the rows of one piece of input."""

    def __init__(self, scratch: Path, piece: int, records: BinaryIO) -> None:
        self.scratch, self.piece = scratch, piece
        self._records, self._records_size = records, 0
        self.counts: Counter[str] = Counter()
        self._rows: dict[str, list[tuple[Any, ...]]] = {table: [] for table in TABLES}
        self._writers: dict[str, pq.ParquetWriter] = {}
        self._numbered = 0

    def next_number(self) -> int:
        """Unique in the build, and rising in input order."""
        self._numbered += 1
        return self.piece << PIECE_SHIFT | self._numbered

    def add(self, table: str, *row: Any) -> None:
        self._rows[table].append(row)
        if len(self._rows[table]) >= _BUFFERED_ROWS:
            self._flush(table)

    def add_entry(self, entry: Entry, source: Source, origin: str = "", is_disambiguation: bool = False) -> None:
        name_as_title = "" if entry.title else canonical_title(entry.name)
        length = self._records.write(entry_to_json(entry))
        self.add(
            "entries",
            *(self.next_number(), source, entry.id, entry.title, name_as_title, origin, is_disambiguation),
            *(lot(entry.id), bool(entry.text), entry.fact_class and normalise_class(entry.fact_class)),
            *([fact.name for fact in entry.facts], self._records_size, length),
        )
        self._records_size += length

    def add_anchor(self, anchor: Anchor, namespace: str = "") -> None:
        if self.is_usable(string := tidy(anchor.string)):
            self.add("anchors", string, namespace + anchor.target, None, anchor.links, 0)

    def add_name(self, string: str, target: str, kind: Kind, target_id: str | None = None) -> None:
        self.add("anchors", tidy(string), target, target_id, 0, kind)

    def is_usable(self, anchor: str) -> bool:
        if is_junk := is_junk_anchor(anchor):
            self.counts["junk anchors dropped"] += 1
        return not is_junk

    def _flush(self, table: str) -> None:
        schema = pa.schema(TABLES[table])
        if table not in self._writers:
            path = self.scratch / f"{table}-{self.piece:06}.parquet"
            self._writers[table] = pq.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False)
        if rows := self._rows[table]:
            self._writers[table].write_table(pa.table(list(zip(*rows, strict=True)), schema=schema))
            rows.clear()

    def close(self) -> None:
        for table in TABLES:
            self._flush(table)
            self._writers[table].close()


@dataclass(frozen=True)
class Piece:
    """A share of the input that one worker reads. Running it again, after a worker died, does no harm."""

    number: int
    scratch: Path
    read: Callable[[Stage], None]

    def run(self) -> Counter[str]:
        with _records_path(self.scratch, self.number).open("wb") as records:
            stage = Stage(self.scratch, self.number, records)
            self.read(stage)
            stage.close()
        return stage.counts


def stage_entries(entries: Iterable[Entry], origin: str, stage: Stage) -> None:
    for entry in entries:
        stage.add_entry(entry, Source.KB, origin)
        stage.counts["KB entries read"] += 1


def stage_kb(path: Path, columns: Columns, encoding: str, stage: Stage) -> None:
    stage_entries(read_kb(path, columns, encoding), str(path), stage)


def stage_crosswikis(path: Path, stage: Stage) -> None:
    for anchor in read_crosswikis(path, stage.counts):
        stage.add_anchor(anchor)


def stage_names(path: Path, encoding: str, stage: Stage) -> None:
    for string, target, _ in read_names(path, encoding):
        stage.add_name(string, canonical_title(target), Kind.ALIAS, target_id=target)
        stage.counts["listed names read"] += 1


def stage_wikidata(paths: list[Path], languages: list[str], types: list[str], with_article: bool, stage: Stage) -> None:
    from indexer.sources.wikidata import read_wikidata

    for entry, sitelinks in read_wikidata(paths, stage.scratch, languages, types, with_article):
        stage.add_entry(entry, Source.WIKIDATA, str(paths[0]))
        stage.counts["Wikidata items read"] += 1
        for language in languages[1:]:
            if title := sitelinks.get(language):
                stage.add("redirects", foreign_namespace(language) + title, entry.title or UNTITLED + entry.id)


def foreign_namespace(language: str) -> str:
    return f"{FOREIGN}{language}:"
