import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from linker import Document, Linker
from linker.commands.search_kb import app
from linker.repl.marks import without_marks


def invoke(*arguments, stdin=""):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


@pytest.fixture
def search_kb(demo_index):
    return lambda *arguments, stdin="": invoke(*arguments, "--index", demo_index, stdin=stdin)


def test_one_shot(search_kb):
    result = search_kb("type:GPE", "facts:middlesex")
    heading, snippet = result.stdout.splitlines()
    assert heading == " 1  Cambridge, Massachusetts  GPE  E0000002" and "across the Charles River" in snippet
    assert "No entry matches 'zzyzx'" in search_kb("zzyzx").stdout


def test_a_mistyped_search_fails_in_one_line(search_kb):
    result = search_kb("tpye:GPE")
    assert (result.exit_code, result.stdout) == (1, "") and "Did you mean type:?" in result.stderr


def test_a_pipe_runs_on_past_a_faulty_line(search_kb):
    result = search_kb(stdin=b"\xef\xbb\xbfharvard\r\n/shwo 1\r\n\xff\n[[Ford\n/show\n/show Boston\nquit\nMercury\n")
    assert result.exit_code == 1 and result.stdout.startswith(" 1  Harvard University")
    assert [line[:14] for line in result.stderr.splitlines()] == [f"error: line {number}:" for number in (2, 4, 5)]
    assert "Did you mean /show?" in result.stderr
    assert "\nBoston  GPE  E0000005\n" in result.stdout and "Mercury" not in result.stdout


def test_a_number_shows_the_entry_with_facts_and_anchors(search_kb):
    entry = search_kb(stdin="Harvard University\n1\n").stdout.split("\n\n")[1]
    facts, anchors = entry.split("Top anchors")
    assert "established  1636" in facts and "Harvard" in anchors


def test_candidates_have_probabilities(search_kb):
    rows = [line.split() for line in search_kb("/c Mercury").stdout.splitlines()]
    assert sum(float(row[2]) for row in rows) == pytest.approx(1, abs=0.01) and "E0000010" in [row[-1] for row in rows]


def test_a_marked_name_is_linked_with_rivals_and_evidence(search_kb):
    sentence, answer, *reasons = search_kb("The planet [[Mercury]] is near the Sun.").stdout.splitlines()
    assert sentence == "The planet Mercury is near the Sun." and answer.startswith(" 1  Mercury →")
    assert {"E0000010", "E0000011"} <= {line.split()[-1] for line in reasons}
    assert {"for", "against"} & {line.split()[0] for line in reasons}


def test_link_finds_the_names(search_kb):
    assert "Boston →  Boston  GPE  E0000005" in search_kb("/link He left Boston.", "--system", "cascade").stdout


@given(st.lists(st.tuples(st.text("a ]😀\n"), st.sampled_from(["Röe", "😀 A", "a[1]b"])), min_size=1))
def test_marks_become_spans(parts):
    text, spans = without_marks("".join(f"{before}[[{name}]]" for before, name in parts))
    assert text == "".join(map("".join, parts))
    assert [text[start:end] for start, end, _ in spans] == [name for _, name in parts]


def test_a_memory_is_listed_and_exported_with_no_index(demo_index, tmp_path):
    memory, table = tmp_path / "memory", tmp_path / "found.csv"
    names = {"d1": "Zelda Quintero", "d2": "Zelda Quintero", "d3": "Yarrow Mills"}
    with Linker.open(demo_index, memory=memory, no_kb=True) as linker:
        documents = [Document(f"{name} rows for Eastwick.", id, ((0, len(name)),)) for id, name in names.items()]
        links = [linked.mentions[0].link for linked in linker.link_many(documents)]
        assert "Yarrow Mills" in invoke("--memory", memory).stdout
    heading, spellings, sources = invoke("--memory", memory, "quintero").stdout.splitlines()
    assert heading.startswith("Zelda Quintero") and heading.endswith(links[0])
    assert spellings.endswith("Zelda Quintero") and sources.endswith("d1; d2")
    assert "Wrote 2 entities" in invoke("--memory", memory, "--export", table).stderr
    assert {row["id"] for row in csv.DictReader(table.read_text().splitlines())} == set(links)
    assert "Add --memory" in invoke("--export", table).stderr
