"""Where a document or a row states the values of entries' facts."""

import numpy as np

from indexer.arrays import Flags, Hashes, Ints, places_in, ranges
from indexer.roster.roster import Roster
from indexer.roster.spellings import as_number, values_of
from indexer.text.standard import StandardWords
from linker.batch import Batch
from linker.names.regions import abbreviated_regions, region_names
from linker.own.columns import Column, Columns, highest, ratio, total
from linker.own.readings import places_of_peoples

_LONGEST_VALUE = 5
_LONGEST_CODE = 3
_MOST_REGIONS = 3
# "Amherst, New Hampshire" and "Amherst in western Massachusetts"
_BESIDE = 2
_HALF_WEIGHT_DISTANCE = 12
_FAR = 1 << 30


class Statements:
    """Every place where some entry's value stands. A row's values count as standing right after its name."""

    def __init__(self, roster: Roster, batch: Batch, words: StandardWords, is_row: Flags) -> None:
        self._roster, self._batch, self._is_row = roster, batch, is_row
        found = zip(_runs(words), _abbreviations(words), _cells(batch), strict=True)
        keys, first = map(np.concatenate, found)
        uses, columns = roster.values(keys)
        keys, first, columns = keys[uses > 0], first[uses > 0], columns[uses > 0]
        self._keys, numbers = np.unique(keys, return_inverse=True)
        self._places = np.concatenate([[-1], np.sort(numbers << 32 | first), [1 << 62]])
        # The columns for which each mention is given a value.
        order, ends = first.argsort(), batch.tokens.bounds[batch.owners + 1]
        low = first[order].searchsorted(batch.stop)
        high = first[order].searchsorted(np.where(is_row, ends, np.minimum(ends, batch.stop + _BESIDE)))
        places, mentions = ranges(low, high - low)
        self._columns = np.zeros(len(batch), np.uint64)
        np.bitwise_or.at(self._columns, mentions, columns[order[places]])

    def columns(self, mentions: Ints, entries: Ints, own_keys: Hashes) -> Columns:
        count = len(entries)
        values, pairs = self._roster.runs("entry", "values", entries)
        # A state whose `state` is its own name is the one that other entries cite.
        is_self = values["key"] == own_keys[pairs]
        cited = np.log1p(self._roster.values(own_keys)[0])
        columns = {"prior/cited": cited, "prior/cites itself": cited * (total(pairs, is_self, count) > 0)}
        values, pairs = values[~is_self], pairs[~is_self]
        askers, rarity = mentions[pairs], values["rarity"].astype(np.float32)
        after, before, inside = self._distances(values["key"], askers)
        is_stated = np.minimum(after, before) < _FAR
        is_beside = np.where(self._is_row[askers], is_stated, after <= _BESIDE)
        # Where a fact stands beside the name, those further off are about other names.
        is_qualified = total(askers, is_beside, len(self._batch)) > 0
        is_stated &= ~is_qualified[askers] | (total(pairs, is_beside, count) > 0)[pairs]
        nearness = _HALF_WEIGHT_DISTANCE / (_HALF_WEIGHT_DISTANCE + np.minimum(after, before) * ~self._is_row[askers])
        bits = np.uint64(1) << values["column"]
        agreeing = np.zeros(count, np.uint64)
        np.bitwise_or.at(agreeing, pairs[is_beside], bits[is_beside])
        conflicts = (self._columns[askers] & bits & ~agreeing[pairs] > 0) & np.isnan(values["number"])
        conflicts &= (agreeing[pairs] == 0) | self._is_row[askers]
        return (
            columns
            | {
                "facts/beside": highest(pairs, is_beside * (0.3 + rarity), count),
                "facts/all beside": np.log1p(total(pairs, is_beside * (0.1 + rarity), count)),
                "facts/near": highest(pairs, is_stated * nearness * (0.3 + rarity), count),
                "facts/rarest stated": highest(pairs, is_stated * rarity, count),
                "facts/share stated": ratio(total(pairs, is_stated * rarity, count), total(pairs, rarity, count) + 0.2),
                "facts/in the name": np.log1p(total(pairs, inside * (0.1 + rarity), count)),
                "facts/contradicted": highest(pairs, conflicts * (0.3 + rarity), count),
            }
            | self._numbers(mentions, values["number"], pairs)
        )

    def _distances(self, keys: Hashes, mentions: Ints) -> tuple[Ints, Ints, Flags]:
        """How many words after and before its mention each value next stands, and whether it is part of it."""
        batch = self._batch
        after, before, inside = np.full(len(keys), _FAR), np.full(len(keys), _FAR), np.zeros(len(keys), bool)
        numbers, is_stated = places_in(self._keys, keys)
        stated = np.flatnonzero(is_stated)
        mentions, base = mentions[stated], numbers[stated] << 32
        first, stop = base + batch.first[mentions], base + batch.stop[mentions]
        low, high = (base + batch.tokens.bounds[batch.owners[mentions] + side] for side in (0, 1))
        earlier, later = self._places.searchsorted(first), self._places.searchsorted(stop)
        after[stated] = np.where(self._places[later] < high, self._places[later] - stop, _FAR)
        before[stated] = np.where(self._places[earlier - 1] >= low, first - self._places[earlier - 1], _FAR)
        inside[stated] = later > earlier
        return after, before, inside

    def _numbers(self, mentions: Ints, numbers: np.ndarray, pairs: Ints) -> Columns:
        """How close a row's quantities are to the entry's, whatever their headings."""
        batch, count = self._batch, len(mentions)
        given = [
            (mention, number)
            for mention in np.flatnonzero(self._is_row).tolist()
            for cell in batch.documents[int(batch.owners[mention])].text.split("\n")[1:]
            if (number := as_number(cell)) is not None
        ]
        owners, wanted = np.array([one for one, _ in given], np.int64), np.array([one for _, one in given], np.float32)
        numbers, pairs = numbers[~np.isnan(numbers)], pairs[~np.isnan(numbers)]
        low = owners.searchsorted(mentions[pairs])
        places, values = ranges(low, owners.searchsorted(mentions[pairs], "right") - low)
        gaps = ratio(abs(numbers[values] - wanted[places]), abs(numbers[values]) + abs(wanted[places]))
        closeness = highest(values, np.exp(-6 * gaps), len(numbers))

        def agreement(by_number: Column, in_row: Flags | None, in_entry: Flags | None) -> Column:
            compared = np.minimum(total(owners, in_row, len(batch))[mentions], total(pairs, in_entry, count))
            return np.where(compared, ratio(total(pairs, by_number, count), compared).clip(max=1) - 0.5, 0)

        # A year or a code must be equal, but two sources seldom agree on a price or a weight.
        is_whole = numbers % 1 == 0
        return {
            "facts/close numbers": agreement(closeness, None, None),
            "facts/equal numbers": agreement(is_whole & (closeness > 0.99999), wanted % 1 == 0, is_whole),
        }


def _runs(words: StandardWords) -> tuple[Hashes, Ints]:
    first, stop = words.runs(_LONGEST_VALUE)
    return words.key(first, stop), first


def _keyed(stated: list[tuple[str, int]]) -> tuple[Hashes, Ints]:
    if not stated:
        return np.zeros(0, np.uint64), np.zeros(0, np.int64)
    words = StandardWords.of([value for value, _ in stated])
    return words.key(*words.whole), np.array([place for _, place in stated], np.int64)


def _abbreviations(words: StandardWords) -> tuple[Hashes, Ints]:
    """`Ky.` states Kentucky, `USA` the United States, and `French` France."""
    tokens, peoples = words.tokens, places_of_peoples()
    stated = [(name, word) for word, names in abbreviated_regions(tokens).items() for name in names]
    capitalised = np.flatnonzero(tokens.capitalised)
    for word, string in zip(capitalised.tolist(), tokens.strings(capitalised, capitalised + 1), strict=True):
        if string in peoples:
            stated.append((peoples[string], word))
        elif string in ("US", "USA", "UK"):
            stated.append((region_names(string)[0], word))
    return _keyed(stated)


def _cells(batch: Batch) -> tuple[Hashes, Ints]:
    stated = []
    for document, end in zip(batch.documents, batch.tokens.bounds[1:].tolist(), strict=True):
        for cell in document.text.split("\n")[1:] if document.is_row else ():
            regions = region_names(cell)[:_MOST_REGIONS] if len(cell) <= _LONGEST_CODE and cell.isupper() else []
            stated += [(value, end - 1) for value in (*values_of(cell), *regions)]
    return _keyed(stated)
