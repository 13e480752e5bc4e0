import gc
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from indexer.store.index import Index
from linker import PAUSE, Document, KblinkError, LinkedDocument, Linker, Mention, Span, build_index, to_frame

TEXTS = [
    "😀 NASA sent a probe to Mercury, said Maria Quintero.",
    "",
    "Harvard University is across the river from Boston.",
]


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout


def test_importing_starts_no_jvm_and_loads_nothing_heavy():
    loaded = set(run_python("import sys; from linker import *; print(*sys.modules)").split())
    assert "linker.api" in loaded
    assert not loaded & {"jnius", "pyserini", "duckdb", "pyarrow", "pandas", "sklearn", "scipy"}


def test_names_are_found_or_given(linker):
    found = {mention.text: mention for mention in linker.link(TEXTS[0]).mentions}
    assert found["NASA"].link == "E0000014" and found["Maria Quintero"].nil
    (given,) = linker.link(TEXTS[0], np.array([[2, 6]])).mentions
    assert (given.start, given.end, given.text, given.link) == (2, 6, "NASA", "E0000014")
    assert json.dumps(given.to_dict())
    assert linker.link(TEXTS[0], [(2, 6, "agency")]).mentions[0].type == "agency"
    assert linker.link(TEXTS[0], []).mentions == ()


def test_the_command_gives_the_same_answers(demo_index, run_command):
    documents = [Document(text, str(number)) for number, text in enumerate(TEXTS)]
    lines = "".join(json.dumps({"id": one.id, "text": one.text}) + "\n" for one in documents)
    result = run_command("link-text", "-", "--input-format", "jsonl", "--index", demo_index, stdin=lines)
    with Linker.open(demo_index) as linker:
        expected = [one.to_dict() for one in linker.link_many(documents)]
    assert list(map(json.loads, result.stdout.splitlines())) == expected


def test_a_pause_has_earlier_documents_answered_before_more_are_read(linker):
    documents = iter([TEXTS[0], PAUSE, TEXTS[2]])
    assert next(linker.link_many(documents)).text == TEXTS[0]
    assert list(documents) == [TEXTS[2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda linker: linker.link(b"Boston"), "text is b'Boston'"),
        (lambda linker: linker.link("Boston", (0, 6)), "0 is no span"),
        (lambda linker: linker.link("Boston", [(0, 7)]), "6 characters, so 0 to 7"),
        (lambda linker: linker.link("Boston", [(0.0, 6)]), "whole numbers"),
        (lambda linker: linker.link("Boston", [(0, 6, None)]), "is no span"),
        (lambda linker: linker.link("Boston", [{"start": 0, "end": 6}]), "is no span"),
        (lambda linker: linker.link("x" * 10_000_001), "limit is 10,000,000"),
        (lambda linker: linker.link_many("Boston"), "one str"),
        (lambda linker: linker.link_many(Document("Boston")), "one Document"),
        (lambda linker: linker.link_many(pd.DataFrame({"text": TEXTS})), "one DataFrame"),
        (lambda linker: list(linker.link_many(["Boston", None])), "document 2 is None"),
        (lambda linker: list(linker.link_many([Document(float("nan"), "d7")])), "text of document 'd7' is nan"),
        (lambda linker: linker.entity(7), "id is 7"),
        (lambda linker: Linker.open(linker.index.folder, sytem="nil"), "Did you mean system"),
        (lambda linker: Linker.open(linker.index.folder, system="best"), "no system 'best'"),
        (lambda linker: Linker.open(linker.index.folder, workers=0), "workers is 0"),
        (lambda linker: Linker.open(linker.index.folder / "nothing"), "no index here"),
        (lambda linker: Linker.open(linker.index.folder, min_confidence="0.9"), "'0.9'. Give a number"),
        (lambda linker: linker.link("Boston", language="klingon"), "klingon"),
        (lambda linker: Linker.open(None), "None is no path"),
    ],
)
def test_a_slip_is_named(linker, call, message):
    with pytest.raises(KblinkError, match=message):
        call(linker)


def test_results_become_tables(linker):
    linked = list(linker.link_many(pd.Series(TEXTS)))
    frame = to_frame(linked)
    assert frame.loc[frame["text"] == "Boston", "link"].to_dict() == {2: "E0000005"}
    assert len(frame) == sum(len(one.mentions) for one in linked)
    assert list(linked[1].to_frame().columns) == list(linked[0].to_frame().columns) == list(frame.columns)
    assert pd.DataFrame(linker.search("Boston"))["id"][0] == "E0000005"


def test_a_notebook_shows_highlights_and_markup_stays_text(browser_page):
    name, title = "<b>Ada</b> & Bo", '"><img src=x onerror=alert(1)>'
    mentions = [Mention(0, 10, name[:10], "PER", "E1", False, title, 0.9), Mention(3, 15, "", "", "NIL1", True, "", 1)]
    browser_page.set_content(LinkedDocument("", f"{name} <script>x()</script>", tuple(mentions))._repr_html_())
    assert browser_page.locator("b, img, script").count() == 0
    assert browser_page.locator("mark").all_text_contents() == [f"<b>Ada</b>{title}", " & BoNIL1"]
    assert browser_page.locator("mark").first.get_attribute("title").startswith(title)
    assert browser_page.text_content("div").endswith(" <script>x()</script>")


def test_a_notebook_shows_only_the_start_of_a_book():
    html = LinkedDocument("", "word " * 100_000, ())._repr_html_()
    assert len(html) < 51_000 and "450,000 more characters" in html


def test_threads_get_the_answers_of_one_thread(demo_index):
    def work(linker, text):
        return linker.link(text, explain=True), linker.search(text[:25]), linker.complete(text[:3])

    with Linker.open(demo_index) as shared, ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(work, [shared] * 60, TEXTS * 20))
        assert answers == [work(shared, text) for text in TEXTS] * 20


_FORKING = """
import os, sys
from linker import KblinkError, Linker

linker = Linker.open(sys.argv[1])
if not os.fork():
    for call in (linker.link, linker.search, linker.complete, linker.entity, lambda _: Linker.open(sys.argv[1])):
        try:
            call("Boston")
        except KblinkError as error:
            print(error, flush=True)
    os._exit(0)
os.wait()
print(linker.search("Boston")[0].id)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork.")
def test_a_fork_gets_an_error_and_the_parent_works_on(demo_index):
    *errors, answer = run_python(_FORKING, demo_index).splitlines()
    assert len(errors) == 5 and all("spawn" in error for error in errors)
    assert answer == "E0000005"


def test_a_relative_path_outlasts_a_change_of_folder(demo_index, monkeypatch, tmp_path):
    monkeypatch.chdir(demo_index.parent)
    with Linker.open(demo_index.name) as linker:
        monkeypatch.chdir(tmp_path)
        assert not linker.refresh() and linker.search("Boston")[0].id == "E0000005"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not list the files that a process has mapped.")
def test_close_releases_the_index(demo_index, tmp_path):
    def mapped_files():
        return [region.path for region in psutil.Process().memory_maps() if Path(region.path).is_relative_to(tmp_path)]

    with Linker.open(shutil.copytree(demo_index, tmp_path / "index")) as linker:
        linker.link(TEXTS[0], [Span(2, 6)])
        linker.link(TEXTS[0])
        unread = linker.link_many(TEXTS)
        assert mapped_files()
    linker.close()
    assert not mapped_files()
    for call in (lambda: linker.search("Boston"), lambda: next(unread), linker.refresh):
        with pytest.raises(KblinkError, match="closed"):
            call()


def test_threads_that_search_two_indexes_never_get_each_others_hits(tmp_path):
    for name, entries in (("first", ["Alpha", "Beta"]), ("second", ["Beta", "Gamma"])):
        build_index(tmp_path / name, entries)
    indexes = [Index.open(tmp_path / name) for name in ("first", "second")]
    with ThreadPoolExecutor(2) as threads:
        hits = threads.map(lambda index: index.search([f"names:beta names:x{n}" for n in range(5_000)], 5), indexes)
        assert [{tuple(rows) for rows in own} for own in hits] == [{(1,)}, {(0,)}]


@pytest.mark.parametrize("choose", [gc.enable, gc.disable])
def test_the_garbage_collector_is_left_as_the_program_set_it(demo_index, choose):
    choose()
    try:
        with Linker.open(demo_index) as linker:
            for _ in linker.link_many(["Boston", "Darwin"]):
                assert gc.isenabled() == (choose is gc.enable)
        assert gc.isenabled() == (choose is gc.enable)
    finally:
        gc.enable()
