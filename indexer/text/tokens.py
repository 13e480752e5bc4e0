"""Many texts split into words at once, with NumPy."""

import sys
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Flags, Hashes, Ints, offsets_of
from indexer.text.folding import fold_character, is_han
from indexer.text.hashing import HashSet, SliceHasher, as_terms, code_points

STEM_LENGTH = 6

# What a character is. A word's `shape`, and the `gap` before it, are the union over their characters.
LOWER, UPPER, DIGIT, HAN, CASELESS = (1 << bit for bit in range(5))
SPACE, BREAK, PERIOD, STOP, COMMA, JOINER, BRACKET, QUOTE, SYMBOL = (1 << bit for bit in range(5, 14))
_IN_WORD = LOWER | UPPER | DIGIT | HAN | CASELESS
_PUNCTUATION = {
    **dict.fromkeys("\f\u2029", BREAK),
    ".": PERIOD,
    **dict.fromkeys("!?。！？¡¿…", STOP),
    **dict.fromkeys(",;:，、；：", COMMA),
    **dict.fromkeys("-‐‑–'’&·・•‧\u00ad", JOINER),
    **dict.fromkeys("()[]{}（）【】", BRACKET),
    **dict.fromkeys('"“”‘«»「」『』《》', QUOTE),
}
# A line of this length was probably wrapped, so its end is only a space.
_WRAPPED_LINE = (50, 100)

_KINDS = np.zeros(sys.maxunicode + 1, np.uint16)
_FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)
_ABBREVIATIONS = HashSet.of_words("mrs messrs prof gen col sgt capt gov sen rep rev hon sra vs")


def _kind(character: str, folded: str) -> int:
    if not folded:
        if unicodedata.combining(character):
            return CASELESS
        return _PUNCTUATION.get(character, SPACE if character.isspace() else SYMBOL)
    if is_han(character):
        return HAN
    if character.isupper() or character.istitle():
        return UPPER
    return LOWER if character.islower() else DIGIT if character.isnumeric() else CASELESS


def _classify(codes: NDArray[np.uint32]) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]:
    """Each character's kind, and its folded form or zero."""
    places = codes.astype(np.intp)
    kinds = _KINDS.take(places)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            folded = fold_character(chr(code))
            _FOLDED[code] = ord(folded or "\0")
            _KINDS[code] = _kind(chr(code), folded)
        kinds = _KINDS.take(places)
    return kinds, _FOLDED.take(places)


class Tokens:
    """The words of some texts, in parallel arrays. Each Chinese character counts as a word.

    `starts` and `ends` point into `text`, in which text `i` begins at `text_starts[i]`.
    Its words are those from `bounds[i]` to `bounds[i + 1]`.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = "\f" + "\f".join(texts) + "\f"
        self.text_starts = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1) + 1
        self.codes = code_points(self.text)
        kinds, folded = _classify(self.codes)
        self._kinds = kinds
        in_word = (kinds & _IN_WORD) != 0
        joins = in_word & (kinds != HAN)
        continues = joins[1:] & joins[:-1]
        self.starts: Ints = (in_word[1:] > continues).nonzero()[0] + 1
        self.ends: Ints = (in_word[:-1] > continues).nonzero()[0] + 1
        self.bounds: Ints = self.starts.searchsorted(self.text_starts)
        letters = folded.take(in_word.nonzero()[0])
        self._letter_offsets = offsets_of(self.ends - self.starts)
        if not letters.all():
            marks = (letters == 0).nonzero()[0]
            self._letter_offsets -= marks.searchsorted(self._letter_offsets)
            letters = np.delete(letters, marks)
        self._letters = letters
        self._hash = SliceHasher(letters)

    def __len__(self) -> int:
        return len(self.starts)

    def keys(self, first: Ints, stop: Ints) -> Hashes:
        """The hash of the `name_key` of each run of words from `first` up to `stop`."""
        return self._hash(self._letter_offsets[first], self._letter_offsets[stop])

    def suffixes(self, length: int) -> Hashes:
        """The hash of each word's last letters."""
        ends = self._letter_offsets[1:]
        return self._hash(np.maximum(self._letter_offsets[:-1], ends - length), ends)

    def initials(self, words: Ints) -> Hashes:
        """The hash of the first letter of these words."""
        starts = self._letter_offsets[words]
        return self._hash(starts, np.minimum(starts + 1, self._letter_offsets[words + 1]))

    @cached_property
    def owners(self) -> Ints:
        """Which text each word is in."""
        return np.arange(len(self.bounds) - 1).repeat(self.bounds[1:] - self.bounds[:-1])

    @cached_property
    def lengths(self) -> Ints:
        return self._letter_offsets[1:] - self._letter_offsets[:-1]

    @cached_property
    def words(self) -> Hashes:
        return self._hash(self._letter_offsets[:-1], self._letter_offsets[1:])

    @cached_property
    def terms(self) -> Ints:
        """Each word's stem as a term. Truncation needs no language, and joins cognates across languages."""
        starts, lengths = self._letter_offsets[:-1], self.lengths
        last_letters = self._letters.take(self._letter_offsets[1:] - 1) if len(self._letters) else 0
        plural = (lengths > 3) & (last_letters == ord("s"))
        return as_terms(self._hash(starts, starts + np.minimum(lengths - plural, STEM_LENGTH)))

    @cached_property
    def capitalised(self) -> Flags:
        return self._kinds[self.starts] == UPPER

    @cached_property
    def _unions(self) -> NDArray[np.uint16]:
        line_ends = np.flatnonzero((self.codes == ord("\n")) | (self._kinds == BREAK))
        line_lengths = line_ends - np.concatenate([[0], line_ends[:-1]])
        kinds = self._kinds.copy()
        kinds[line_ends[(line_lengths < _WRAPPED_LINE[0]) | (line_lengths > _WRAPPED_LINE[1])]] |= BREAK
        edges = np.zeros(2 * len(self) + 1, np.int64)
        edges[1::2], edges[2::2] = self.starts, self.ends
        return np.bitwise_or.reduceat(kinds, edges)

    @cached_property
    def shapes(self) -> NDArray[np.uint16]:
        return self._unions[1::2]

    @cached_property
    def gaps(self) -> NDArray[np.uint16]:
        """What stands before each word, and last what stands after the final one."""
        return self._unions[::2] & ~np.uint16(_IN_WORD)

    @cached_property
    def sentence_starts(self) -> Flags:
        gaps = self.gaps[:-1]
        full_stop = ((gaps & PERIOD) != 0) & ((gaps & SPACE) != 0)
        before = np.flatnonzero(full_stop) - 1
        is_initial = self.capitalised[before] & (self.lengths[before] <= 2)
        full_stop[before + 1] = ~(is_initial | _ABBREVIATIONS.has(self.words[before]))
        return full_stop | ((gaps & (STOP | BREAK)) != 0)

    def covering(self, owners: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The first and stop word of character spans, each given in its own text's offsets."""
        first = np.searchsorted(self.ends, starts + self.text_starts[owners], side="right")
        return first, np.maximum(first, np.searchsorted(self.starts, ends + self.text_starts[owners]))

    def strings(self, first: Ints, stop: Ints) -> list[str]:
        """The text of runs of words, none of them empty."""
        spans = zip(self.starts[first].tolist(), self.ends[stop - 1].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]
