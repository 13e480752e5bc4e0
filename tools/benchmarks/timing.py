"""Timed runs in new processes, on so many cores."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Annotated, NamedTuple

import typer

from indexer.parallel import ONE_THREAD
from linker.core.records import Document
from tools.data.sets import ROOT, index_folder, load_set

Rounds = Annotated[int, typer.Option(min=1, help="How often each job is run. Its fastest run counts.")]


class Run(NamedTuple):
    start_seconds: float
    seconds: float
    megabytes: int
    links: list[list[str]]


class Finished(NamedTuple):
    seconds: float
    output: str


def fastest[Result](jobs: Sequence[Callable[[], Result]], rounds: int, key: str = "seconds") -> list[Result]:
    """Each job's best run. They take turns, so that a slow spell of the machine meets all of them."""
    runs = [[job() for job in jobs] for _ in range(rounds)]
    return [min(own, key=attrgetter(key)) for own in zip(*runs, strict=True)]


def execute(line: Sequence[object], cores: slice = slice(1), stdin: str = "") -> Finished:
    allowed, started = sorted(os.sched_getaffinity(0))[cores], time.perf_counter()
    pinned = ["taskset", "--cpu-list", ",".join(map(str, allowed)), *map(str, line)]
    environment = os.environ | ONE_THREAD
    done = subprocess.run(pinned, input=stdin, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT, env=environment)
    return Finished(time.perf_counter() - started, done.stdout)


def without_spans(documents: Sequence[Document]) -> list[Document]:
    return [Document(document.text) for document in documents]


def warm_up_documents() -> list[Document]:
    """Some of gum-train, so that no cache knows the timed input."""
    return load_set("gum-train")[0].documents[:30]


def run(system: str, warm_up: Sequence[Document], timed: Sequence[Document], apart: bool = False) -> Run:
    """One of `speed_runs`' systems on one core. With `apart`, each timed document is a call of its own."""

    def plain(documents: Sequence[Document]) -> list[object]:
        return [(one.text, one.spans and [span[:2] for span in one.spans]) for one in documents]

    calls = [[one] for one in plain(timed)] if apart else [plain(timed)]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"warm-up": plain(warm_up), "timed": calls}, file)
        file.flush()
        done = execute([sys.executable, "-m", "tools.benchmarks.speed_runs", system, index_folder(), file.name])
    result = json.loads(done.output)
    return Run(result["ready"], result["seconds"], result["megabytes"], result["links"])
