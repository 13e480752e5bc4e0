"""An open index: the base segment and the deltas of later updates, read as one."""

import copy
import weakref
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from numpy.typing import NDArray

from indexer.arrays import Flags, Hashes, Ints, offsets_of, places_in
from indexer.io.errors import InputError, KblinkError
from indexer.lucene.deferred import DeferredSearcher
from indexer.lucene.searcher import LuceneSearcher
from indexer.store.arrays import ArrayFiles, Records, map_arrays
from indexer.store.entity import Entity, Label
from indexer.store.manifest import FORMAT_VERSION, Manifest, check_files, read_manifest
from indexer.store.name_table import Matches, look_up
from indexer.store.schema import ROW, WEIGHT_BITS, Space, Trait, Vector
from indexer.store.teaching import Teaching, read_teaching, teaching_stamp
from indexer.text.bags import Bags
from indexer.text.folding import name_key
from indexer.text.hashing import mix, string_hashes
from indexer.text.weighting import Weighting
from indexer.weights.files import check_made_with
from indexer.weights.topics import TOPICS

_MOST_MAPPED_RECORDS = 300_000


class Index:
    """One generation of an index, which later builds and updates leave as it is. Entities are known by their row."""

    def __init__(self, folder: Path, manifest: Manifest, defers_java: bool = False) -> None:
        self.folder, self.manifest = folder, manifest
        self._generation = manifest.generation
        self.teaching = read_teaching(folder)
        self.segments = [map_arrays(folder / name) for name in manifest.segments]
        check_files(folder, manifest)
        self._vectors = ArrayFiles([folder / name for name in manifest.segments], "vectors")
        is_all_own = all(len(arrays["own_entries"]) == len(arrays["rows"]) for arrays in self.segments)
        searcher = DeferredSearcher if defers_java and is_all_own else LuceneSearcher
        self._lucene = searcher([folder / name / "lucene" for name in manifest.segments])
        self.close = weakref.finalize(self, self._lucene.close)
        self.close.atexit = False
        self._base = self.segments[0]
        self.first_rows: list[int] = offsets_of(np.array([len(arrays["rows"]) for arrays in self.segments])).tolist()
        """That of each segment, and last the number of rows."""
        self.base_size, self.size = self.first_rows[1], self.first_rows[-1]
        self._base_records: Records | NDArray[np.void] = self._base["rows"]
        if self.base_size > _MOST_MAPPED_RECORDS and not is_all_own:
            self._base_records = Records(folder / manifest.segments[0], "rows", self._base["rows"])
        self.hidden_rows: Ints = self.segments[-1]["hidden_rows"].astype(np.int64)
        self._hidden = frozenset(self.hidden_rows.tolist())
        self._without_reserved = False
        self._kept_open: Index | None = None
        """A view holds on to its index, which closes when it is dropped."""
        self.weighting = Weighting(self._base)

    @classmethod
    def open(cls, folder: str | Path, defers_java: bool = False) -> Self:
        """Only the current format. `indexer.opening.open_index` converts an older one first."""
        folder = Path(folder)
        while True:
            manifest = read_manifest(folder)
            if manifest.format_version < FORMAT_VERSION:
                raise InputError(folder, "the index has an older format. Convert it by opening it with search-kb.")
            check_made_with(folder, manifest.made_with, [TOPICS], "Build it again with index-kb.")
            try:
                return cls(folder, manifest, defers_java)
            except KblinkError, OSError:
                # A writer may have just replaced these segments.
                if read_manifest(folder).generation == manifest.generation:
                    raise

    def standing_in_for(self, folder: Path, generation: str) -> Self:
        """Make this converted copy answer to the name of a read-only index, and notice when that one changes."""
        self.folder, self._generation = folder, generation
        self.teaching = read_teaching(folder)
        return self

    def is_current(self) -> bool:
        is_same = read_manifest(self.folder).generation == self._generation
        return is_same and teaching_stamp(self.folder) == self.teaching.stamp

    @property
    def state(self) -> str:
        """Differs after every build, update and lesson."""
        return self.manifest.generation + self.teaching.stamp

    def with_teaching(self, teaching: Teaching) -> Self:
        """The index as if it held these examples and rules in place of its own."""
        view = copy.copy(self)
        view.teaching, view._kept_open = teaching, self
        return view

    def without_reserved_links(self) -> Self:
        """The index as if it had never seen the reserved pages' links, which can then be training examples."""
        view = copy.copy(self)
        view._without_reserved, view._kept_open = True, self
        return view

    def search(self, queries: Sequence[str], limit: int, full_text: bool = False) -> list[list[int]]:
        """The best rows for each query of `indexer.lucene.query`, best first."""
        hits = self._lucene.search(queries, limit, full_text)
        if self._hidden:
            hits = [self._visible(query, rows, limit, full_text) for query, rows in zip(queries, hits, strict=True)]
        return hits

    def _visible(self, query: str, rows: list[int], limit: int, full_text: bool) -> list[int]:
        asked = limit
        while len(visible := [row for row in rows if row not in self._hidden]) < limit and len(rows) == asked:
            asked *= 2
            (rows,) = self._lucene.search([query], asked, full_text)
        return visible[:limit]

    def look_up(self, space: Space, strings: Sequence[str] | Hashes) -> Matches:
        """The entities of each string. For `Space.KEY` these are name keys, or their hashes from `Tokens.keys`."""
        hashes = strings if isinstance(strings, np.ndarray) else string_hashes(strings)
        matches = look_up(self.segments, mix(hashes, space), self._without_reserved)
        return matches.where(~places_in(self.hidden_rows, matches.rows)[1]) if self._hidden else matches

    def find(self, space: Space, string: str) -> int | None:
        """The row of an id or a title."""
        return next(iter(self.look_up(space, [string]).rows.tolist()), None)

    def records(self, rows: Ints) -> NDArray[np.void]:
        """The fixed-size facts about entities, laid out as `schema.ROW`."""
        records = self._gathered(rows)
        if self._without_reserved:
            records["links"] -= records["reserved_links"]
        return records

    def _gathered(self, rows: Ints) -> NDArray[np.void]:
        if self.size == self.base_size:
            return self._base_records.take(rows)
        records = (
            self._base_records.take(rows * (rows < self.base_size)) if self.base_size else np.empty(len(rows), ROW)
        )
        vectors_before = len(self._base["vectors"])
        for arrays, (first, stop) in zip(self.segments[1:], pairwise(self.first_rows[1:]), strict=True):
            if len(own := ((rows >= first) & (rows < stop)).nonzero()[0]):
                records[own] = arrays["rows"].take(rows[own] - first)
                records["vectors_start"][own] += vectors_before
            vectors_before += len(arrays["vectors"])
        return records

    def _has(self, trait: Trait, rows: Ints) -> Flags:
        return self._gathered(rows)["traits"] & trait.value > 0

    def in_kb(self, rows: Ints) -> Flags:
        """The others are link targets outside the KB."""
        return self._has(Trait.IN_KB, rows)

    def can_be_meant(self, rows: Ints) -> Flags:
        """Not a disambiguation page, nor while training a target that only reserved pages link to."""
        possible = ~self._has(Trait.DISAMBIGUATION, rows)
        if self._without_reserved:
            records = self.records(rows)
            possible &= (records["links"] > 0) | (records["reserved_links"] == 0) | self.in_kb(rows)
        return possible

    def packed_vectors(self, records: NDArray[np.void]) -> tuple[NDArray[np.uint32], Ints]:
        """All terms of these entities as stored, and the number of each one's vector, counting through the entities."""
        lengths = records["vector_lengths"]
        packed = self._vectors.read(records["vectors_start"], lengths.sum(axis=1, dtype=np.int64))
        return packed, np.repeat(np.arange(lengths.size), lengths.ravel())

    def vectors(self, rows: Ints, vector: Vector) -> Bags:
        """One kind of vector, with a bag for each of the rows."""
        records = self.records(rows)
        lengths = records["vector_lengths"]
        records["vectors_start"] += lengths[:, :vector].sum(axis=1, dtype=np.int64)
        lengths[:, :vector] = lengths[:, vector + 1 :] = 0
        packed, slots = self.packed_vectors(records)
        return Bags(slots // len(Vector), (packed >> WEIGHT_BITS).astype(np.int64), unpacked_weights(packed))

    def label(self, row: int) -> Label:
        return self.labels(np.array([row]))[0]

    def labels(self, rows: Ints) -> list[Label]:
        records, texts = self.records(rows), [arrays["labels"].data for arrays in self.segments]
        starts, segments = records["label_start"], map(self._segment_of, rows.tolist())
        places = zip(segments, starts.tolist(), (starts + records["label_length"]).tolist(), strict=True)
        every = b",".join([texts[segment][start:end] for segment, start, end in places])
        return list(map(Label._make, orjson.loads(b"[%b]" % every)))

    def _segment_of(self, row: int) -> int:
        return bisect_right(self.first_rows, row) - 1

    def entity(self, row: int) -> Entity:
        """The whole entry, with its anchors."""
        entity = Entity.from_json(self._lucene.stored(row))
        # The roster is what counts: a converted index has one, while Lucene's records are as they were.
        own = self.segments[self._segment_of(row)]["own_entries"]
        if (place := bisect_left(own["row"], row)) < len(own) and own["row"][place] == row and not entity.entry.is_own:
            entity.entry = replace(entity.entry, is_own=True, popularity=float(own["popularity"][place]))
        return entity

    def link_examples(self, string: str) -> NDArray[np.void]:
        """Where the string links in the pages, laid out as `schema.EXAMPLE`."""
        hashes, key = self._base["example_hashes"], string_hashes([name_key(string)])[0]
        examples = self._base["examples"][hashes.searchsorted(key) : hashes.searchsorted(key, "right")]
        if self._without_reserved:
            examples = examples[~self._base["pages"].take(examples["page"])["reserved"]]
        return self._current(examples)

    def unreserved_examples(self) -> tuple[NDArray[np.void], Hashes]:
        """The base's examples on the pages that are not reserved, and the hash of each one's string."""
        kept = ~self._base["pages"]["reserved"][self._base["examples"]["page"]]
        return self._base["examples"][kept], self._base["example_hashes"][kept]

    def reserved_examples(self) -> NDArray[np.void]:
        """The links of the reserved pages, in page order."""
        return self._current(self._base["reserved_examples"])

    def _current(self, examples: NDArray[np.void]) -> NDArray[np.void]:
        examples = examples.copy()
        for at in np.flatnonzero(np.isin(examples["row"], self.hidden_rows)).tolist():
            examples["row"][at] = self._successors.get(int(examples["row"][at]), self.size)
        return examples[examples["row"] < self.size]

    @cached_property
    def _successors(self) -> dict[int, int]:
        """The current row for each one that an update replaced."""
        titles = [self.entity(row).entry.title for row in self.hidden_rows.tolist()]
        matches = self.look_up(Space.TITLE, titles)
        return dict(zip(self.hidden_rows[matches.owners].tolist(), matches.rows.tolist(), strict=True))

    def page_text(self, page: int) -> str:
        start, length, _ = self._base["pages"][page].item()
        return zlib.decompress(self._base["page_texts"][start : start + length].data).decode()


def per_index[Owner, Result](function: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Keep the result for each index or part of one, but unlike `cache` let a replaced index close."""
    results: weakref.WeakKeyDictionary[Owner, Result] = weakref.WeakKeyDictionary()

    def recall(index: Owner) -> Result:
        if index not in results:
            results[index] = function(index)
        return results[index]

    return recall


def unpacked_weights(packed: NDArray[np.uint32]) -> NDArray[np.float32]:
    return (packed & (1 << WEIGHT_BITS) - 1).astype(np.float32) * np.float32(1 / ((1 << WEIGHT_BITS) - 1))
