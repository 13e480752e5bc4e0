"""Converting an index of an earlier format. It needs none of the index's sources."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from indexer.io.cache import cache_folder
from indexer.io.writing import is_writable
from indexer.records import Entry
from indexer.roster.spellings import as_number
from indexer.roster.stored import with_all_aliases, write_part
from indexer.store.index import Index
from indexer.store.manifest import MANIFEST_NAME, Manifest, read_manifest
from indexer.store.transaction import transaction
from indexer.weights.topics import FORMAT_1_TOPICS

_TAC_ID = re.compile(r"E\d{7}")

type Step = Callable[[Index, Sequence[Path]], Manifest]
"""Takes the old index and an empty folder for each of its segments, and gives the manifest's new fields.

It writes only the files that are new or differ. The others are carried over.
"""


def _to_format_2(old: Index, segments: Sequence[Path]) -> Manifest:
    """Format 1 has no roster, and records no sources. An entry that shows no other source came from a table."""
    rows = np.arange(old.size)
    rows = rows[old.in_kb(rows) & (old.records(rows)["links"] == 0)]
    labels = zip(rows.tolist(), old.labels(rows), strict=True)
    kept = [row for row, label in labels if not (label.qid or "/wiki/" in label.url or _TAC_ID.fullmatch(label.id))]
    entries = {row: _from_table(entry) for row in kept if not (entry := with_all_aliases(old.entity(row))).fact_class}
    for number, segment in enumerate(segments):
        own = {row: entry for row, entry in entries.items() if (row >= old.base_size) == number}
        write_part(segment, own, segments[:number])
    return replace(old.manifest, made_with=FORMAT_1_TOPICS)


def _from_table(entry: Entry) -> Entry:
    numbers = (as_number(value) for name, value in entry.facts if name.lower() in ("popularity", "population"))
    return replace(entry, is_own=True, popularity=next(numbers, 0) or 0)


STEPS: dict[int, Step] = {1: _to_format_2}
"""By the format that each converts."""


def open_converted(folder: Path) -> Index:
    """An older index is converted in place or, if it is read-only, into the user's cache."""
    manifest = read_manifest(folder)
    if manifest.format_version not in STEPS:
        return Index.open(folder)
    if is_writable(folder) and is_writable(folder / MANIFEST_NAME):
        migrate(folder, folder)
        return Index.open(folder)
    copies = cache_folder("indexes") / hashlib.sha256(bytes(folder.resolve())).hexdigest()[:32]
    migrate(folder, copies / manifest.generation)
    for outdated in set(copies.iterdir()) - {copies / manifest.generation}:
        shutil.rmtree(outdated, ignore_errors=True)
    return Index.open(copies / manifest.generation).standing_in_for(folder, manifest.generation)


def migrate(source: Path, target: Path) -> None:
    """Bring `target` up to date, with a commit for each step. While it has no index, that of `source` is read."""
    while True:
        with transaction(target, wait=True) as change:
            # Another process may have done the work while this one waited.
            folder = target if (target / MANIFEST_NAME).exists() else source
            manifest = read_manifest(folder)
            if manifest.format_version not in STEPS:
                return
            segments = [change.segment, *(change.another_segment() for _ in manifest.segments[1:])]
            with closing(Index(folder, manifest)) as old:
                converted = STEPS[manifest.format_version](old, segments)
            # Windows can't delete the old files while they are mapped.
            del old
            for name, segment in zip(manifest.segments, segments, strict=True):
                for path in filter(Path.is_file, (folder / name).rglob("*")):
                    _carry_over(path, segment / path.relative_to(folder / name))
            names = [segment.name for segment in segments]
            change.commit(replace(converted, segments=names, format_version=manifest.format_version + 1))


def _carry_over(old: Path, new: Path) -> None:
    """A segment's files never change, so a hard link serves as a copy where one can be made."""
    new.parent.mkdir(parents=True, exist_ok=True)
    # A commit flushes each file, and must be allowed to open it for writing.
    if os.access(old, os.W_OK):
        with suppress(OSError):
            new.hardlink_to(old)
    if not new.exists():
        shutil.copyfile(old, new)
