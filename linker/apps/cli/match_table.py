"""`match-table`: match a column of a table to a KB, or find its duplicates."""

import atexit
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Any

import typer

from indexer.garbage import collect_garbage_seldom
from indexer.io.errors import InputError, KblinkError
from indexer.io.row_writing import ROW_FORMATS, check_destination, row_format_of
from indexer.io.rows import read_grid
from indexer.sources.table_columns import Columns
from linker.apps.cli.common import (
    DEFAULT_INDEX,
    ClusterOption,
    EncodingOption,
    OutputOption,
    WorkersOption,
    command,
    refuse_overwriting,
    say,
)
from linker.apps.cli.linking_options import command_linker
from linker.building import build_index
from linker.matching.deciding import Ranker
from linker.matching.files import Matched, cells_of, write_matches
from linker.matching.records import CLASH_PREFIX, MOST_CANDIDATES, MatchOptions
from linker.matching.rows import Layout
from linker.matching.table import matched

_SECONDS_WORTH_KEEPING = 10
_SECONDS_BETWEEN_UPDATES, _SECONDS_BETWEEN_LINES = 0.5, 10

RowFormat = StrEnum("RowFormat", list(dict.fromkeys(ROW_FORMATS.values())))  # type: ignore[misc]
KbColumn = Annotated[str, typer.Option(metavar="HEADING", help="The heading of this column in --kb.")]


def match_table(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV, a workbook, JSON, Parquet, or - for CSV.")],
    column: Annotated[str, typer.Option(metavar="HEADING", help="The table's column with the names.")],
    kb: Annotated[list[Path] | None, typer.Option(help="The list to match to, indexed for this run only.")] = None,
    index: Annotated[Path | None, typer.Option(help=f"An index. By default {DEFAULT_INDEX}, if it exists.")] = None,
    no_kb: Annotated[bool, typer.Option("--no-kb", help="Only find the table's duplicates.")] = False,
    output: OutputOption = None,
    output_format: Annotated[
        RowFormat | None, typer.Option("--format", help="By default, the suffix of -o tells, or else csv.")
    ] = None,
    evidence: Annotated[
        list[str] | None, typer.Option(metavar="HEADING", help="Read only this other column. Repeat it for more.")
    ] = None,
    no_evidence: Annotated[bool, typer.Option("--no-evidence", help="Read no other column.")] = False,
    candidates: Annotated[
        int, typer.Option(min=0, max=MOST_CANDIDATES, metavar="N", help="Add each row's N best entries.")
    ] = 0,
    one_to_one: Annotated[bool, typer.Option("--one-to-one", help="Give an entry only to its likeliest row.")] = False,
    min_confidence: Annotated[float | None, typer.Option(min=0, max=1, help="Make no less probable link.")] = None,
    only_type: Annotated[str, typer.Option(metavar="TYPE", help="Offer only the entries of this type.")] = "",
    only_fact: Annotated[str, typer.Option(metavar="NAME=VALUE", help="Offer only the entries with this fact.")] = "",
    no_groups: Annotated[bool, typer.Option("--no-groups", help="Leave group empty, and write rows at once.")] = False,
    name_column: KbColumn = "name",
    id_column: KbColumn = "id",
    aliases_column: KbColumn = "aliases",
    encoding: EncodingOption = "utf-8",
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Write every row of a table with the KB entry that it names. Unmatched rows of one entity share a group."""
    collect_garbage_seldom()
    columns = Columns(name_column, id_column, aliases_column)
    _refuse_together({"--kb": kb, "--index": index, "--no-kb": no_kb})
    _refuse_together({"--evidence": evidence, "--no-evidence": no_evidence})
    if columns.named and not kb:
        raise KblinkError(f"--{next(iter(columns.named))}-column names a column of --kb. Add that, or leave it out.")
    row_format = output_format or row_format_of(output)
    check_destination(output, row_format)
    refuse_overwriting([table, *(kb or ())], [output])
    headings, rows = read_grid(table, [(column, "--column")], encoding, as_text=False)
    try:
        layout = Layout(headings, column, () if no_evidence else evidence)
    except KblinkError as error:
        raise InputError(table, str(error)) from None
    options, tally = MatchOptions(candidates, one_to_one, not no_groups), _Tally()
    if renamed := [heading for heading in options.columns(headings) if heading.startswith(CLASH_PREFIX)]:
        say(f"The table has headings like ours, so these are added instead: {', '.join(renamed)}.")
    with ExitStack() as stack:
        if kb:
            index = _temporary_folder()
            _build(index, kb, columns, encoding, workers)
        elif not (index or no_kb):
            index = _default_index()
        settings: dict[str, Any] = {"min_confidence": min_confidence, "only_type": only_type, "only_fact": only_fact}
        linker = stack.enter_context(command_linker(index, **settings)) if index else None
        ranker = Ranker(linker.open_pipeline(), workers, cluster) if linker else None
        progress = stack.enter_context(_Progress())
        pairs = matched(ranker, cells_of(rows, len(headings), table), layout.question, options, progress.step)
        write_matches(output, headings, tally.counting(pairs), options, row_format)
    say(tally.summary())


def _refuse_together(options: dict[str, object]) -> None:
    if len(given := [name for name, value in options.items() if value]) > 1:
        raise KblinkError(f"{' and '.join(given)} can't be used together. Give only one.")


def _temporary_folder() -> Path:
    """It is removed only at exit. Windows can't delete mapped files, and even an error's traceback holds them."""
    folder = Path(mkdtemp(prefix="kblink-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _build(index: Path, kb: list[Path], columns: Columns, encoding: str, workers: int | None) -> None:
    started = time.monotonic()
    say(f"Indexing {', '.join(map(str, kb))}.")
    build_index(index, kb=kb, columns=columns, encoding=encoding, workers=workers)
    if (seconds := time.monotonic() - started) > _SECONDS_WORTH_KEEPING:
        say(f"That took {seconds:.0f} s. To do it only once, run index-kb and give --index.")


def _default_index() -> Path | None:
    if DEFAULT_INDEX.exists():
        say(f"Matching to {DEFAULT_INDEX}.")
        return DEFAULT_INDEX
    say("There is no --kb or --index, so this only finds duplicates.")
    return None


class _Progress:
    """A terminal's line is rewritten. A log gets a new line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._pause = _SECONDS_BETWEEN_UPDATES if self._is_terminal else _SECONDS_BETWEEN_LINES
        self._rows, self._shown_at, self._line = 0, time.monotonic(), ""

    def step(self) -> None:
        self._rows += 1
        if time.monotonic() > self._shown_at + self._pause:
            self._shown_at, self._line = time.monotonic(), f"Rows so far: {self._rows:,}"
            print(self._line, end="\r" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def __enter__(self) -> _Progress:
        return self

    def __exit__(self, *error: object) -> None:
        if self._is_terminal and self._line:
            print(" " * len(self._line), end="\r", file=sys.stderr)


class _Tally:
    def __init__(self) -> None:
        self._rows = Counter(Matched=0, Unsure=0, Unmatched=0)
        self._groups: Counter[str] = Counter()

    def counting(self, pairs: Iterable[Matched]) -> Iterator[Matched]:
        for cells, match in pairs:
            self._rows["Matched" if match.link else "Unsure" if match.unsure else "Unmatched"] += 1
            if match.group:
                self._groups[match.group] += 1
            yield cells, match

    def summary(self) -> str:
        counts = " ".join(f"{kind}: {count:,}." for kind, count in self._rows.items())
        shared = sum(size > 1 for size in self._groups.values())
        return f"{counts} Groups: {len(self._groups):,}, {shared:,} with several rows." if self._groups else counts


app = command(match_table)
