"""The ways to cut a Chinese name into known names, common words, and stretches that stand for sounds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from indexer.arrays import group_starts
from indexer.store.index import Index
from linker.languages.translation.matching import named, plain_name
from linker.languages.translation.pieces import MOST_PIECES, NAME_EVIDENCE, Piece, Reading, name_phrases, word_piece
from linker.languages.transliteration.romanisation import romanisations
from linker.languages.transliteration.spelling import LONGEST_PART, shipped_model
from linker.languages.zh.vocabulary import CHINESE

LONGEST_NAME = 30
DIVISIONS = "市省县州区"
"""Lists give places with one of these at the end, which texts often leave out."""
_ENGLISH_DIVISION = re.compile(" (?:Province|Prefecture|County|District)$")
_SPELLINGS = 1_000
# The parts of a name share the keys that are tried and the words that are searched for.
_SPELLINGS_OF_A_PART = 150
_READINGS = 3
# About one Chinese name in 150 has a given syllable at a given place.
_SYLLABLE_EVIDENCE = 5.0
# Added to the spelling model's odds. Chosen on its calibration pairs, to balance wrong names against missed ones.
_SPELLING_EVIDENCE = 11.0
_UNUSUAL_READING = -2.0
_LONGEST_ROMANISED = 5
_PREFIXES = "北南东西中新上下大圣古副绿红黑白黄"


def readings(index: Index, parts: list[str], spellings: int = 0) -> Iterator[Reading]:
    """`parts` are those of `name_parts`. `spellings` limits the guesses for each."""
    if len(parts) > MOST_PIECES or sum(map(len, parts)) > LONGEST_NAME:
        return
    *leading, last = parts
    sound = partial(sound_piece, spellings=spellings or (_SPELLINGS_OF_A_PART if leading else _SPELLINGS))
    front = [replace(sound(part), optional=at > 0) for at, part in enumerate(leading)]
    yield [*front, sound(last)]
    if len(parts) > 2:
        # A Spanish name is usually known without its second surname.
        yield [*front[:-1], sound(leading[-1]), replace(sound(last), optional=True)]
    if not last.isascii():
        yield from ([*front, *cut] for cut in _cuts(index, last) if len(front) + len(cut) <= MOST_PIECES)


@lru_cache(1 << 9)
def sound_piece(part: str, spellings: int = _SPELLINGS) -> Piece:
    if part.isascii():
        return Piece({part: NAME_EVIDENCE if len(part) > 1 else 3.0})
    known = {}
    if len(part) <= _LONGEST_ROMANISED:
        usual, *others = romanisations(part)
        evidence = _SYLLABLE_EVIDENCE * len(part)
        known = {usual: evidence} | dict.fromkeys(others, evidence + _UNUSUAL_READING)
    model = shipped_model()
    return Piece(known, model.spellings(part, spellings), lambda word: model.odds(part, word) + _SPELLING_EVIDENCE)


def known_names(index: Index, keys: list[str]) -> dict[str, list[str]]:
    """The English names that the index or the standard lists have for each key, also as a city, a province etc."""
    forms = [key + ending for key in keys for ending in ("", *DIVISIONS)]
    matches, standard = named(index, forms), CHINESE.standard_names
    likeliest = matches.where(group_starts(matches.owners))
    listed = dict(zip(likeliest.owners.tolist(), likeliest.rows.tolist(), strict=True))
    names: dict[str, list[str]] = {}
    for at, form in enumerate(forms):
        if at in listed or form in standard:
            key = keys[at // (len(DIVISIONS) + 1)]
            own = [plain_name(index, listed[at])] if at in listed else []
            own = own if form == key else [_ENGLISH_DIVISION.sub("", name) for name in own]
            names.setdefault(key, []).extend([*own, *standard.get(form, ())])
    return names


def _cuts(index: Index, text: str) -> list[list[Piece]]:
    """The best few cuts that use a known name or word: those with the fewest pieces and unexplained characters."""
    spans = [(start, end) for start in range(len(text)) for end in range(start + 2, len(text) + 1)]
    names, words = known_names(index, [text[start:end] for start, end in spans]), CHINESE.common_words
    # The ways to cut the text from each position on: the cost, and the stretches with whether each is known.
    ways: dict[int, list[tuple[float, tuple[tuple[str, bool], ...]]]] = {len(text): [(0.0, ())]}
    for start in reversed(range(len(text))):
        found = []
        for end in range(start + 1, len(text) + 1):
            stretch = text[start:end]
            is_known = stretch in names or (stretch in words and _can_stand(stretch, start, len(text) - end))
            for cost, rest in ways[end]:
                if is_known:
                    found.append((cost + 1, ((stretch, True), *rest)))
                if 1 < len(stretch) <= LONGEST_PART and (rest[0][1] if rest else start):
                    found.append((cost + 1 + len(stretch) / 2, ((stretch, False), *rest)))
        ways[start] = sorted(found)[: 2 * _READINGS]

    def piece(stretch: str, is_known: bool) -> Piece:
        if not is_known:
            return sound_piece(stretch)
        if stretch in words:
            return word_piece(words[stretch])
        return Piece(dict.fromkeys(romanisations(stretch)[:1], NAME_EVIDENCE) | name_phrases(names[stretch]))

    cuts = [cut for _, cut in ways[0][:_READINGS]]
    # The commonest shape is always tried, since its first stretch may look like words by chance.
    heads = (at for at in range(2, len(text)) if text[at:] in words and words[text[at:]].type)
    cuts += [((text[:at], False), (text[at:], True)) for at in islice(heads, 1)]
    return [[piece(*stretch) for stretch in cut] for cut in dict.fromkeys(cuts)]


def _can_stand(word: str, before: int, after: int) -> bool:
    """A single character is often only a sound, unless it opens a name as "north" does, or ends it as "river" does."""
    if len(word) > 1:
        return True
    return word in _PREFIXES and after > 0 if not CHINESE.common_words[word].type else before > 0
