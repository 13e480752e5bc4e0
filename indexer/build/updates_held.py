"""What only an index's updates hold: exporting it, and keeping a build from dropping it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from indexer.build.migrations import open_converted
from indexer.io.errors import InputError, KblinkError
from indexer.sources.table_writing import write_table
from indexer.store.entity import Entity
from indexer.store.index import Index
from indexer.store.manifest import Manifest, read_manifest
from indexer.store.schema import Kind, Space

_FIELDS = ("id", "name", "type", "text", "url", "qid", "popularity")


def export_updates(folder: Path, output: Path) -> tuple[int, list[str]]:
    """Write the entries that updates added or changed. Return their number, and the ids that were removed."""
    entries, removed = [], []
    with closing(open_converted(folder)) as index:
        for built, updated in _changes(index):
            if updated and updated.in_kb:
                listed = (name for name in updated.names if name.kinds & Kind.ALIAS)
                added = (name.string for name in listed if not built or name not in built.names)
                entry = replace(updated.entry, aliases=tuple(dict.fromkeys([*updated.entry.aliases, *added])))
                # A title that a row took only by its name must not pass for one that it was given.
                entries.append(entry if built or updated.names else replace(entry, title=""))
            elif built and built.in_kb:
                removed.append(built.entry.id)
    write_table(output, entries)
    return len(entries), removed


def convert_if_updated(folder: Path) -> None:
    """Let `refuse_dropping_updates` read an index of an earlier format. This takes the writer's lock."""
    with suppress(KblinkError):
        if len(read_manifest(folder).segments) > 1:
            open_converted(folder).close()


def refuse_dropping_updates(folder: Path, built: Manifest) -> None:
    """Stop if committing this build would undo an update of the index in the folder."""
    try:
        if len(read_manifest(folder).segments) == 1:
            return
        old = Index.open(folder)
    except KblinkError:
        # A build is how a missing or damaged index is repaired.
        return
    with closing(old), closing(Index(folder, built)) as new:
        lost = [_name(*change) for change in _changes(old) if _is_lost(*change, new)]
    if lost:
        problem = f"this build would drop what update-kb did to {len(lost):,} of the entries, such as {lost[0]!r:.60}."
        remedy = "Save those with update-kb --export FILE and put them in the KB, or drop them with --drop-updates."
        raise InputError(folder, f"{problem} {remedy}")


def _key(entity: Entity) -> tuple[Space, str]:
    return (Space.ID, entity.entry.id) if entity.in_kb else (Space.TITLE, entity.entry.title)


def _changes(index: Index) -> Iterator[tuple[Entity | None, Entity | None]]:
    """Each changed entity as it was built and as it is now."""
    replaced = index.hidden_rows[index.hidden_rows < index.base_size]
    built = {_key(entity): entity for entity in map(index.entity, replaced.tolist())}
    updated = map(index.entity, np.setdiff1d(np.arange(index.base_size, index.size), index.hidden_rows).tolist())
    for entity in updated:
        before = built.pop(_key(entity), None) or built.pop((Space.TITLE, entity.entry.title), None)
        # What is left of a removed entry is only a link target.
        if before or entity.in_kb:
            yield before, entity
    yield from ((entity, None) for entity in built.values() if entity.in_kb)


def _name(built: Entity | None, updated: Entity | None) -> str:
    return next(entity.entry.name for entity in (updated, built) if entity)


def _is_lost(built: Entity | None, updated: Entity | None, new: Index) -> bool:
    """A value that the sources have changed once more is newer than the update's, and so no loss."""
    row = new.find(*next(_key(entity) for entity in (updated, built) if entity))
    if updated is None:
        return row is not None
    before, wanted, after = map(_statements, (built, updated, None if row is None else new.entity(row)))
    changed = (key for key in before | wanted if wanted.get(key) not in (before.get(key), after.get(key)))
    return any(after.get(key) in (before.get(key), None) for key in changed)


def _statements(entity: Entity | None) -> dict[tuple[str, str], Any]:
    if entity is None:
        return {}
    entry = entity.entry
    said: dict[tuple[str, str], Any] = {("field", name): getattr(entry, name) or None for name in _FIELDS}
    for name, value in entry.facts:
        said.setdefault(("fact", name.casefold()), set()).add(value)
    return said | {("alias", name): True for name in (*entry.aliases, *(name.string for name in entity.names))}
