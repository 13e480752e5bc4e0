"""A model of foreign names in Chinese characters: each character stands for a few Latin letters, in order."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import starmap
from operator import mul

import numpy as np
import orjson
from numpy.typing import NDArray

from linker.languages.transliteration.romanisation import syllable
from linker.models import TRANSLITERATION

LONGEST_CHUNK = 6
LONGEST_PART = 12
"""No word of a name takes more characters."""
IMPOSSIBLE = -99.0

Counts = dict[str, dict[str, int]]
"""How often each outcome was seen in each context."""

type Sound = tuple[str, str]
"""A syllable's initial and final."""

type _Seen = list[tuple[dict[str, int], int, int]]
"""For each of some contexts: its outcomes' counts, their number and their sum."""

_EDGE = "$"
_LETTERS = 27
_CHUNKS_TRIED = 40
# A path is given up when it is this much less probable than the best one, or than a poor spelling of its length.
_BEAM, _POOR_CHUNK = 2e-4, 0.05
_UNLIKELY_START = 1e-3
_HOPELESS_CHUNK = 1e-9
_USUAL_USES = 100
_INITIAL = re.compile("[zcs]h|[^aeiou]?")


@cache
def _initial_and_final(character: str) -> Sound:
    sound = syllable(character)
    cut = _INITIAL.match(sound).end()  # type: ignore[union-attr]
    return sound[:cut], sound[cut:]


@lru_cache(1 << 10)
def places(part: str) -> list[tuple[str, str]]:
    """Each character with the sound that follows it, which decides where its letters end."""
    return list(zip(part, [*(_initial_and_final(character)[0] for character in part[1:]), _EDGE], strict=True))


def chunk_contexts(character: str, following: str) -> tuple[str, ...]:
    """From the most general to the most specific, as all lists of contexts are."""
    return f"={syllable(character)}", character, f"{character}{following or '-'}"


def chunk_letters(character: str, chunk: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """A chunk letter by letter, so that one never seen with this syllable is still judged by its sound."""
    sound = _initial_and_final(character)
    return ((_letter_contexts(sound, chunk[:at]), letter) for at, letter in enumerate(chunk + _EDGE))


def _letter_contexts(sound: Sound, before: str) -> tuple[str, ...]:
    return (f">{before[-1]}", f">{before[-1]}{len(before) == 1:d}{sound[1]}") if before else (f"<{sound[0]}",)


def word_letters(word: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """A word letter by letter, for the chance of meeting it as any name."""
    padded = _EDGE * 2 + word + _EDGE
    for at in range(2, len(padded)):
        yield (f"~{padded[at - 1]}", f"~{padded[at - 2 : at]}"), padded[at]


def _smoothed(contexts: _Seen, outcome: str, probability: float) -> float:
    """Witten-Bell: a context with many different outcomes leans more on the one before."""
    for counts, kinds, total in contexts:
        probability = (counts.get(outcome, 0) + kinds * probability) / (total + kinds)
    return probability


class SpellingModel:
    def __init__(self, counts: Counts, weights: Sequence[float] = (), middle: float = 0, spread: float = 1) -> None:
        self._counts, self._weights, self._middle, self._spread = counts, weights, middle, spread
        self._total = cache(lambda context: sum(counts[context].values()))
        self._letter = cache(lambda contexts, letter: _smoothed(self._seen(contexts), letter, 1 / _LETTERS))
        self._seen_at = lru_cache(1 << 14)(lambda place: self._seen(chunk_contexts(*place)))
        self._chunk = lru_cache(1 << 17)(self._chunk_probability)
        self._opening = lru_cache(1 << 17)(self._opening_probability)
        self._by_chance = lru_cache(1 << 15)(lambda word: math.prod(starmap(self._letter, word_letters(word))))
        self._likely = lru_cache(1 << 14)(self._likely_chunks)
        self.odds = lru_cache(1 << 16)(self._odds)

    def _seen(self, contexts: tuple[str, ...]) -> _Seen:
        return [(seen, len(seen), self._total(context)) for context in contexts if (seen := self._counts.get(context))]

    def _opening_probability(self, sound: Sound, letters: str) -> float:
        """That a chunk opens so, by `chunk_letters`. Chunks share their openings, and characters their sounds."""
        last = self._letter(_letter_contexts(sound, before := letters[:-1]), letters[-1])
        return self._opening(sound, before) * last if before else last

    def _chunk_probability(self, place: tuple[str, str], chunk: str) -> float:
        by_letters = self._opening(_initial_and_final(place[0]), chunk + _EDGE)
        return _smoothed(self._seen_at(place), chunk, by_letters)

    def _uses(self, character: str) -> int:
        return self._total(character) if character in self._counts else 0

    def _spelled(self, part: str, word: str) -> float:
        """P(word | part), over all ways to cut the word."""
        reached = {0: 1.0}
        *leading, last = places(part)
        for at, place in enumerate(leading):
            floor, before, reached = max([_POOR_CHUNK**at, *reached.values()]) * _BEAM, reached, {}
            for start, probability in before.items():
                if probability > floor:
                    for end in range(start, min(start + LONGEST_CHUNK, len(word)) + 1):
                        step = self._chunk(place, word[start:end])
                        reached[end] = reached.get(end, 0) + probability * step
                        if step < _HOPELESS_CHUNK:
                            break
        return sum(p * self._chunk(last, word[at:]) for at, p in reached.items() if len(word) - at <= LONGEST_CHUNK)

    def features(self, part: str, word: str) -> list[float]:
        """What `odds` weighs, or nothing if the word can't be the part's spelling."""
        if not (word and 0 < len(part) <= LONGEST_PART and len(part) - 1 <= len(word) <= 4 * len(part) + 3):
            return []
        if self._opening(_initial_and_final(part[0]), word[0]) < _UNLIKELY_START:
            return []
        if not (spelled := self._spelled(part, word)):
            return []
        # Characters that foreign names seldom use suggest that the part is no transliteration at all.
        foreignness = sum(math.log(min(1, (self._uses(character) + 1) / _USUAL_USES)) for character in part)
        return [math.log(spelled), math.log(self._by_chance(word)), foreignness, len(part), len(word), 1]

    def _odds(self, part: str, word: str) -> float:
        """The log odds that this word, found among the names of an index, is the part's spelling."""
        features = self.features(part, word)
        return sum(map(mul, self._weights, features)) if features else IMPOSSIBLE

    def similarity(self, part: str, word: str) -> float:
        """The odds as a probability, were a true spelling and a look-alike equally common."""
        return 0.5 + 0.5 * math.tanh((self.odds(part, word) - self._middle) / self._spread / 2)

    def is_spelling(self, characters: str) -> bool:
        """Whether all these characters are among the few hundred that foreign names are usually written in."""
        return all(self._uses(character) >= _USUAL_USES for character in characters)

    def _likely_chunks(self, place: tuple[str, str]) -> tuple[NDArray[np.object_], NDArray[np.float64]]:
        seen = self._seen_at(place)
        chunks = {syllable(place[0])}.union(*(counts for counts, _, _ in seen))
        ranked = sorted([(-_smoothed(seen, chunk, 1e-4), chunk) for chunk in chunks])[:_CHUNKS_TRIED]
        return np.array([chunk for _, chunk in ranked], object), np.log([-negated for negated, _ in ranked])

    def spellings(self, part: str, limit: int) -> list[str]:
        """Up to `limit` of the part's likeliest spellings, best first."""
        if not 0 < len(part) <= LONGEST_PART:
            return []
        words, scores = np.array([""], object), np.zeros(1)
        for place in places(part):
            chunks, chunk_scores = self._likely(place)
            # Both lists are sorted, so a pair whose ranks multiply to more than the limit can't be among the best.
            rows, columns = _rank_pairs(len(words), len(chunks), limit)
            sums = scores[rows] + chunk_scores[columns]
            best = (-sums).argsort(kind="stable")[:limit]
            words, scores = words[rows[best]] + chunks[columns[best]], sums[best]
        return [word for word in dict.fromkeys(words.tolist()) if word]


@lru_cache(256)
def _rank_pairs(rows: int, columns: int, limit: int) -> tuple[NDArray[np.intp], ...]:
    return np.nonzero(np.outer(np.arange(1, rows + 1), np.arange(1, columns + 1)) <= limit)


@cache
def shipped_model() -> SpellingModel:
    return TRANSLITERATION.load(lambda arrays: SpellingModel(**orjson.loads(arrays["json"].tobytes())))
