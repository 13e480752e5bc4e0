"""Staging a MediaWiki dump: its articles, its links, and the words around them."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from indexer.build.sources import derived_id
from indexer.build.staging import PIECE_SHIFT, Source, Stage, foreign_namespace, lot
from indexer.records import Anchor, Entry, Page
from indexer.sources.mediawiki import DumpPart, read_pages
from indexer.store.schema import Kind
from indexer.text.folding import tidy
from indexer.text.name_runs import NameRuns
from indexer.text.titles import split_title
from indexer.text.tokens import Tokens

WORD = np.dtype([("term", "<i4"), ("name", "<i4")])
"""A word of a page: its term, and the term of the name that it opens or -1."""
CONTEXT_WORDS = 40
_LEAD_CHARACTERS = 2_000
_BATCH_CHARACTERS = 300_000


def words_path(scratch: Path, piece: int) -> Path:
    return scratch / f"words-{piece:06}.bin"


def texts_path(scratch: Path, piece: int) -> Path:
    return scratch / f"texts-{piece:06}.bin"


def stage_dump(part: DumpPart, kb_language: str, stage: Stage) -> None:
    if part.language and part.language != kb_language:
        _stage_foreign(read_pages(part), foreign_namespace(part.language), stage)
        return
    with (
        words_path(stage.scratch, stage.piece).open("wb") as words,
        texts_path(stage.scratch, stage.piece).open("wb") as texts,
    ):
        for batch in _batches(page for page in read_pages(part) if _stage_page(page, stage) and page.links):
            _stage_links(batch, stage, words, texts)


def _stage_titles(page: Page, namespace: str, stage: Stage) -> None:
    if page.redirect:
        stage.add("redirects", namespace + page.title, namespace + page.redirect)
        stage.counts["redirects read"] += 1
    stage.add_name(page.title, namespace + page.title, Kind.ALIAS)
    for sense in page.senses:
        stage.add_name(split_title(page.title)[0], namespace + sense, Kind.SENSE)
    for anchor in page.other_anchors:
        stage.add_anchor(anchor, namespace)


def _stage_foreign(pages: Iterable[Page], namespace: str, stage: Stage) -> None:
    """Another language's Wikipedia gives names only."""
    for page in pages:
        _stage_titles(page, namespace, stage)
        for start, end, target in page.links:
            stage.add_anchor(Anchor(page.text[start:end], target, 1), namespace)
        stage.counts["pages of other languages read"] += 1


def _stage_page(page: Page, stage: Stage) -> bool:
    """Stage all but the running text's links, and tell whether the page is an article."""
    _stage_titles(page, "", stage)
    if page.redirect:
        return False
    entry = Entry(
        page.title,
        derived_id(page.title),
        text=_lead(page.text),
        facts=page.facts,
        fact_class=page.fact_class,
        title=page.title,
        url=page.url,
    )
    stage.add_entry(entry, Source.ARTICLE, is_disambiguation=page.is_disambiguation)
    stage.counts["disambiguation pages read" if page.is_disambiguation else "articles read"] += 1
    return not page.is_disambiguation


def _lead(text: str) -> str:
    if len(text) <= _LEAD_CHARACTERS:
        return text
    return text[: text.rfind(". ", _LEAD_CHARACTERS // 2, _LEAD_CHARACTERS) + 1 or _LEAD_CHARACTERS]


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.text)
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _stage_links(pages: list[Page], stage: Stage, words: BinaryIO, texts: BinaryIO) -> None:
    tokens = Tokens([page.text for page in pages])
    # Padding keeps a link's context from running into the next page.
    padded = np.full(len(tokens) + (len(pages) + 1) * CONTEXT_WORDS, -1, WORD)
    places = np.arange(len(tokens)) + (tokens.owners + 1) * CONTEXT_WORDS
    padded["term"][places], padded["name"][places] = tokens.terms, NameRuns(tokens).terms
    written = stage.piece << PIECE_SHIFT | words.tell() // WORD.itemsize
    words.write(padded.tobytes())

    owners, starts, ends = np.array([(at, *link[:2]) for at, page in enumerate(pages) for link in page.links]).T
    first, stop = tokens.covering(owners, starts, ends)
    shift = written + (owners + 1) * CONTEXT_WORDS
    positions = zip(tokens.keys(first, stop).tolist(), (first + shift).tolist(), (stop + shift).tolist(), strict=True)
    for page in pages:
        number = stage.next_number()
        stage.add("pages", number, lot(page.title), len(page.links), texts.write(zlib.compress(page.text.encode(), 1)))
        for (start, end, target), (key, word_first, word_stop) in zip(page.links, positions, strict=False):
            if stage.is_usable(string := tidy(page.text[start:end])):
                stage.add("links", string, target, key, number, start, end, word_first, word_stop)
