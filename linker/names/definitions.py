"""The abbreviations that a text defines, by the method of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.text.folding import name_key

_BRACKETED = re.compile(r"""[(\[]["“]?(\w[\w .&/'’-]{0,100}?)["”]?(?:[)\]]|[,;:] )""")
_SHORT_FORM = re.compile(r"(?=.*[A-Z])\w[\w.&/-]*(?: \w{1,3})?")
_LAST_WORD = re.compile(r"([\w.&/-]+)\s*$")
_CLAUSE_END = re.compile(r".*(?:[;:!?()\[\]]|[a-z]{3}\.)\s", re.DOTALL)
_LONGEST_SHORT_FORM = 10
_REACH = 160


class Definition(NamedTuple):
    short: str
    start: int
    """That of the long form."""
    end: int


def definitions(text: str) -> Iterator[Definition]:
    """From `magnetic resonance imaging (MRI)`, and from `MRI (magnetic resonance imaging)`."""
    for found in _BRACKETED.finditer(text):
        low = max(0, found.start() - _REACH)
        before = text[low : found.start()].rstrip()
        if _is_short(found[1]):
            clause = earlier.end() if (earlier := _CLAUSE_END.match(before)) else 0
            if (start := _long_form(found[1], before[clause:])) is not None:
                yield Definition(found[1], low + clause + start, low + len(before))
        elif word := _LAST_WORD.search(before[-2 * _LONGEST_SHORT_FORM :]):
            has_inner_capital = word[1][1:] != word[1][1:].lower()
            if has_inner_capital and _is_short(word[1]) and _long_form(word[1], found[1]) == 0:
                yield Definition(word[1], *found.span(1))


def definitions_in(texts: Sequence[str]) -> list[list[Definition]]:
    return [list(definitions(text)) for text in texts]


def glosses(text: str) -> Iterator[tuple[str, str]]:
    """A short word in brackets may stand for the words before it, whatever its letters: `tacrolimus (FK506)`."""
    for found in _BRACKETED.finditer(text):
        if len(found[1]) <= _LONGEST_SHORT_FORM and found[1][0].isalpha() and found[1].count(" ") < 2:
            before = text[max(0, found.start() - _REACH) : found.start()].split()
            yield from ((found[1], " ".join(before[-count:])) for count in (1, 2) if len(before) >= count)


def _is_short(string: str) -> bool:
    return 2 <= len(string) <= _LONGEST_SHORT_FORM and bool(_SHORT_FORM.fullmatch(string))


def _long_form(short: str, words: str) -> int | None:
    """Where the shortest ending of the words begins that has the short form's letters in order, the first in front."""
    letters, place = name_key(short.removesuffix("s")), len(words)
    starts = [word.start() for word in re.finditer(r"\w+", words)][-len(letters) :]
    if len(starts) > 1 and name_key("".join(words[start] for start in starts)) == letters:
        return starts[0]
    # Letter by letter, or a final Σ would become ς. The one letter whose lower case is longer would move the places.
    lower = "".join(map(str.lower, words.replace("İ", "i")))
    for number in reversed(range(len(letters))):
        place = lower.rfind(letters[number], 0, place)
        while number == 0 and place > 0 and lower[place - 1].isalnum():
            place = lower.rfind(letters[0], 0, place)
        if place < 0:
            return None
    long = words[place:]
    is_fitting = len(long) > len(short) + 1 and len(long.split()) <= min(len(letters) + 5, 2 * len(letters))
    return place if is_fitting and short not in long.split() else None
