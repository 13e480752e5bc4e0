"""The JSON records from which Pyserini makes a Lucene document of each entity."""

from collections.abc import Iterable

import numpy as np
import orjson

from indexer.arrays import Flags
from indexer.build.entity_run import EntityRun, NameColumns, parts_by_owner
from indexer.build.naming import Naming
from indexer.lucene.query import LONGEST_TERM, Field, clipped
from indexer.lucene.searcher import STORED_FIELD
from indexer.store.schema import Kind, anchor_repeats
from indexer.text.folding import folded_text, folded_words, name_key

SEARCHED_FIELDS = [field.value for field in Field if field is not Field.TEXT]
_SEARCHED_CHARACTERS = 1_000_000


def lucene_records(run: EntityRun, naming: Naming, types: list[str]) -> list[str]:
    """This runs for every entity and link target, so it is written for speed."""
    is_reserved = naming.keys.kinds == Kind.RESERVED.value
    anchors, reserved = (_repeated_keys(naming.keys, kept, len(run)) for kept in (~is_reserved, is_reserved))
    type_keys, qualifiers, stored = {kind: name_key(kind) for kind in set(types)}, run.titles[1], run.stored()
    records = []
    for at, entry in enumerate(run.entries):
        record = {
            # Anserini drops a record with no id or no contents. A row needs no id, and a million would cost seconds.
            "id": "-",
            "contents": folded_text(f"{entry.name} {entry.text[:_SEARCHED_CHARACTERS]}") + " -",
            "type": type_keys[types[at]] + (" inkb" if entry.id else ""),
            "names": _terms(dict.fromkeys(naming.words[at])),
            "anchors": anchors[at],
            STORED_FIELD: stored[at],
        }
        if reserved[at]:
            record["reserved"] = reserved[at]
        if naming.variants[at]:
            record["variants"] = _terms(naming.variants[at])
        if qualifiers[at]:
            record["context"] = folded_text(qualifiers[at])
        if entry.facts:
            record["facts"] = " ".join(dict.fromkeys(folded_words(" ".join([value for _, value in entry.facts]))))
        records.append(orjson.dumps(record).decode())
    return records


def _terms(words: Iterable[str]) -> str:
    joined = " ".join(words)
    return joined if len(joined) <= LONGEST_TERM else " ".join(map(clipped, joined.split()))


def _repeated_keys(keys: NameColumns, kept: Flags, count: int) -> list[str]:
    places = np.flatnonzero(kept)
    repeats = anchor_repeats(keys.links[places], keys.kinds[places])
    repeated = [
        f"{keys.strings[at][:LONGEST_TERM]} " * times
        for at, times in zip(places.tolist(), repeats.tolist(), strict=True)
    ]
    return ["".join(repeated[part]) for part in parts_by_owner(keys.owners[places], count)]
