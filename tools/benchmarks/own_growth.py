"""What a KB of one's own costs with ten times the rows, names, aliases of one entry, namesakes or examples."""

import csv
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import orjson
import typer

from tools.benchmarks.cost import Cost, cost_of
from tools.data.sets import command_line
from tools.printing import print_table

_TIMES = 10
_SMALL_KB = 500
_ROWS_TO_MATCH = 300


def _names(count: int) -> list[str]:
    random = Random(0)

    def word() -> str:
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3)).title()

    return [f"{word()} {word()}" for _ in range(count)]


def _table(path: Path, rows: Iterable[Sequence[object]], *headings: str) -> Path:
    with path.open("w", newline="", encoding="utf-8") as stream:
        (writer := csv.writer(stream)).writerow(headings)
        writer.writerows(rows)
    return path


def _indexed(folder: Path, entries: Iterable[Sequence[object]], *more: object) -> Cost:
    kb = _table(folder / "kb.csv", entries, "id", "name", "aliases", "town")
    return cost_of(command_line("index-kb", kb, "--index", folder / "index", "--workers", 1, *more))


def _matched(folder: Path, rows: Iterable[Sequence[object]]) -> Cost:
    table = _table(folder / "rows.csv", rows, "name", "note")
    options = "--column", "name", "--index", folder / "index", "--workers", 1
    return cost_of(command_line("match-table", table, *options, "-o", folder / "matched.csv"))


def _rows(folder: Path, count: int) -> list[Cost]:
    """Each row has an invoice number, so no two are the same."""
    names = _names(_SMALL_KB)
    _indexed(folder, ((at, name, "", "") for at, name in enumerate(names)))
    return [_matched(folder, ((names[at % _SMALL_KB], f"invoice {at}") for at in range(count)))]


def _with_typos(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((name[:3] + name[4:], "") for name in names[:_ROWS_TO_MATCH])


def _kb_names(folder: Path, count: int) -> list[Cost]:
    names = _names(count)
    indexing = _indexed(folder, ((at, name, "", "") for at, name in enumerate(names)))
    return [indexing, _matched(folder, _with_typos(names))]


def _aliases(folder: Path, count: int) -> list[Cost]:
    names = _names(count)
    return [_indexed(folder, [(0, names[0], "|".join(names[1:]), "")]), _matched(folder, _with_typos(names))]


def _namesakes(folder: Path, count: int) -> list[Cost]:
    towns = _names(count)
    indexing = _indexed(folder, ((at, "Mill Lane", "", town) for at, town in enumerate(towns)))
    return [indexing, _matched(folder, (("Mill Lane", town) for town in towns[:_ROWS_TO_MATCH]))]


def _examples(folder: Path, count: int) -> list[Cost]:
    names, path = _names(_SMALL_KB + count), folder / "examples.jsonl"
    examples = (
        {"id": at, "text": f"{name} grew.", "spans": [{"start": 0, "end": len(name), "link": str(at % _SMALL_KB)}]}
        for at, name in enumerate(names[_SMALL_KB:])
    )
    path.write_bytes(b"\n".join(map(orjson.dumps, examples)))
    indexing = _indexed(folder, ((at, name, "", "") for at, name in enumerate(names[:_SMALL_KB])), "--examples", path)
    return [indexing, _matched(folder, _with_typos(names[_SMALL_KB:]))]


def main(rows: Annotated[int, typer.Option(help="The smaller number of rows.")] = 100_000) -> None:
    jobs: dict[str, tuple[Callable[[Path, int], list[Cost]], int]] = {
        "names in the KB": (_kb_names, 10_000),
        "aliases of one entry": (_aliases, 500),
        "namesakes": (_namesakes, 1_000),
        "examples": (_examples, 2_000),
        "distinct rows": (_rows, rows),
    }

    def lines(scratch: str) -> Iterator[list[object]]:
        for what, (job, count) in jobs.items():
            few, many = (job(Path(tempfile.mkdtemp(dir=scratch)), size) for size in (count, _TIMES * count))
            for command, small, large in zip(("`index-kb`", "`match-table`")[-len(few) :], few, many, strict=True):
                seconds = f"{small.cpu_seconds:.1f}", f"{large.cpu_seconds:.1f}"
                yield [f"{count:,} {what}", command, *seconds, small.megabytes, large.megabytes]

    with tempfile.TemporaryDirectory() as scratch:
        print_table(("Size", "Command", "CPU seconds", "Ten times", "Peak MB", "Ten times"), lines(scratch))
