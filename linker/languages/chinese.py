"""A Chinese document's names, and its twin in English."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cache

import numpy as np

from indexer.index import Index
from indexer.lucene.query import Field, all_of, each_word
from indexer.store.schema import Space
from indexer.text.folding import folded_words, is_han, name_key
from indexer.text.titles import split_title
from indexer.text.tokens import Ints, Tokens
from linker.languages.chinese_mentions import Segmented, find_names
from linker.languages.chinese_readings import LONGEST_NAME, known_names, readings
from linker.languages.detection import CHINESE
from linker.languages.matching import Match, best_matches, in_context, named, plain_name, remembered
from linker.languages.transliteration import cross_script_similarity, name_parts
from linker.languages.twin import Place, apart_from, places_of, twin
from linker.languages.vocabulary import common_words, standard_names
from linker.records import Document, Span

import os
V = os.environ.get("LV", "")
_PUNCTUATION = str.maketrans({"。": ".", "、": ",", "《": '"', "》": '"', "「": '"', "」": '"'})
_ORIGINAL_SPELLING = re.compile(r"\s?[（(](?:\w{1,5}[语語文][：:]\s?)?([A-ZÀ-Þ][A-Za-zÀ-ɏ .'’-]{1,60})[）)，,；;]")
_SOUNDS_ALIKE = 0.7
_QUALIFIED_HITS = 8


def with_names(index: Index, document: Document) -> Document:
    return replace(document, spans=tuple(Span(*place) for place in find_names(index, Segmented(document.text))))


def in_english(index: Index, document: Document) -> Document:
    text, asked = Segmented(document.text), places_of(document)
    others = apart_from(asked, find_names(index, text))
    written = {place: document.text[slice(*place)] for place in (*asked, *others)}
    names = {place: _context_name(index, written[place]) for place in others}

    @cache
    def context() -> Ints:
        return np.unique(Tokens([*names.values(), _plain(text, 0, len(text.text))]).terms)

    @cache
    def translated(name: str) -> str:
        matches = _matches(index, name)
        return in_context(index, matches, context).name if matches else name

    fuller = _fuller_names(written.values())
    originals = _original_spellings(document.text, written)
    english = {}
    for place in asked:
        name = written[place]
        if _listed(index, name):
            english[place] = translated(name)
        elif full := fuller.get(name_key(name)):
            english[place] = _matching_word(name, originals.get(full) or translated(full))
        else:
            english[place] = originals.get(name) or translated(name)
    return twin(document, names | english, lambda start, end: _plain(text, start, end))


@remembered
def _listed(index: Index, name: str) -> list[Match]:
    """What the index itself says that the name means."""
    key = name_key(name)
    if not any(map(is_han, key)) or len(key) > LONGEST_NAME:
        return [Match(0.0, name, 0)]
    rows = named(index, [key]).rows.tolist()
    if len(rows) > 1 or (rows and "k" in V):
        # The ranker chooses better among them, by the name's own link counts.
        return [Match(0.0, name, rows[0])]
    if not rows and key not in standard_names(CHINESE):
        rows = _with_qualifier(index, name)
    return [Match(0.0, _unmistakable_name(index, row, name), row) for row in rows]


def _with_qualifier(index: Index, name: str) -> list[int]:
    """Lists made from Wikipedia's titles have entries such as `劉濤 (演員)`."""
    (rows,) = index.search([all_of(each_word(Field.NAMES, folded_words(name)))], _QUALIFIED_HITS)

    def aliases(row: int) -> list[str]:
        entity = index.entity(row)
        return [entity.entry.name, *entity.entry.aliases, *(known.string for known in entity.names if known.kinds)]

    return [row for row in rows if name_key(name) in {name_key(split_title(alias)[0]) for alias in aliases(row)}]


def _unmistakable_name(index: Index, row: int, name: str) -> str:
    """The entity's name, or its whole title if the name alone mostly means another."""
    options = [plain_name(index, row), index.label(row).title]
    matches = named(index, [name_key(option) for option in options])
    for at, option in enumerate(options):
        own = matches.where(matches.owners == at)
        if own.links[own.rows == row].sum() > 0.8 * own.links.sum():
            return option
    return name if "t" not in V else options[1]


@remembered
def _matches(index: Index, name: str) -> list[Match]:
    if listed := _listed(index, name):
        return listed
    key = name_key(name)
    standard = standard_names(CHINESE).get(key, ())
    matches = best_matches(index, readings(index, name_parts(name)))
    known = named(index, [name_key(english) for english in standard])
    if len(known.rows) and not (key[-1] in common_words(CHINESE) and matches and key[-1] in "县州省" ):
        return [Match(0.0, standard[known.owners[0]], int(known.rows[0]))]
    return matches


@remembered
def _context_name(index: Index, name: str) -> str:
    """Searching for a name costs milliseconds, so one that only gives context is just looked up."""
    key = name_key(name)
    if english := known_names(index, [key]).get(key):
        return english[0]
    if "c" in V and (matches := _matches(index, name)):
        return matches[0].name
    return name


def _fuller_names(names) -> dict[str, str]:
    """The first name such as 希蒙·佩雷斯 that each part, such as 佩雷斯, ends or begins."""
    dotted = [(parts, name) for name in names if len(parts := name_parts(name)) > 1 and is_han(parts[0][0])]
    return {parts[at]: name for at in (0, -1) for parts, name in reversed(dotted) if not parts[at].isascii()}


def _matching_word(part: str, full_name: str) -> str:
    word = max(full_name.split(), key=lambda word: cross_script_similarity(part, word))
    return word.strip("(),") if cross_script_similarity(part, word) >= _SOUNDS_ALIKE else part


def _original_spellings(text: str, names: dict[Place, str]) -> dict[str, str]:
    """Texts often give it in brackets, as in `希蒙·佩雷斯（Shimon Peres）`."""
    return {
        name: found[1].strip()
        for (_, end), name in names.items()
        if (found := _ORIGINAL_SPELLING.match(text, end)) and cross_script_similarity(name, found[1]) >= _SOUNDS_ALIKE
    }


def _plain(text: Segmented, start: int, end: int) -> str:
    words = []
    for at in range(bisect_right(text.offsets, start) - 1, bisect_left(text.offsets, end)):
        word = text.text[max(start, text.offsets[at]) : min(end, text.offsets[at + 1])]
        if not text.is_han[at]:
            words.append(unicodedata.normalize("NFKC", word).translate(_PUNCTUATION))
        elif known := common_words(CHINESE).get(word):
            words.append(known.english[0])
        elif "h" in V:
            words.append(word)
        elif words[-1:] != ["which"]:
            words.append("which")
    return f" {' '.join(words)} " if words else ", "
