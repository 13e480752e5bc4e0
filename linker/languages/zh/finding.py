"""Segmenting Chinese text, and finding its names."""

import re
from functools import cached_property
from itertools import accumulate

import rjieba

from indexer.arrays import group_starts
from indexer.records import ENTITY_TYPES, MISCELLANEOUS, ORGANISATION, PERSON, PLACE
from indexer.store.index import Index
from indexer.text.folding import fold_character, is_han, name_key
from linker.languages.translation.matching import named
from linker.languages.transliteration.romanisation import pinyin_key
from linker.languages.transliteration.spelling import shipped_model
from linker.languages.zh.vocabulary import CHINESE

_DOTS = "·・•‧．∙⋅"
_PROPER_TAGS = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
# Particles, prepositions, conjunctions, pronouns, numbers and punctuation.
_BETWEEN_NAMES = tuple("upcrmx")
# Other single characters, such as 山 and 海, also end people's names.
_SURE_HEADS = "市省县州区镇岛党队部局站"
_MOST_WORDS = 8
_LONGEST_PART = 8
_LATIN_NAME = re.compile(r"(?<![A-Za-zÀ-ɏ0-9])[a-z]?[A-ZÀ-Þ][A-Za-zÀ-ɏ0-9]+(?:[ &'-][A-ZÀ-Þ][A-Za-zÀ-ɏ0-9]*){0,7}")


class Segmented:
    """Word `i` of the text is `words[i]`, in Simplified characters, from `offsets[i]` to `offsets[i + 1]`."""

    def __init__(self, text: str) -> None:
        # Each character gives exactly one, so offsets hold for the user's text. The segmenter knows Simplified best.
        self.text = text.translate({ord(character): _plain(character) for character in set(text)})
        tagged = rjieba.tag(self.text)
        self.words: list[str] = [word for word, _ in tagged]
        self.tags: list[str] = [tag for _, tag in tagged]
        self.offsets = [0, *accumulate(map(len, self.words))]

    @cached_property
    def is_han(self) -> list[bool]:
        return [is_han(word[0]) for word in self.words]

    def between(self, first: int, stop: int) -> str:
        return self.text[self.offsets[first] : self.offsets[stop]]


def _plain(character: str) -> str:
    if is_han(character):
        return fold_character(character) or character
    return "·" if character in _DOTS else "?" if "\ud800" <= character <= "\udfff" else character


def find_names(index: Index, text: Segmented) -> list[tuple[int, int]]:
    """The start and end of each name, in text order. Of names that overlap, the first and longest is kept."""
    known = _known_stops(index, text)
    names, at = [], 0
    while at < len(text.words):
        stop = max(known.get(at, at), _dotted_stop(text, at))
        if stop == at and _is_proper(index, text, at):
            stop = at + 1
        if stop > at:
            stop = max(stop, _headed_stop(text, stop))
            names.append((text.offsets[at], text.offsets[stop]))
        at = max(stop, at + 1)
    names += [found.span() for found in _LATIN_NAME.finditer(text.text)]
    kept: list[tuple[int, int]] = []
    for start, end in sorted(names, key=lambda name: (name[0], -name[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return kept


def _is_proper(index: Index, text: Segmented, at: int) -> bool:
    word, tag = text.words[at], text.tags[at]
    if tag not in _PROPER_TAGS or len(word) < 2 or not text.is_han[at] or word in CHINESE.common_words:
        return False
    if len(word) > 2 or tag == "ns" or not rjieba.has_word(word) or shipped_model().is_spelling(word):
        return True
    # The segmenter's dictionary tags many ordinary words of two characters as names, so the index must know this one.
    return any(index.label(row).type == PERSON for row in named(index, [pinyin_key(word)]).rows[:1].tolist())


def evident_type(name: str) -> str:
    """The type that a name's form tells, as 大学 at its end does, or nothing."""
    key, words = name_key(name), CHINESE.common_words
    endings = (key[-length:] for length in range(min(len(key) - 1, _LONGEST_PART), 0, -1))
    head = next((ending for ending in endings if ending in words and (len(ending) > 1 or ending in _SURE_HEADS)), "")
    if head:
        return words[head].type
    if any(dot in name for dot in _DOTS) and shipped_model().is_spelling(key[-1:]):
        return PERSON
    return PERSON if len(key) == 3 and rjieba.tag(key) == [(key, "nr")] and not shipped_model().is_spelling(key) else ""


def _known_stops(index: Index, text: Segmented) -> dict[int, int]:
    """For each word that opens a name of the index or of the standard lists, the stop of the longest."""
    runs = []
    for first in range(len(text.words)):
        for stop in range(first + 1, min(first + _MOST_WORDS, len(text.words)) + 1):
            if text.is_han[stop - 1]:
                runs.append((first, stop))
            elif stop == first + 1 or text.words[stop - 1] != "·":
                break
    keys = [text.between(*run).replace("·", "") for run in runs]
    matches, standard = named(index, keys), CHINESE.standard_names
    likeliest = matches.where(group_starts(matches.owners))
    # A Wikipedia's anchors include ordinary words, whose articles are not about people, organisations or places.
    is_entity = index.records(likeliest.rows)["types"].argmax(axis=1) != ENTITY_TYPES.index(MISCELLANEOUS)
    listed = dict(zip(likeliest.owners.tolist(), is_entity.tolist(), strict=True))
    return {
        first: stop
        for at, ((first, stop), key) in enumerate(zip(runs, keys, strict=True))
        if len(key) > 1
        and key not in CHINESE.common_words
        and (
            (at in listed and (listed[at] or len(key) > 3)) or (key in standard and (len(key) > 2 or stop - first == 1))
        )
    }


def _dotted_stop(text: Segmented, first: int) -> int:
    """The stop of a foreign name such as 希蒙·佩雷斯, which the segmenter may have cut anywhere."""
    if "·" not in text.words[first : first + _LONGEST_PART + 1]:
        return first
    stop = _part_stop(text, first)
    if stop == first or text.words[stop : stop + 1] != ["·"] or not text.is_han[first]:
        return first
    while text.words[stop : stop + 1] == ["·"] and (further := _part_stop(text, stop + 1)) > stop + 1:
        stop = further
    return stop if "·" in text.between(first, stop) else first


def _part_stop(text: Segmented, first: int) -> int:
    if first < len(text.words) and re.fullmatch("[A-Z]", text.words[first]):
        return first + 1
    stop = first
    while stop < len(text.words) and text.is_han[stop] and len(text.between(first, stop + 1)) <= _LONGEST_PART:
        beside_dot = "·" in text.words[max(stop - 1, 0) : stop + 2]
        if not (beside_dot or shipped_model().is_spelling(text.words[stop])):
            break
        stop += 1
    return stop


def _headed_stop(text: Segmented, stop: int) -> int:
    """Take in the common words up to one such as "university", which makes a longer name."""
    words, headed = CHINESE.common_words, stop
    for at in range(stop, min(stop + 4, len(text.words))):
        endings = (text.words[at][cut:] for cut in range(len(text.words[at])))
        word = next((words[ending] for ending in endings if ending in words), None)
        if not word or text.tags[at].startswith(_BETWEEN_NAMES) or text.tags[at] in ("ns", "nr", "v"):
            break
        if word.type in (PLACE, ORGANISATION):
            headed = at + 1
    return headed
