"""How words are used in running text: how often with a capital, after `the`, beside a number, and so on."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.text.tokens import DIGIT, Flags, Hashes, Ints, Tokens, among, mix, string_hashes, word_set

HABITS_FILE = Path(__file__).with_name("habits.npz")
Levels = NDArray[np.uint8]
"""Shares and flags, from 0 to `FULL`."""
FULL = 255
_ENDING_LETTERS = 3
_ENDING_SALT = 31


class Habit(IntEnum):
    FREQUENCY = 0
    """On a log scale. It is zero for a rare word, which has the habits of all rare words with its ending."""
    CAPITALISED = 1
    ALL_CAPITALS = 2
    OPENS_SENTENCE = 3
    AFTER_THE = 4
    AFTER_A = 5
    AFTER_PREPOSITION = 6
    AFTER_CAPITALISED = 7
    BEFORE_CAPITALISED = 8
    BEFORE_ORDINARY = 9
    BEFORE_OF = 10
    BESIDE_NUMBER = 11
    FUNCTION_WORD = 12
    CONNECTOR = 13
    PERSONAL_TITLE = 14
    NAME_ENDING = 15
    CALENDAR = 16


# Words that encyclopaedias lack take the habits of the English word that they stand under.
_CHAT = {
    "however": "lol lmao omg btw tbh imo smh wtf idk haha hey hi hello ok okay yeah yep nope wow ugh um uh hmm huh "
    "thanks thx please pls sorry congrats dear rt ps fyi",
    "would": "im ive dont cant didnt doesnt isnt wont thats gonna wanna gotta ll ve",
}
_SPANISH = {
    "of": "de del",
    "the": "el la los las",
    "and": "y e",
    "a": "un una unos unas",
    "in": "en desde hasta hacia entre sobre tras ante bajo durante",
    "to": "a al para",
    "with": "con sin por contra segun mediante",
    "this": "este esta estos estas ese esa esos esas aquel aquella esto eso cada otro otra otros otras",
    "their": "su sus mi mis tu tus nuestro nuestra nuestros nuestras",
    "they": "yo ella ellos ellas nosotros usted ustedes se lo le les me te nos nadie nada",
    "which": "que quien quienes cual cuales donde cuando como cuanto",
    "but": "pero aunque porque pues si ni o u mientras sino no",
    "was": "es son era eran fue fueron sera ha han habia hay sido estan estaba tiene tienen puede",
    "some": "todo toda todos todas algunos algunas muchos muchas varios varias ambos mas menos muy dos tres",
    "however": "ademas tambien ayer hoy ahora luego despues antes entonces asi aqui ya aun solo incluso asimismo "
    "pese tampoco siempre nunca hace hola gracias",
    "mr": "sr sra srta senor senora don dona dra",
}


def _stand_ins(words: dict[str, str]) -> tuple[Hashes, Hashes]:
    pairs = [(word, english) for english, own in words.items() for word in own.split()]
    foreign, english = (string_hashes(column) for column in zip(*pairs, strict=True))
    return np.sort(foreign), english[foreign.argsort()]


_CHAT_WORDS, _SPANISH_WORDS = _stand_ins(_CHAT), _stand_ins(_SPANISH)
_ORDINARY_WORD = word_set("subject")


def _replaced(words: Hashes, stand_ins: tuple[Hashes, Hashes], where: Flags | bool = True) -> Hashes:
    foreign, english = stand_ins
    places = np.searchsorted(foreign, words)
    return np.where((foreign.take(places, mode="clip") == words) & where, english.take(places, mode="clip"), words)


def word_keys(tokens: Tokens) -> Hashes:
    """Numbers count by their length alone: a year is a year."""
    return np.where(tokens.shapes == DIGIT, np.minimum(tokens.lengths, 5).view(np.uint64), tokens.words)


def ending_keys(tokens: Tokens) -> Hashes:
    return mix(tokens.suffixes(_ENDING_LETTERS), _ENDING_SALT)


@dataclass(frozen=True)
class Habits:
    keys: Hashes
    """Of words and of endings, sorted. The first is zero, and stands for every other ending."""
    levels: Levels

    def save(self, path: Path) -> None:
        np.savez_compressed(path, keys=self.keys, levels=np.ascontiguousarray(self.levels.T))

    def of(self, tokens: Tokens, spanish: Flags, ordinary: Flags) -> Levels:
        """A row for each word. Spanish words that are `ordinary` are not read as the English ones they look like."""
        words = word_keys(tokens)
        if spanish.any():
            is_translated = spanish & among(words, _SPANISH_WORDS[0])
            words = np.where(
                spanish & ordinary & ~is_translated, _ORDINARY_WORD, _replaced(words, _SPANISH_WORDS, spanish)
            )
        rows = self._rows(words)
        rare = np.flatnonzero(rows == 0)
        rows[rare] = self._rows(ending_keys(tokens)[rare])
        return self.levels.take(rows, axis=0)

    def _rows(self, keys: Hashes) -> Ints:
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return places * (self.keys[places] == keys)

    def with_chat_words(self) -> "Habits":
        chat, english = _CHAT_WORDS
        keys, kept = np.unique(np.concatenate([chat, self.keys]), return_index=True)
        return Habits(keys, np.concatenate([self.levels[self._rows(english)], self.levels])[kept])

    @cached_property
    def frequent_words(self) -> tuple[Hashes, Hashes]:
        """Frequent ordinary words, and frequent names."""
        capitalised = self.levels[:, Habit.CAPITALISED]
        frequent = self.levels[:, Habit.FREQUENCY] > 0.45 * FULL
        return self.keys[frequent & (capitalised < 0.3 * FULL)], self.keys[frequent & (capitalised > 0.9 * FULL)]


@cache
def shipped_habits() -> Habits:
    """Counted by `tools/train_finder.py`."""
    with np.load(HABITS_FILE, allow_pickle=False) as stored:
        return Habits(stored["keys"], np.ascontiguousarray(stored["levels"].T))
