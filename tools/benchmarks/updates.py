"""Whether an updated index answers as a rebuilt one."""

import os
import random
import shutil
import statistics
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from indexer.build.builder import build
from indexer.build.sources import Sources
from indexer.build.updater import Changes, update
from indexer.io.files import list_files
from indexer.records import Entry
from indexer.sources.tac_kb import read_tac_kb
from linker.api import Linker, link_queries
from linker.core.records import Mention
from tools.benchmarks.corpus import REAL, write_corpus
from tools.data.sets import ENGLISH_SETS, ROOT, index_folder, load_set
from tools.printing import print_table

Change = tuple[str, Entry | None]
"""An id, and its new entry or nothing."""


def main(
    share: Annotated[float, typer.Option(min=0, max=1, help="Use this share of each file.")] = 1,
    updates: Annotated[int, typer.Option(min=6, help="Entries to add, replace or remove.")] = 1_000,
    commits: Annotated[int, typer.Option(min=1, help="The commits that they are spread over.")] = 50,
    workers: int | None = None,
) -> None:
    # Beside the indexes, since hard links stay within a file system.
    with TemporaryDirectory(dir=ROOT / "indexes") as name:
        folder = Path(name)
        corpus = REAL if share == 1 else write_corpus(folder, share=share)
        sources = Sources(kb=[corpus.kb], wikipedia=[corpus.pages], crosswikis=[corpus.dictionary])
        base = index_folder() if share == 1 else folder / "base"
        if share < 1:
            build(base, sources, workers=workers)
        kb = {entry.id: entry for path in list_files(corpus.kb) for entry in read_tac_kb(path)}
        before = _answers(base)
        changes = _changes(kb, before, updates)
        updated = linked_copy(base, folder / "updated")
        for commit in range(commits):
            own = changes[commit::commits]
            entries = [entry for _, entry in own if entry]
            update(updated, Changes({"changes": entries}, [entity_id for entity_id, entry in own if not entry]))

        final = filter(None, (kb | dict(changes)).values())
        build(folder / "rebuilt", replace(sources, kb=(), entries=final), workers=workers)
        links = (
            [_link(mention) for mention in run] for run in (before, _answers(updated), _answers(folder / "rebuilt"))
        )
        unchanged, live, rebuilt = links
        print_table(
            ["Index", f"Share of {len(rebuilt):,} answers that equal the rebuilt index's"],
            [
                [name, f"{statistics.mean(map(str.__eq__, run, rebuilt)):.4f}"]
                for name, run in (("Not updated", unchanged), ("Updated", live))
            ],
        )


def _answers(folder: Path) -> list[Mention]:
    linker = Linker.open(folder, workers=1)
    return [mention for name in ENGLISH_SETS for mention in link_queries(linker, load_set(name)[0])]


def _link(mention: Mention) -> str:
    """One changed NIL renumbers all later ones."""
    return "NIL" if mention.nil else mention.link


def _changes(kb: dict[str, Entry], answers: list[Mention], count: int) -> list[Change]:
    """Equal numbers of additions, replacements and removals. Half of each touch what the queries were linked to."""
    chance, each = random.Random(0), count // 6

    def some(names: set[str], most: int) -> list[str]:
        return chance.sample(sorted(names), min(most, len(names)))

    answered = {mention.link for mention in answers if not mention.nil}
    used = some(answered, 2 * each)
    missing = some({mention.title for mention in answers if mention.nil} - {entry.title for entry in kb.values()}, each)
    others = some(kb.keys() - answered, count - len(used) - len(missing))
    removed, replaced = used[::2] + others[::3], used[1::2] + others[1::3]
    added = [Entry(title, f"new-{at}", text=f"{title} is new here.") for at, title in enumerate(missing)]
    added += [replace(kb[model], id=f"new-{model}", name=f"{kb[model].name} II", title="") for model in others[2::3]]
    changes: list[Change] = [(entity_id, None) for entity_id in removed]
    changes += [(entity_id, replace(kb[entity_id], text=kb[entity_id].text[:150])) for entity_id in replaced]
    return changes + [(entry.id, entry) for entry in added]


def linked_copy(index: Path, target: Path) -> Path:
    """A writer changes no file but the lock, so the others can be shared."""
    return shutil.copytree(index, target, copy_function=os.link, ignore=shutil.ignore_patterns("kblink-index.lock"))
