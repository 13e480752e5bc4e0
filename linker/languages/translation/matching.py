"""Finding the index's names that a foreign name's pieces spell out."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import accumulate, chain, permutations, product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Ints, first_highest, group_starts
from indexer.lucene.query import Field, all_of, any_of, each_word, preferring, term
from indexer.records import ENTITY_TYPES
from indexer.store.index import Index
from indexer.store.name_table import Matches
from indexer.store.schema import GIVEN_KINDS, Space, Trait, Vector
from indexer.text.folding import folded_words, name_key
from indexer.text.titles import split_title
from linker.languages.translation.pieces import Piece, Reading, fit, left_out

# Below these log odds, a name is more likely one that the index lacks.
_LEAST_ODDS = -4.0
# With such a match, no more are searched for.
_SURE_ODDS = 3.0
_KEYS_TRIED = 3_000
_GUESSES_SEARCHED = 240
_HITS = 40
# An index with fewer links has the rest spread evenly. A small one's entities are no likelier for being few.
_FEWEST_LINKS, _FEWEST_ENTITIES = 3_000_000, 100_000
_RIVALS, _RIVAL_MARGIN = 6, 6.0
_CONTEXT_WEIGHT = 5.0
_CLEAR_SHARE = 0.8
_REMEMBERED = 50_000


class Match(NamedTuple):
    odds: float
    name: str
    row: int


def remembered[Result](function: Callable[[Index, str], Result]) -> Callable[[Index, str], Result]:
    """Keep the results for each index, but unlike `lru_cache` let a replaced index close."""
    results: WeakKeyDictionary[Index, dict[str, Result]] = WeakKeyDictionary()

    @wraps(function)
    def recall(index: Index, name: str) -> Result:
        known = results.setdefault(index, {})
        if len(known) > _REMEMBERED:
            known = results[index] = {}
        if name not in known:
            known[name] = function(index, name)
        return known[name]

    return recall


def named(index: Index, keys: Sequence[str]) -> Matches:
    """The entities that each key names or links to, the likeliest first. A given name counts as one link."""
    matches = index.look_up(Space.KEY, keys)
    matches.links[:] += (matches.kinds & GIVEN_KINDS) > 0
    return matches.where(matches.links > 0).best_first()


def plain_name(index: Index, row: int) -> str:
    return split_title(index.label(row).title)[0]


def unmistakable_name(index: Index, row: int) -> str:
    """The entity's name, or its whole title if the name often means another, or nothing if that does too."""
    options = [plain_name(index, row), index.label(row).title]
    matches = named(index, [name_key(option) for option in options])
    own = matches.where(matches.rows == row).totals(2)
    is_clear = own > matches.totals(2) * (_CLEAR_SHARE, 0.5)
    return options[is_clear.argmax()] if is_clear.any() else ""


def best_matches(index: Index, readings: Iterable[Reading], searches: bool = True) -> list[Match]:
    """The likeliest English names, best first. Without `searches`, only whole names are looked up."""
    readings = list(readings)
    found = [match for reading in readings for match in _by_key(index, reading)]
    for reading in readings:
        if searches and len(reading) > 1 and all(match.odds < _SURE_ODDS for match in found):
            found += _by_search(index, reading)
    best: dict[str, Match] = {}
    for match in sorted(found, key=lambda match: (-match.odds, match.name)):
        if match.odds >= _LEAST_ODDS and match.odds >= next(iter(best.values()), match).odds - _RIVAL_MARGIN:
            best.setdefault(name_key(match.name), match)
    return list(best.values())[:_RIVALS]


def in_context(index: Index, matches: Sequence[Match], context: Callable[[], Ints]) -> Match:
    """Of some rivals, the likeliest given the terms of the document."""
    if len(matches) == 1:
        return matches[0]
    texts = index.vectors(np.array([match.row for match in matches]), Vector.TEXT)
    shared = np.bincount(texts.owners, texts.weights * np.isin(texts.terms, context()), len(matches))
    return matches[int(np.argmax([match.odds for match in matches] + _CONTEXT_WEIGHT * shared))]


def _priors(index: Index, reading: Reading, rows: Ints, links: Ints | None = None) -> NDArray[np.float64]:
    records = index.records(rows)
    links = records["links"] + 1 if links is None else links
    total, entities = index.manifest.counts.get("links", 0), index.manifest.counts["entities"]
    spread = max(0, _FEWEST_LINKS - total) / max(entities, _FEWEST_ENTITIES)
    priors = np.log((links + spread) / max(total, _FEWEST_LINKS))
    # Entities whose anchors are in lower case are things, not names.
    priors += np.log(records["capitalised_share"] / 255 + 0.02)
    if types := [piece.type for piece in reading if piece.type]:
        priors += np.log(records["types"][:, ENTITY_TYPES.index(types[-1])] / 255 + 0.05)
    return np.where(records["traits"] & Trait.DISAMBIGUATION, -np.inf, priors)


def _orders(reading: Reading) -> Iterator[list[Piece | None]]:
    """The orders that the pieces may have in English. None stands for "of"."""
    if not any(piece.is_common for piece in reading):
        yield list(reading)
        return
    for order in permutations(reading) if len(reading) <= 3 else (reading, reading[::-1]):
        yield list(order)
        for at in range(1, len(order)):
            if order[at - 1].type:
                yield [*order[:at], None, *order[at:]]


def _by_key(index: Index, reading: Reading) -> Iterator[Match]:
    """Whole names, aliases and anchors, which cost next to nothing to try."""
    orders = list(_orders(reading))
    room = _KEYS_TRIED / len(orders) / math.prod(len(piece.known) + 1 for piece in reading if not piece.guesses)
    if room < 1:
        return
    share = max(1, int(room ** (1 / max(1, sum(bool(piece.guesses) for piece in reading)))))

    def options(piece: Piece | None) -> list[str]:
        if not piece:
            return ["of"]
        return [*piece.known, *piece.guesses][: share if piece.guesses else None] + [""] * piece.optional

    # All orders are looked up at once, since a lookup has a high fixed cost.
    by_order = [list(product(*map(options, order))) for order in orders]
    spellings, ends = list(chain.from_iterable(by_order)), list(accumulate(map(len, by_order)))
    matches = named(index, "\n".join(map("".join, spellings)).replace(" ", "").split("\n"))
    if not len(matches.rows):
        return
    priors = _priors(index, reading, matches.rows, matches.links)
    shares = matches.links / matches.totals(len(spellings))[matches.owners]
    for at in first_highest(priors, group_starts(matches.owners)).tolist():
        number, row = int(matches.owners[at]), int(matches.rows[at])
        evidence = _spelled_evidence(orders[bisect_right(ends, number)], spellings[number])
        if evidence is None or evidence + priors[at] < _LEAST_ODDS:
            continue
        if name := _written(index, reading, spellings[number], row, shares[at]):
            yield Match(evidence + priors[at], name, row)


def _written(index: Index, reading: Reading, spelling: tuple[str, ...], row: int, share: float) -> str:
    """How to write a name that was found by its key, which has neither spaces nor capitals."""
    name, spelled = plain_name(index, row), " ".join(filter(None, spelling))
    is_own_name = name_key(name) == name_key(spelled)
    if len(reading) > 1 and all(piece.judge for piece in reading):
        # The parts of a person's name may only happen to run together into a word.
        is_apart = len(folded_words(name)) > 1 if is_own_name else index.find(Space.EXACT, spelled.title()) is not None
        if not is_apart:
            return ""
    if is_own_name:
        return name
    is_sure = len(reading) > 1 and share > _CLEAR_SHARE
    return (is_sure and unmistakable_name(index, row)) or spelled.title().replace(" Of ", " of ")


def _spelled_evidence(order: list[Piece | None], spelling: tuple[str, ...]) -> float | None:
    total = 0.0
    for at, (piece, phrase) in enumerate(zip(order, spelling, strict=True)):
        if not piece:
            if not (spelling[at - 1] and spelling[at + 1]):
                return None
        elif not phrase:
            total += left_out(piece)
        elif (evidence := piece.evidence(phrase)) > 0:
            total += evidence
        else:
            return None
    return total


def _by_search(index: Index, reading: Reading) -> Iterator[Match]:
    """Names with these words in any order. One guessed piece may be spelled as no guess is."""
    required = [piece for piece in reading if not piece.optional]
    share = _GUESSES_SEARCHED // max(1, sum(bool(piece.guesses) for piece in required))
    clauses = [_clause(piece, share) for piece in required]
    queries = [preferring(all_of(clauses), [_clause(piece, 3) for piece in reading if piece.optional])]
    if len(required) > 1:
        queries += [all_of(clauses[:at] + clauses[at + 1 :]) for at, piece in enumerate(required) if piece.judge]
    seen: set[int] = set()
    for query in queries:
        rows = [row for row in index.search([query], _HITS)[0] if row not in seen]
        seen.update(rows)
        matches, found = [], np.array(rows, np.int64)
        for row, label, prior in zip(rows, index.labels(found), _priors(index, reading, found), strict=True):
            name = split_title(label.title)[0]
            if (evidence := fit(reading, folded_words(name))) is not None:
                matches.append(Match(evidence + prior, name, row))
        yield from matches
        if any(match.odds > 0 for match in matches):
            return


def _clause(piece: Piece, guesses: int) -> str:
    phrases = (all_of(each_word(Field.NAMES, phrase.split())) for phrase in piece.known)
    return any_of([*phrases, *(term(Field.NAMES, guess) for guess in piece.guesses[:guesses])])
