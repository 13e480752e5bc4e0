"""TAC source documents: a tree of `<docid>.sgm` files, or runs of documents with no root element."""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from indexer.io.errors import InputError, raising
from indexer.io.files import COMPRESSION_SUFFIXES, STANDARD_INPUT, list_files, walk
from indexer.io.lines import check_decoded, open_records, too_long
from indexer.text.folding import tidy
from linker.core.records import MAX_DOCUMENT_CHARACTERS
from linker.formats.tac_markup import SourceDocument

_CHUNK_CHARACTERS = 1 << 18
_BOUNDARY = re.compile(r"<(?:[Dd][Oo][Cc][\s>]|(/)[Dd][Oo][Cc]\s{0,8}>)")
_LONGEST_BOUNDARY = 14
_ID_ATTRIBUTE = re.compile(r"""<doc\b[^<>]*?\sid\s*+=\s*+(?:"([^"<]*)"|'([^'<]*)'|([^\s<>]+))""", re.IGNORECASE)
_ID_ELEMENT = re.compile(r"<DOC(?:ID|NO)\s*+>([^<]*)", re.IGNORECASE)
_RELEASE_SUFFIX = re.compile(r"\.LDC\d{4}[A-Z]\d+$")
_DOCUMENT_SUFFIXES = (".sgm", ".sgml", ".xml", ".txt")
# Once this many files of one kind have proved to be named after their only document, the others are taken to be.
_FILES_TO_TRUST_NAMES = 20


class _Record(NamedTuple):
    """A document before the costly part, its cleaning."""

    id: str
    source: str
    line: int


def document_key(document_id: str) -> str:
    """What a query's id and its document's share: either may lack a suffix such as `.LDC2009T13`."""
    return _RELEASE_SUFFIX.sub("", document_id) if ".LDC" in document_id else document_id


def read_tac_documents(
    path: Path, wanted: Collection[str] | None = None, encoding: str = "utf-8"
) -> Iterator[SourceDocument]:
    """The documents of a file or a tree. With `wanted`, only the first with each of these ids, in any order."""
    if wanted is not None:
        yield from _read_wanted(path, {document_key(document_id) for document_id in wanted}, encoding)
        return
    for file in [path] if path == STANDARD_INPUT else list_files(path):
        yield from raising(scan_tac_file(file, encoding))


def scan_tac_file(path: Path, encoding: str = "utf-8") -> Iterator[SourceDocument | InputError]:
    """Each document of one file, or in its place the reason why it can't be decoded."""
    for record in _records(path, encoding):
        try:
            yield _document(record, path, encoding)
        except InputError as error:
            yield error


def _read_wanted(path: Path, missing: set[str], encoding: str) -> Iterator[SourceDocument]:
    named_alike: Counter[str] = Counter()
    for file in _likely_files(path, missing, named_alike):
        stem, kind = _split_name(file.name)
        holds_others = False
        for record in _records(file, encoding):
            key = document_key(record.id)
            holds_others = holds_others or key != document_key(stem)
            if key in missing:
                missing.remove(key)
                yield _document(record, file, encoding)
                if not missing:
                    return
        named_alike[kind] = 0 if holds_others else named_alike[kind] + 1


def _likely_files(path: Path, missing: set[str], named_alike: Counter[str]) -> Iterator[Path]:
    """The files named after a missing document, then those that may hold many. No Path is made for the rest."""
    if not path.is_dir():
        yield from list_files(path)
        return
    others: list[tuple[str, list[str]]] = []
    for folder, names in walk(path):
        others.append((folder, []))
        for name in names:
            if document_key(_split_name(name)[0]) in missing:
                yield Path(folder, name)
            else:
                others[-1][1].append(name)
    for folder, names in others:
        for name in names:
            if missing and named_alike[_split_name(name)[1]] < _FILES_TO_TRUST_NAMES:
                yield Path(folder, name)


def _split_name(name: str) -> tuple[str, str]:
    """`A.1.sgm.gz` gives `A.1` and `.sgm.gz`."""
    stem = name
    for suffixes in (COMPRESSION_SUFFIXES, _DOCUMENT_SUFFIXES):
        if stem.lower().endswith(suffixes):
            stem = stem[: stem.rindex(".")]
    return stem, name[len(stem) :]


def _document(record: _Record, path: Path, encoding: str) -> SourceDocument:
    place = f"line {record.line}"
    if len(record.source) > MAX_DOCUMENT_CHARACTERS:
        raise too_long(path, MAX_DOCUMENT_CHARACTERS, place)
    check_decoded(record.source, path, encoding, place)
    return SourceDocument(record.id, record.source)


def _records(path: Path, encoding: str) -> Iterator[_Record]:
    """A document with no id of its own takes its file's name, with a number from the second on."""
    stem = _split_name(path.name)[0]
    with open_records(path, encoding) as stream:
        for number, (source, line) in enumerate(_split_documents(stream, path), 1):
            yield _Record(_own_id(source) or (stem if number == 1 else f"{stem}:{number}"), source, line)


def _own_id(source: str) -> str:
    # A query file has <docid> too, and must not pass for a document.
    found = _ID_ATTRIBUTE.match(source) or (_BOUNDARY.match(source) and _ID_ELEMENT.search(source))
    return tidy(html.unescape(found[found.lastindex or 0])) if found else ""


def _split_documents(stream: TextIO, path: Path) -> Iterator[tuple[str, int]]:
    """Each document's source and first line. A file with no `<DOC` is one document."""
    held, line, searched = "", 1, 0
    is_open = has_documents = False
    while chunk := stream.read(_CHUNK_CHARACTERS):
        held += chunk
        start = 0
        for boundary in _BOUNDARY.finditer(held, searched):
            closes = bool(boundary[1])
            end = boundary.end() if closes else boundary.start()
            if is_open:
                yield held[start:end], line
            line += held.count("\n", start, end)
            start, searched, is_open, has_documents = end, boundary.end(), not closes, True
        held, searched = held[start:], max(searched, len(held) - _LONGEST_BOUNDARY) - start
        if len(held) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(path, MAX_DOCUMENT_CHARACTERS, f"line {line}")
    if is_open:
        raise InputError(path, "the last document has no </DOC>, so it is cut short. Get a whole copy.", f"line {line}")
    if not has_documents and held.strip():
        # UTF-16 read as UTF-8 shows no tags, and would pass for a document that nobody wants.
        if held.count("\0") > len(held) // 4:
            raise InputError(path, "looks like UTF-16 with no byte-order mark. Use --encoding utf-16-le.")
        yield held, 1
