"""Time and memory of index-kb, beside a bare XML pass and stock Pyserini."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import orjson
import typer

from indexer.files import list_files
from indexer.parallel import usable_cores
from indexer.sources.tables import write_table
from indexer.sources.tac_kb import read_tac_kb
from tools.benchmarks.common import command_line, print_table
from tools.benchmarks.corpus import REAL, Corpus, write_corpus
from tools.benchmarks.cost import HEADINGS, cost_of

_SPREADSHEET_ROWS = 5_000
_PEER = [sys.executable, "-m", "tools.benchmarks.build_peers"]
_AS_IN_PYSERINIS_GUIDE = ["--storePositions", "--storeDocvectors", "--storeRaw"]


def main(share: Annotated[float, typer.Option(min=0, max=1, help="Use this share of each file.")] = 1) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        corpus = REAL if share == 1 else write_corpus(folder, share=share)
        print_table([f"Job, on {usable_cores()} cores", *HEADINGS, "Times the peer's"], _rows(corpus, folder))


def _rows(corpus: Corpus, folder: Path) -> Iterator[list[str]]:
    def index_kb(name: str, *arguments: object) -> list[str]:
        return command_line("index-kb", *arguments, "--index", folder / name)

    parsing = cost_of([*_PEER, "parse", corpus.kb, corpus.pages])
    yield ["One pass that decompresses and parses the XML", *parsing.cells(), ""]
    full = cost_of(index_kb("full", *corpus.arguments))
    yield ["`index-kb`, the full build", *full.cells(), f"{full.seconds / parsing.seconds:.1f}"]

    _write_json(corpus.kb, folder / "json")
    pyserini = [*_PEER, "pyserini", "--collection", "JsonCollection", "--input", folder / "json"]
    pyserini += ["--threads", usable_cores(), "--index"]
    bare = cost_of([*pyserini, folder / "bare"])
    yield ["Pyserini on the KB's text, storing nothing", *bare.cells(), ""]
    storing = cost_of([*pyserini, folder / "storing", *_AS_IN_PYSERINIS_GUIDE])
    yield [f"Pyserini with `{' '.join(_AS_IN_PYSERINIS_GUIDE)}`", *storing.cells(), ""]
    alone = cost_of(index_kb("alone", corpus.kb))
    ratios = " and ".join(f"{alone.seconds / peer.seconds:.1f}" for peer in (bare, storing))
    yield ["`index-kb`, the KB alone", *alone.cells(), ratios]

    entries = (entry for path in list_files(corpus.kb) for entry in read_tac_kb(path) if not entry.facts)
    with (folder / "table.csv").open("w", encoding="utf-8") as table:
        write_table(table, islice(entries, _SPREADSHEET_ROWS))
    small = cost_of(index_kb("table", folder / "table.csv"))
    yield [f"`index-kb`, a table of {_SPREADSHEET_ROWS:,} described entries", *small.cells(), ""]


def _write_json(kb: Path, folder: Path) -> None:
    """A file for each of the KB's, since Pyserini gives each file one thread."""
    folder.mkdir()
    for number, path in enumerate(list_files(kb)):
        records = ({"id": entry.id, "contents": f"{entry.name}\n{entry.text}"} for entry in read_tac_kb(path))
        (folder / f"{number}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, records)))
