"""The time of an update-kb of one row, on a small index, a large one, and one that has had a large update."""

import subprocess
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from indexer.io.files import list_files
from indexer.sources.table_writing import write_table
from indexer.sources.tac_kb import read_tac_kb
from tools.benchmarks.corpus import REAL
from tools.benchmarks.cost import HEADINGS, Cost, cost_of
from tools.benchmarks.timing import Rounds, fastest
from tools.benchmarks.updates import linked_copy
from tools.data.sets import ROOT, command_line, index_folder
from tools.printing import print_table


def main(rounds: Rounds = 3, rows: Annotated[int, typer.Option(min=1, help="The large update's.")] = 20_000) -> None:
    # Beside the indexes, since hard links stay within a file system.
    with TemporaryDirectory(dir=ROOT / "indexes") as name:
        folder, demo = Path(name), ROOT / "demo"
        arguments = [demo / "kb.xml", "--crosswikis", demo / "dictionary.txt", "--index", folder / "demo"]
        subprocess.run(command_line("index-kb", *arguments), check=True, capture_output=True)
        entries = (entry for path in list_files(REAL.kb) for entry in read_tac_kb(path) if not entry.facts)
        write_table(folder / "many.csv", islice(entries, rows))
        updated = linked_copy(index_folder(), folder / "updated")
        large = cost_of(command_line("update-kb", folder / "many.csv", "--index", updated))
        (folder / "one.csv").write_text("name,description\nZorblat Industries,A maker of anvils\n")

        def add_one(index: Path) -> Cost:
            with TemporaryDirectory(dir=folder) as copy:
                target = linked_copy(index, Path(copy, "index"))
                return cost_of(command_line("update-kb", folder / "one.csv", "--index", target))

        indexes = {"the demo": folder / "demo", "the benchmark": index_folder(), "the updated benchmark": updated}
        costs = fastest([partial(add_one, index) for index in indexes.values()], rounds)
        small = ([f"One row, to {name}", *cost.cells()] for name, cost in zip(indexes, costs, strict=True))
        print_table(["Update", *HEADINGS], [[f"{rows:,} rows, to the benchmark", *large.cells()], *small])
