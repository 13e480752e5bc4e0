"""The spans of a text that may name one of the user's entries. The ranker decides which of them do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from indexer.arrays import Flags, Ints, count_within, ranges
from indexer.roster.roster import Roster
from indexer.store.schema import Naming
from indexer.text.hashing import HashSet
from indexer.text.sharing import shared
from indexer.text.standard import Sameness
from indexer.text.tokens import BREAK, JOINER, SPACE, STOP
from linker.batch import Origin
from linker.core.records import Document, Span
from linker.mentions.finder import as_spans
from linker.mentions.finding.choice import without_overlaps
from linker.mentions.finding.habits import FULL, Habit
from linker.mentions.finding.pieces import find_in_pieces
from linker.mentions.finding.reading import Reading
from linker.names.definitions import Definition, definitions_in
from linker.own.columns import total
from linker.own.coordination import completed_names
from linker.own.vocabulary import Vocabulary

_LONGEST_NAME = 30
# A name may gain words such as `of the` when it is reordered.
_SPARE_WORDS = 2
_MOST_STRANGE_WORDS = 4
_SHORTEST_RARE_WORD = 7
_TERM_WORDS = 3
# About 25 times in a million words.
_FREQUENT = 0.44 * FULL
# The share of a KB's names that end in a word.
_USUAL_HEAD = 1 / 5_000
# The same for having it anywhere. A small KB has too few names to show which words can end one.
_USUAL_WORD = 1 / 50
_WORD_START, _WORD_END = re.compile(r"(?<!\w)"), re.compile(r"s?(?!\w)")
_NEGATIONS = HashSet.of_words("non")
_FOOTNOTE = re.compile(r"(?<=[^\W\d]{3})[¹²³⁰⁴-⁹]+")


def without_footnotes(text: str) -> str:
    """Raised digits would count as part of the word before them."""
    return text if text.isascii() else _FOOTNOTE.sub(lambda mark: " " * len(mark[0]), text)


def with_proposals(roster: Roster, documents: Sequence[Document]) -> list[tuple[Document, list[Origin]]]:
    """Each document with further spans beside the names that were found in it, and each span's origin."""
    proposed, texts = [], [document.text for document in documents]
    found, defined = find_in_pieces(partial(_proposals, roster), documents), shared(definitions_in, texts)
    for document, spans, own in zip(documents, found, defined, strict=True):
        origins = {Span(start, end): Origin[origin] for start, end, origin in reversed(spans)}
        origins |= dict.fromkeys(_defined(document.text, own), Origin.PROPOSED)
        for start, end, kind in document.spans or ():
            # A footnote's mark has become spaces.
            origins[Span(start, start + len(document.text[start:end].rstrip()), kind)] = Origin.FOUND
        ordered = sorted(origins)
        proposed.append((replace(document, spans=tuple(ordered)), [origins[span] for span in ordered]))
    return proposed


def _proposals(roster: Roster, texts: Sequence[str], languages: Sequence[str]) -> list[tuple[Span, ...]]:
    """Each span has the name of its origin in place of a type."""
    reading = shared(Reading, texts, tuple(languages))
    if not len(reading.tokens):
        return [() for _ in texts]
    completed, vocabulary = shared(completed_names, texts, roster), shared(Vocabulary, texts, roster)
    parts = reading.tokens.covering(*np.array(list(completed), np.int64).reshape(-1, 3).T)
    guessed = _rare_words(reading), _short_genera(reading), _terms(reading, vocabulary)
    runs = (_listed(roster, reading, vocabulary), parts, *guessed)
    first, stop = map(np.concatenate, zip(*runs, strict=True))
    # `non-` belongs to the name that it turns into another.
    first = first - ((first > 0) & reading.joined[first] & _NEGATIONS.has(reading.tokens.words[first - 1]))
    order, tokens = first.argsort(kind="stable"), reading.tokens
    first, stop = first[order], stop[order]
    names = np.stack([first, stop, tokens.starts[first], tokens.ends[stop - 1]], axis=1).tolist()
    origins = iter(
        np.where(order < len(runs[0][0]) + len(parts[0]), Origin.PROPOSED.name, Origin.GUESSED.name).tolist()
    )
    return [tuple(Span(start, end, next(origins)) for start, end, _ in spans) for spans in as_spans(reading, names)]


def _listed(roster: Roster, reading: Reading, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """The runs of words that have a name's key."""
    tokens, words = reading.tokens, vocabulary.words
    is_minor, is_wrapped = np.diff(words.starts) == 0, _is_wrapped(reading)
    is_major = ~is_minor & ~reading.function
    is_edge = (
        is_major | reading.telling_capital | reading.is_acronym | (tokens.lengths == 1) & reading.has_capital
    ) & ~reading.ignored
    is_cut = (tokens.gaps[:-1] & STOP > 0) | reading.breaks[:-1] & ~is_wrapped | reading.ignored
    is_cut |= reading.is_number & (tokens.codes[tokens.starts - 1] == ord("["))
    cuts = np.append(np.flatnonzero(is_cut), len(tokens))
    first = np.flatnonzero(is_edge)
    room = np.minimum(cuts[cuts.searchsorted(first, "right")] - first, _familiar_reach(reading, vocabulary, first))
    last, runs = ranges(first, room.clip(max=min(roster.longest_name + _SPARE_WORDS, _LONGEST_NAME)))
    closes = (is_edge | reading.tight)[last]
    first, stop = first[runs][closes], last[closes] + 1
    keys = words.keys(first, stop)
    # Only a name that is spelt as listed may hold a comma or a full stop, or begin or end with a minor word.
    is_loose = count_within(~reading.joined & ~is_wrapped, first + 1, stop) > 0
    is_loose |= is_minor[first] | is_minor[stop - 1]
    keys[is_loose, Sameness.STANDARD :] = 0
    keys[count_within(~reading.is_number, first, stop) == 0] = 0
    asked = np.flatnonzero(keys)
    askers, names = roster.named(keys.ravel()[asked])
    bearers, owners = roster.runs("name", "bearers", names)
    runs = asked[askers[owners]] // len(Sameness)
    is_shouted = count_within(reading.has_capital & ~reading.is_acronym & (tokens.lengths > 1), first, stop) == 0
    is_meant = (bearers["naming"] < Naming.CODE) | (is_shouted & reading.has_capital[first])[runs]
    kept = total(runs, is_meant & roster.is_current[bearers["entry"]], len(first)) > 0
    return first[kept], stop[kept]


def _familiar_reach(reading: Reading, vocabulary: Vocabulary, first: Ints) -> Ints:
    """How many words a name from each on may have. One that is split in other places has a few that no name has."""
    tokens = reading.tokens
    is_strange = total(vocabulary.words.sources, vocabulary.uses == 0, len(tokens)) > 0
    strangers = np.append(np.flatnonzero(is_strange & ~reading.tight & (tokens.lengths > 1)), len(tokens))
    stop = strangers.take(strangers.searchsorted(first) + _MOST_STRANGE_WORDS, mode="clip")
    return stop - first


def _is_wrapped(reading: Reading) -> Flags:
    """Which words stand after a single line break within a text, as in the middle of a wrapped name."""
    tokens = reading.tokens
    is_wrapped = reading.breaks[:-1] & (tokens.gaps[:-1] & ~np.uint16(BREAK | SPACE | JOINER) == 0)
    is_wrapped[1:] &= count_within(tokens.codes == ord("\n"), tokens.ends[:-1], tokens.starts[1:]) == 1
    is_wrapped[tokens.bounds[:-1][tokens.bounds[:-1] < len(tokens)]] = False
    return is_wrapped


def _rare_words(reading: Reading) -> tuple[Ints, Ints]:
    """A long word that few texts use may be a term that is misspelt, or derived from a listed one."""
    is_rare = reading.rare & (reading.tokens.lengths >= _SHORTEST_RARE_WORD) & ~reading.is_number
    words = np.flatnonzero(is_rare & ~reading.has_capital & ~reading.ignored)
    return words, words + 1


def _short_genera(reading: Reading) -> tuple[Ints, Ints]:
    """`S. aureus`."""
    is_initial = (reading.tokens.lengths == 1) & reading.has_capital
    is_telling = (reading.habits[:, Habit.FREQUENCY] < _FREQUENT) & ~reading.has_capital & ~reading.is_number
    first = np.flatnonzero(is_initial[:-1] & (is_telling & reading.joined & reading.marks["period"])[1:])
    return first, first + 2


def _terms(reading: Reading, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """A few of the KB's words, of which the last heads many of its names: `renal damage`."""
    is_known = (vocabulary.anywhere > 0) & ~reading.function & ~reading.ignored
    heading = vocabulary.as_head * is_known
    is_last = ((heading > _USUAL_HEAD) | (vocabulary.anywhere > _USUAL_WORD) & is_known) & ~reading.is_number
    is_last[:-1] &= (heading[:-1] >= heading[1:]) | ~reading.joined[1:]
    stop = np.flatnonzero(is_last).repeat(_TERM_WORDS) + 1
    first = (stop - 1 - np.arange(len(stop)) % _TERM_WORDS).clip(min=0)
    kept = (count_within(~is_known, first, stop) == 0) & (count_within(~reading.joined, first + 1, stop) == 0)
    kept &= ~reading.is_number[first]
    kept &= count_within((reading.habits[:, Habit.FREQUENCY] < _FREQUENT) & ~reading.is_number, first, stop) > 0
    return first[kept], stop[kept]


def _defined(text: str, defined: list[Definition]) -> list[Span]:
    """Each long form that the text abbreviates, and every use of the abbreviation."""
    uses = (use for short in {one.short.removesuffix("s") for one in defined} for use in _uses(text, short))
    uses_apart = without_overlaps(sorted(uses, key=lambda use: (use[0], -use[1])), len(text))
    return [*(Span(one.start, one.end) for one in defined), *(Span(*use) for use in uses_apart)]


def _uses(text: str, word: str) -> Iterator[tuple[int, int]]:
    """A pattern for each text's own words would take longer to compile."""
    start = -1
    while (start := text.find(word, start + 1)) >= 0:
        if _WORD_START.match(text, start) and (end := _WORD_END.match(text, start + len(word))):
            yield start, end.end()
