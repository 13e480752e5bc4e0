"""Linking beside spaCy's `EntityLinker`, on one core: rates, start-up, memory, and how they scale."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from indexer.index import Index
from linker.records import Document
from tools.benchmarks import spacy_peer
from tools.benchmarks.common import ENGLISH_SETS, ROOT, command_line, index_folder, load_set, print_table, set_files

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_QUERY_SYSTEMS = ("kblink:default", "spacy:trained", "kblink:cascade", "spacy:prior", "component")
_FIRST_DOCUMENT = Document("The mayor of Boston spoke on Monday.", spans=((13, 19),))
_LARGE_JOB_PAGES = 4_000


class Run(NamedTuple):
    start_seconds: float
    seconds: float
    megabytes: int
    links: list[list[str]]


def _execute(line: Sequence[object], cores: int = 1, stdin: str = "") -> tuple[float, str]:
    """The seconds that a command takes on so many cores, and its output."""
    allowed, started = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter()
    done = subprocess.run(
        list(map(str, line)),
        input=stdin,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        cwd=ROOT,
        env=os.environ | _ONE_THREAD,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    return time.perf_counter() - started, done.stdout


def run(system: str, warm_up: Sequence[Document], timed: Sequence[Document]) -> Run:
    parts = {"warm-up": warm_up, "timed": timed}
    job = {
        name: [(one.text, one.spans and [span[:2] for span in one.spans]) for one in part]
        for name, part in parts.items()
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(job, file)
        file.flush()
        started = time.time()
        _, output = _execute([sys.executable, "-m", "tools.benchmarks.speed_runs", system, index_folder(), file.name])
    result = json.loads(output)
    return Run(result["ready"] - started, result["seconds"], result["megabytes"], result["links"])


def query_rows(warm_up: Sequence[Document]) -> Iterator[list[object]]:
    sets = [load_set(name) for name in ENGLISH_SETS]
    for system in _QUERY_SYSTEMS:
        cells, megabytes = [], 0
        for job, gold in sets:
            result = run(system, warm_up, job.documents)
            links = (result.links[document][span] for document, span in job.places)
            right = sum(
                (gold[query.id].kb_id or "NIL") == ("NIL" if link.startswith("NIL") else link)
                for query, link in zip(job.queries, links, strict=True)
            )
            cells.append(f"{len(gold) / result.seconds:,.0f} ({right / len(gold):.3f})")
            megabytes = max(megabytes, result.megabytes)
        start = median(run(system, [_FIRST_DOCUMENT], []).start_seconds for _ in range(3))
        yield [system, *cells, f"{start:.2f}", megabytes]


def _raw(documents: Sequence[Document]) -> list[Document]:
    return [Document(document.text) for document in documents]


def text_rows(warm_up: Sequence[Document]) -> Iterator[list[object]]:
    tokenise = spacy_peer.spacy.blank("en").make_doc
    for name in ("n3", "gum-dev"):
        documents = _raw(load_set(name)[0].documents)
        tokens = sum(len(tokenise(document.text)) for document in documents)
        ours, theirs = (run(system, _raw(warm_up), documents) for system in ("kblink:default", "spacy:ner+trained"))
        rates = (f"{tokens / one.seconds:,.0f}" for one in (ours, theirs))
        yield [name, *rates, f"{theirs.seconds / ours.seconds:.1f}×", f"{ours.megabytes} / {theirs.megabytes}"]


def growth_rows(warm_up: Sequence[Document], pages: list[str]) -> Iterator[list[object]]:
    book = "\n\n".join(pages)
    short, long = (run("kblink:default", _raw(warm_up), [Document(book[:size])]) for size in (200_000, 2_000_000))
    yield ["200,000 and 2,000,000 characters", short.seconds, long.seconds, f"{long.seconds / short.seconds:.1f}×"]


def command_rows(pages: list[str], scratch: Path) -> Iterator[list[object]]:
    index, (queries, documents, _) = ("--index", index_folder()), set_files("wiki-hard")
    large, output = scratch / "pages.jsonl", ("-o", scratch / "output")
    large.write_text("".join(json.dumps({"text": page}) + "\n" for page in pages))
    commands = {
        "link-text, one sentence": (command_line("link-text", "-", *index), 1, _FIRST_DOCUMENT.text),
        "search-kb, one query": (command_line("search-kb", "Boston", *index), 1, ""),
        "search-kb, 200 piped sentences": (command_line("search-kb", *index), 1, "The [[Boston]] mayor spoke.\n" * 200),
        "link-tac, wiki-hard": (command_line("link-tac", queries, "--docs", documents, *index, *output), 1, ""),
        **{
            f"link-text, {len(pages):,} pages, --workers {count}": (
                command_line("link-text", large, *index, *output, "--workers", count),
                count,
                "",
            )
            for count in (1, 2)
        },
    }
    for name, (line, cores, stdin) in commands.items():
        yield [name, cores, f"{_execute(line, cores, stdin)[0]:.2f}"]


def main() -> None:
    """Each run is a new process that warms up on some of gum-train, so that no cache knows the timed input."""
    spacy_peer.prepare()
    warm_up = load_set("gum-train")[0].documents[:30]
    pages = list(map(Index.open(index_folder()).page_text, range(_LARGE_JOB_PAGES)))
    headings = [*(f"{name}: queries/s (accuracy)" for name in ENGLISH_SETS), "Start to first answer (s)", "Peak MB"]
    print_table(["System", *headings], query_rows(warm_up))
    print_table(["Raw text", "kblink, tokens/s", "spaCy, tokens/s", "Ratio", "Peak MB"], text_rows(warm_up))
    print_table(["One document", "Short (s)", "Long (s)", "Ratio"], growth_rows(warm_up, pages))
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Command", "Cores", "Seconds"], command_rows(pages, Path(scratch)))
