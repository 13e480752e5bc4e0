"""Updating an index: the base stays, and a new delta holds the entities that changed, and those of small deltas."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from indexer.build.description import ROWS_AT_ONCE, Description, describe
from indexer.build.entity_run import EntityRun
from indexer.build.migrations import migrate
from indexer.build.namesakes import are_namesakes
from indexer.build.segment_writer import write_segment
from indexer.build.sources import LONGEST_NAME, merged
from indexer.build.update_ids import updated_entries
from indexer.entity_types.fact_classes import normalise_class, type_classes
from indexer.io.errors import KblinkError
from indexer.lucene.jvm import DEFAULT_HEAP, start_jvm
from indexer.records import Entry
from indexer.sources.patches import Patch
from indexer.sources.table_columns import Columns
from indexer.store.arrays import append_array
from indexer.store.entity import Entity, Name
from indexer.store.index import Index
from indexer.store.manifest import FORMAT_VERSION, LAYERED_VERSION, read_manifest
from indexer.store.schema import LINK_VECTORS, Kind, Space
from indexer.store.transaction import Transaction, transaction
from indexer.text.bags import Bags
from indexer.text.folding import name_key, tidy
from indexer.text.titles import canonical_title

# Every delta slows each look-up a little, while writing so few rows again is not noticed.
_ROWS_ALWAYS_MERGED = 500
# Each delta that stays is this many times as large as the next. So there are few, and a row is seldom written again.
_GROWTH = 4


@dataclass(frozen=True)
class Changes:
    entries: Mapping[str, Iterable[Entry | Patch]] = field(default_factory=dict)
    """Entries to add, or to replace those with the same id, by where they come from."""
    remove: Iterable[str] = ()
    add_aliases: Iterable[tuple[str, str]] = ()
    """Each is a name, and an id or title."""
    remove_aliases: Iterable[tuple[str, str]] = ()
    columns: Columns = field(default_factory=Columns)
    """The headings by which the entries were read, for the index to remember."""


def update(folder: Path, changes: Changes, heap: str = DEFAULT_HEAP) -> dict[str, int]:
    """Make all the changes in one commit, or none of them. Return what was done."""
    is_old = read_manifest(folder).format_version < FORMAT_VERSION
    start_jvm(heap)
    if is_old:
        migrate(folder, folder)
    with transaction(folder) as change:
        return _commit_delta(change, changes)


def _commit_delta(change: Transaction, changes: Changes) -> dict[str, int]:
    """The index's files are unmapped on return. Until then, Windows could not delete the replaced deltas."""
    with closing(Index.open(change.folder)) as index:
        delta = _Delta(index)
        delta.apply(changes)
        kept = index.manifest.segments[: delta.take_in_small_deltas()]
        write_segment(change.segment, change.scratch, delta.descriptions(), [change.folder / name for name in kept])
        append_array(change.segment, "hidden_rows", sorted(delta.hidden))
    counts = dict(index.manifest.counts)
    counts["entities"] += delta.done["added"] - delta.done["removed"]
    segments, version = [*kept, change.segment.name], LAYERED_VERSION if len(kept) > 1 else FORMAT_VERSION
    columns = changes.columns.added_to(index.manifest.columns)
    manifest = replace(index.manifest, segments=segments, counts=counts, columns=columns, format_version=version)
    change.commit(manifest)
    return dict(delta.done)


class _Delta:
    """The entities of the next delta, by their row in the open index. New ones get rows past its end."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._entities: dict[int, Entity] = {}
        self._first_row = self._next_row = index.size
        self._moved: dict[tuple[Space, str], int | None] = {}
        self._put_rows: dict[str, list[int]] = {}
        """The rows that this update filled, by the title that their name spells."""
        self.hidden = set(index.hidden_rows.tolist())
        self.done: Counter[str] = Counter()

    def apply(self, changes: Changes) -> None:
        for entity_id in dict.fromkeys(changes.remove):
            self._remove(entity_id)
        for entry in updated_entries(changes.entries, self._entry, self._index.manifest.language):
            self._put_rows.setdefault(canonical_title(entry.name), []).append(self._put(entry))
        for alias, target in changes.remove_aliases:
            self._remove_alias(alias, target)
        for alias, target in changes.add_aliases:
            self._add_alias(tidy(alias), target)

    def take_in_small_deltas(self) -> int:
        """Make the newest deltas part of this one where that pays, and return how many segments stay."""
        index, kept = self._index, len(self._index.segments)
        while kept > 1:
            rows = range(*index.first_rows[kept - 1 : kept + 1])
            replaced = {row for row in self.hidden if row in rows}
            if len(rows) - len(replaced) > max(_ROWS_ALWAYS_MERGED, _GROWTH * len(self._entities)):
                break
            self._entities |= {row: index.entity(row) for row in rows if row not in replaced}
            self.hidden -= replaced
            self._first_row, kept = rows.start, kept - 1
        return kept

    def _find(self, space: Space, string: str) -> int | None:
        return self._moved[space, string] if (space, string) in self._moved else self._index.find(space, string)

    def _edit(self, row: int) -> Entity:
        if row not in self._entities:
            self._entities[row] = self._index.entity(row)
            self.hidden.add(row)
        return self._entities[row]

    def _peek(self, row: int) -> Entity:
        return self._entities.get(row) or self._index.entity(row)

    def _entry(self, entity_id: str) -> Entry | None:
        return None if (row := self._find(Space.ID, entity_id)) is None else self._peek(row).entry

    def _remove(self, entity_id: str) -> None:
        if (row := self._find(Space.ID, entity_id)) is None:
            raise KblinkError(f"{self._index.folder}: no entry has the id {entity_id!r}. Look it up with search-kb.")
        self._release(row)
        self.done["removed"] += 1

    def _release(self, row: int) -> list[Name]:
        """Take an entry out of its row, and return the names that nothing holds any more."""
        entity = self._edit(row)
        self._moved[Space.ID, entity.entry.id] = None
        title = entity.entry.title
        if _is_linked(entity):
            # As after a rebuild, its links now lead outside the KB, and so its mentions are NIL.
            entity.entry = Entry(title, title=title)
            return []
        del self._entities[row]
        self._moved[Space.TITLE, title] = None
        return entity.names

    def _put(self, entry: Entry) -> int:
        row = self._find(Space.ID, entry.id)
        self.done["added" if row is None else "replaced"] += 1
        if row is not None and _keeps_place(entry, entity := self._edit(row)):
            old = entity.entry
            url = entry.url or (old.url if old.qid or _is_linked(entity) else "")
            entity.entry = replace(entry, title=old.title, qid=entry.qid or old.qid, url=url)
            return row
        names = [] if row is None else self._release(row)
        row = self._moved[Space.ID, entry.id] = self._claim(entry)
        entity = self._edit(row)
        described = entry if entity.is_disambiguation else merged(entry, entity.entry)
        entity.entry, entity.is_disambiguation = replace(described, title=entity.entry.title), False
        entity.names += names
        return row

    def _claim(self, entry: Entry) -> int:
        """The row for a new entry: that of the link target with its title, whose anchors it gets, or a new one."""
        title = entry.title or canonical_title(entry.name)
        holder = self._find(Space.TITLE, title)
        for row in self._redirected(title) if holder is None else [holder]:
            target = self._peek(row)
            article = Entry(title) if target.is_disambiguation else target.entry
            if not target.in_kb and (entry.title or not are_namesakes([entry], [article])[0]):
                return row
        row, self._next_row = self._next_row, self._next_row + 1
        self._entities[row] = Entity(Entry(title, title=title if holder is None else ""))
        if holder is None:
            self._moved[Space.TITLE, title] = row
        return row

    def _redirected(self, title: str) -> list[int]:
        """The rows to which a redirect or a name list leads from the title."""
        matches = self._index.look_up(Space.EXACT, [title])
        entities = {row: self._peek(row) for row in matches.rows[matches.kinds & Kind.ALIAS.value > 0].tolist()}
        return [
            row
            for row, entity in entities.items()
            if self._find(Space.TITLE, entity.entry.title) == row and any(name.string == title for name in entity.names)
        ]

    def _named(self, target: str) -> Entity:
        """As in a build, a target is an id, or else the name of one table row, or else a title."""
        row = self._find(Space.ID, target)
        if row is None and len(rows := self._own_rows(canonical_title(target))) == 1:
            (row,) = rows
        if row is None and (row := self._find(Space.TITLE, canonical_title(target))) is None:
            raise KblinkError(
                f"{self._index.folder}: no entry has the id or title {target!r}. Look it up with search-kb."
            )
        return self._edit(row)

    def _own_rows(self, title: str) -> list[int]:
        """The user's entries whose name spells the title."""
        rows = {*self._index.look_up(Space.KEY, [name_key(title)]).rows.tolist(), *self._put_rows.get(title, ())}
        entries = ((row, self._peek(row).entry) for row in rows)
        return [
            row
            for row, entry in entries
            if entry.is_own and canonical_title(entry.name) == title and self._find(Space.ID, entry.id) == row
        ]

    def _add_alias(self, alias: str, target: str) -> None:
        if not 0 < len(alias) <= LONGEST_NAME:
            raise KblinkError(f"an alias of {target!r} has {len(alias):,} characters. Give 1 to {LONGEST_NAME:,}.")
        entity = self._named(target)
        if (name := Name(alias, kinds=Kind.ALIAS.value)) not in entity.names:
            entity.names.append(name)
        self.done["aliases added"] += 1

    def _remove_alias(self, alias: str, target: str) -> None:
        entity, key = self._named(target), name_key(alias)
        aliases = tuple(other for other in entity.entry.aliases if name_key(other) != key)
        names = [name for name in entity.names if name_key(name.string) != key]
        if (aliases, names) == (entity.entry.aliases, entity.names):
            raise KblinkError(f"{self._index.folder}: {target!r} has no alias {alias!r}. See its entry with search-kb.")
        entity.entry, entity.names = replace(entity.entry, aliases=aliases), names
        self.done["aliases removed"] += 1

    def descriptions(self) -> Iterator[Description]:
        index = self._index
        rows = sorted(self._entities, key=lambda row: (-sum(name.links for name in self._entities[row].names), row))
        class_types = _class_types(entity.entry for entity in self._entities.values())
        for start in range(0, len(rows), ROWS_AT_ONCE):
            run = np.array(rows[start : start + ROWS_AT_ONCE])
            places = np.flatnonzero(run < index.size)
            kept = {vector: index.vectors(run[places], vector) for vector in LINK_VECTORS}
            vectors = {vector: Bags(places[bags.owners], bags.terms, bags.weights) for vector, bags in kept.items()}
            entities = [self._entities[row] for row in run.tolist()]
            yield describe(EntityRun.of(self._first_row + start, entities), vectors, class_types, index.weighting)


def _is_linked(entity: Entity) -> bool:
    return bool(entity.entry.title) and any(name.links for name in entity.names)


def _keeps_place(entry: Entry, old: Entity) -> bool:
    """A table has no titles, so a row that renames a Wikipedia entity must not cut it off from its links."""
    if entry.title:
        return entry.title == old.entry.title
    return _is_linked(old) or bool(old.entry.qid) or canonical_title(entry.name) == old.entry.title


def _class_types(entries: Iterable[Entry]) -> dict[str, str]:
    uses: dict[str, Counter[str]] = {}
    for entry in entries:
        if entry.fact_class:
            uses.setdefault(normalise_class(entry.fact_class), Counter()).update(fact.name for fact in entry.facts)
    return type_classes({name: [fact for fact, _ in counts.most_common()] for name, counts in uses.items()})
