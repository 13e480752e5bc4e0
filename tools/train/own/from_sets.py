"""The `train` files of the sets with a KB of their own, against that KB and against poorer and smaller ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from random import Random

from indexer.records import Entry
from tools.data.own_sets import DOMAINS, TEXT_SETS, Line, derived_index, entries_of, lines_of, own_index
from tools.train.own.from_aliases import hold_out_aliases, made_rows
from tools.train.own.scenario import Mode, Scenario

_MOST_LINES = {True: 600, False: 1_600}
_SMALLER_KB = 15_000


def scenarios() -> Iterator[Scenario]:
    for name, domain in DOMAINS.items():
        if name == "jobs":  # It has no `train` file.
            continue
        random, is_text = Random(name), name in TEXT_SETS
        lines = list(lines_of(name, "train"))
        random.shuffle(lines)
        lines, examples = lines[: _MOST_LINES[is_text]], lines[_MOST_LINES[is_text] :]
        entries = cache(partial(_smaller_kb, name, lines))
        bare = derived_index(f"{name}-bare", lambda: [replace(one, aliases=(), text="") for one in entries()])  # noqa: B023
        for mode in (Mode.GIVEN, Mode.RAW) if is_text else (Mode.ROWS,):
            whole, label = Scenario(domain, "", own_index(name), lines, mode), f"{name} {mode.value}"
            half = len(lines) // 2
            yield replace(whole, name=label, weight=3)
            yield replace(whole, name=f"{label}, half removed", share_removed=0.5, weight=1.5)
            yield replace(whole, name=f"{label}, bare", index=bare, lines=lines[:half], share_removed=0.15)
            taught = (examples or lines[:half])[: random.choice((100, 600))]
            yield replace(whole, name=f"{label}, taught", lines=lines[half:], examples=taught, weight=0.7)
        kept, held_out = hold_out_aliases(entries(), 1_500, random)
        folder = derived_index(f"{name}-held-out", partial(list, kept))
        for label, names in (("aliases", held_out), ("reworded", {})):
            rows = made_rows(kept, names, 1_200 if names else 600, random)
            yield Scenario(domain, f"{name} {label}", folder, rows, Mode.ROWS, 0.6, share_removed=0.25)


def _smaller_kb(name: str, lines: Sequence[Line]) -> list[Entry]:
    """The entries that the lines mean, their namesakes, and a sample of the rest."""
    entries, random = entries_of(name), Random(name)
    meant = {one for line in lines for span in line.spans for one in span.ids}
    names = {entry.name for entry in entries if entry.id in meant}
    return [entry for entry in entries if entry.name in names or random.random() < _SMALLER_KB / len(entries)]
