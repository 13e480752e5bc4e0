import json
import shutil

import pytest
from typer.testing import CliRunner

from linker import Entry, KblinkError, Linker, build_index, teach_index, update_index
from linker.apps.cli import index_kb
from linker.apps.cli.update_kb import app

ENTRIES = [
    Entry("Acme Corporation", id="acme", type="ORG"),
    Entry("Springfield", id="il", type="GPE", facts=(("state", "Illinois"),)),
    Entry("Springfield", id="ma", type="GPE", facts=(("state", "Massachusetts"),)),
]


@pytest.fixture(scope="module")
def untaught_index(tmp_path_factory):
    build_index(folder := tmp_path_factory.mktemp("untaught"), ENTRIES, workers=1)
    return folder


@pytest.fixture
def index(untaught_index, tmp_path):
    return shutil.copytree(untaught_index, tmp_path / "index")


def example(text, link, **more):
    return {"id": "d", "text": text, "spans": [{"start": 0, "end": len(text), "link": link, **more}]}


def answer(index, text, **options):
    with Linker.open(index, **options) as linker:
        return linker.link(text, [(0, len(text))], explain=True).mentions[0]


def test_an_example_teaches_a_name_to_an_open_linker(index):
    with Linker.open(index) as linker:
        assert linker.link("Roadrunner", [(0, 10)]).mentions[0].nil
        teach_index(index, [example("Roadrunner", "acme")])
        assert linker.refresh()
        assert not linker.refresh()
        assert linker.link("Roadrunner", [(0, 10)]).mentions[0].link == "acme"


def test_examples_teach_nil_and_no_mention(index):
    teach_index(index, [example("Acme Corporation", None), example("Springfield", None, mention=False)])
    assert answer(index, "Acme Corporation").nil
    with Linker.open(index) as linker:
        assert not linker.link("We drove to Springfield today.").mentions


@pytest.mark.parametrize("system", ["default", "basis"])
def test_rules_are_obeyed(index, system):
    teach_index(index, rules={"the firm": "acme", "Acme Corporation": ""})
    with Linker.open(index, system=system) as linker:
        mentions = linker.link("We met Acme Corporation, and the firm paid the firmware bill.", explain=True).mentions
    assert [(one.text, one.nil, one.explanation.evidence[0][0]) for one in mentions] == [
        ("Acme Corporation", True, "your rule"),
        ("the firm", False, "your rule"),
    ]


def test_teaching_outlasts_updates_and_rebuilds(index):
    teach_index(index, rules={"Zork": "acme"})
    update_index(index, remove=["acme"])
    assert answer(index, "Zork").nil
    build_index(index, ENTRIES[::-1], workers=1, drop_updates=True)
    assert answer(index, "Zork").link == "acme"
    teach_index(index, forget=["Zork"])
    assert answer(index, "Zork").nil


def test_one_bad_id_saves_nothing(index):
    with pytest.raises(KblinkError, match="no entry has the id 'nope'"):
        teach_index(index, [example("Zork", "acme")], rules={"Zap": "nope"})
    assert teach_index(index) == {"examples": 0, "rules": 0}


def test_a_run_is_restricted(index):
    assert answer(index, "Springfield", only_fact="state=illinois").link == "il"
    assert answer(index, "Springfield", only_fact="state=Massachusetts").link == "ma"
    assert answer(index, "Springfield", only_type="org").nil
    assert answer(index, "Springfield", only_type="no such type").nil


def test_context_tells_senses_apart(index):
    texts = {"Zork brewed coffee with roasted beans.": "il", "Zork launched rockets into orbit.": "ma"}
    teach_index(index, [example("Zork", link) | {"text": text} for text, link in texts.items()])
    with Linker.open(index) as linker:
        new = ["Zork sells roasted coffee.", "Zork puts rockets in orbit."]
        assert [linker.link(text, [(0, 4)]).mentions[0].link for text in new] == ["il", "ma"]


def test_a_complete_document_shows_what_is_no_mention(index):
    teach_index(index, [{"text": "Springfield rifles are old.", "spans": [], "complete": True}])
    with Linker.open(index) as linker:
        assert not linker.link("He sold a Springfield today.").mentions


def run(index, *arguments):
    return CliRunner().invoke(app, [f"--index={index}", *arguments])


def test_the_command_reads_each_form_and_its_own_export(index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "labelled.jsonl": json.dumps(example("Zork", "acme")),
        "linked.csv": "id,start,end,text,link,nil,confirmed\na,3,6,Zap,il,true,x\na,7,10,Zip,ma,false,\n",
        "docs.csv": "id,text\na,To Zap Zip\n",
        "matched.csv": "firm,link,match_link,title,confirmed\nZed,a page,acme,,yes\n",
        "rules.csv": "text,link\nZoo,\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "linked.csv, line 2: the text of the document 'a' is missing" in run(index, "--examples=linked.csv").output
    for _ in range(2):
        run(index, "--examples=labelled.jsonl", "--examples=linked.csv", "--docs=docs.csv", "--rules=rules.csv")
        run(index, "--examples=matched.csv", "--column=firm")
    listed = run(index, "--list-taught").stdout
    assert [line.split("\t")[1:3] for line in listed.splitlines()] == [
        ["Zoo", "(never)"],
        ["Zork", "acme"],
        ["Zap", "il"],
        ["Zed", "acme"],
    ]
    run(index, "--export-examples=all.jsonl", "--export-rules=all.csv")
    (index / "kblink-teaching.json").unlink()
    run(index, "--examples=all.jsonl", "--rules=all.csv")
    assert run(index, "--list-taught").stdout == listed


def test_corrections_of_a_web_page_count_its_markup_as_the_output_does(index, tmp_path):
    (page := tmp_path / "a.html").write_text("<p>To <b>Zork</b> &amp; Sons</p>")
    (tmp_path / "a.csv").write_text(f"id,start,end,text,link,confirmed\n{page.as_posix()},9,28,Zork & Sons,il,x\n")
    assert run(index, f"--examples={tmp_path / 'a.csv'}", f"--docs={page}").exit_code == 0
    assert "example\tZork & Sons\til" in run(index, "--list-taught").stdout


def test_offsets_may_be_written_as_pandas_writes_them(index, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "To Zork", "spans": [{"start": 3.0, "end": 7.0, "link": "il"}]}')
    assert run(index, f"--examples={tmp_path / 'a.jsonl'}").exit_code == 0
    assert "example\tZork\til" in run(index, "--list-taught").stdout


@pytest.mark.parametrize(("taught", "written"), ["'’", "’'"])
def test_either_apostrophe_stands_for_the_other(index, taught, written):
    teach_index(index, [example(f"O{taught}Zap", "ma")], rules={f"the firm{taught}s yard": "il"})
    with Linker.open(index) as linker:
        mentions = linker.link(f"We left O{written}Zap for the firm{written}s yard.").mentions
    assert [(one.text, one.link) for one in mentions] == [(f"O{written}Zap", "ma"), (f"the firm{written}s yard", "il")]


def test_matching_obeys_rules_and_restrictions(index):
    teach_index(index, rules={"Zork": "il", "Acme Corporation": ""})
    with Linker.open(index, only_fact="state=Illinois") as linker:
        assert [row["link"] for row in linker.match(["Zork", "Acme Corporation", "Springfield"])] == ["il", "", "il"]


def test_a_vote_respects_the_least_confidence(index):
    teach_index(index, [example("Zork", link) | {"text": f"Zork {link}"} for link in ("il", "ma", None)])
    assert answer(index, "Zork", min_confidence=0.95).nil


def test_nested_names_stay_inside_a_taught_one(index):
    teach_index(index, rules={"the Acme Corporation yard": "il"})
    for nested, links in ((False, ["il"]), (True, ["il", "acme"])):
        with Linker.open(index, nested=nested) as linker:
            assert [one.link for one in linker.link("We met at the Acme Corporation yard.").mentions] == links


def test_building_takes_examples_and_scores_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kb.csv").write_text("id,name\nacme,Acme Corporation\n")
    lines = (example("Zork", "acme") | {"text": f"Zork grew {number} times."} for number in range(10))
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = CliRunner().invoke(index_kb.app, ["kb.csv", "--index=i", "--workers=1", "--examples=a.jsonl"])
    assert "Accuracy on 2 held-out mentions: 0.000 before, 1.000 after." in result.output


def test_spacy_gives_nested_names_as_spans(index):
    nlp = pytest.importorskip("spacy").blank("en")
    teach_index(index, rules={"the Acme Corporation yard": "il"})
    nlp.add_pipe("kblink", config={"index": str(index), "options": {"nested": True}})
    doc = nlp("We met at the Acme Corporation yard.")
    assert [one.kb_id_ for one in doc.ents] == ["il"]
    assert [one.kb_id_ for one in doc.spans["kblink"]] == ["il", "acme"]
