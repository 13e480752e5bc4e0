import ctypes
import json
import os
import shutil

import pytest

from indexer.build.builder import build
from indexer.build.sources import Sources
from indexer.build.updater import Changes, update
from indexer.io.errors import KblinkError
from indexer.lucene.query import Field, term
from indexer.records import Entry, Fact
from indexer.store.index import Index
from indexer.store.manifest import MANIFEST_NAME, read_manifest
from linker.api import Linker
from tests.indexing import answer, contents, entity, leftovers, links, write_dump

IS_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_the_command_joins_several_kbs_and_a_name_list(demo, folder, tmp_path, run_command):
    firms = written(tmp_path / "firms.csv", "id,Firm,type\n007,Acme,Supplier\n7,Apex,\nNIL1,Nil Ltd,\n")
    names = written(tmp_path / "names.tsv", "Anvil Works\t007\n波士顿\tBoston\nNowhere\tno such thing\n")
    done = run_command("index-kb", demo / "kb.xml", firms, "--name-column", "Firm", "--names", names, "--index", folder)
    assert (done.returncode, done.stdout) == (0, "") and "33 entities" in done.stderr
    found = [answer(folder, name) for name in ("Anvil Works", "Apex", "Nil Ltd", "波士顿")]
    assert [mention.link for mention in found] == ["007", "7", "NIL1", "E0000005"]
    assert not any(mention.nil for mention in found) and found[0].type == "Supplier"
    assert answer(folder, "Nowhere").nil and not leftovers(folder)


def test_each_field_is_searchable(folder):
    ada = Entry("Ada Röe (rower)", "1", ("The Oar",), "PER", "Won at Henley.", (Fact("club", "Eastwick"),))
    build(folder, Sources(entries=[Entry("Other", "0"), ada]))
    index = Index.open(folder)
    words = {"names": "oar", "anchors": "adaroe", "context": "rower", "facts": "eastwick", "contents": "henley"}
    hits = index.search([term(Field(field), word) for field, word in words.items()], 5)
    assert [[index.label(row).id for row in rows] for rows in hits] == [["1"]] * len(words)


def test_names_full_of_syntax_are_only_text(folder):
    names = ["AC/DC", "C++", '"', "*", "OR", "a'); DROP TABLE entries; --", "😀 Inc", "x" * 2000, "#1", "50%25"]
    build(folder, Sources(entries=[Entry(name, str(number)) for number, name in enumerate(names)]))
    assert [list(links(folder, name)) for name in names] == [[str(number)] for number in range(len(names))]


@pytest.mark.skipif(IS_WINE, reason="Wine 8 lacks a call with which DuckDB lists a folder whose path has a bracket.")
def test_a_path_full_of_syntax_is_only_a_path(tmp_path):
    folder = tmp_path / ("it's [a] folder" if os.name == "nt" else "it's [a] *folder?")
    build(folder, Sources(entries=[Entry("Acme")]))
    assert list(links(folder, "Acme")) == ["Acme"]


def test_rows_stay_in_order_when_lucene_has_to_merge(folder, monkeypatch):
    monkeypatch.setattr("indexer.lucene.writer._MOST_BUFFER_MEGABYTES", 0.4)
    texts = (" ".join(f"w{at}x{word}" for word in range(at % 40)) for at in range(2500))
    build(folder, Sources(entries=[Entry(f"Firm {at}", text=text) for at, text in enumerate(texts)]))
    index = Index.open(folder)
    (segment,) = folder.glob("*/lucene/*.si")
    assert int(segment.stem[1:], 36) > 2 and index.size == 2500
    assert all(index.entity(row).entry.id == index.label(row).id for row in range(index.size))


def test_namesakes_stay_apart(folder):
    build(folder, Sources(entries=[Entry("Acme", "1"), Entry("Acme", "2"), Entry("Acme", "3", title="Acme")]))
    assert links(folder, "Acme").keys() == {"1", "2", "3"}


def test_an_empty_kb_answers_nil(folder):
    assert build(folder, Sources(entries=[])) == {"entities": 0}
    assert answer(folder, "Acme").nil and answer(folder, "Acme", "default").nil


def test_crosswikis_and_dump_links_add_up(folder, tmp_path):
    dictionary = written(tmp_path / "dictionary", "Acme\t0.6 Acme_Corp W:2/3 w:1/2\nclick here\t1 Acme_Corp w:9/9\n")
    inverse = written(tmp_path / "inv.dict", "Acme_(film)\t1 Acme\tw:1/1\n")
    dump = write_dump(tmp_path / "dump.xml", {"Anvil": "Made by [[Acme Corp|Acme]]."})
    sources = {"entries": [Entry("Acme Corp", "1")], "crosswikis": [dictionary, inverse], "wikipedia": [dump]}
    assert build(folder, Sources(**sources))["junk anchors dropped"] == 1
    assert links(folder, "Acme") == {"1": 4, "Acme (film)": 1} and not links(folder, "click here")
    build(folder, Sources(**sources, min_links=2))
    assert links(folder, "Acme") == {"1": 4}


def test_redirects_are_followed_and_a_kb_title_stands_for_its_group(folder, tmp_path):
    pages = {
        "Old name": "#REDIRECT [[New name]]",
        "Older name": "#REDIRECT [[Old name]]",
        "New name": "The article.",
        "Ping": "#REDIRECT [[Pong]]",
        "Pong": "#REDIRECT [[Ping]]",
        "Moved": "#REDIRECT [[Outside]]",
        "Links": "[[older_name|X1]] [[New%20name#History|X1]] [[Old name|X1]] [[Ping|Loop]] [[Moved|Away]]",
    }
    dump = write_dump(tmp_path / "dump.xml", pages)
    build(folder, Sources(entries=[Entry("Old name", "1", title="Old name")], wikipedia=[dump]))
    assert [links(folder, string) for string in ("X1", "Away", "Loop")] == [{"1": 3}, {"Outside": 1}, {"Ping": 1}]
    assert [answer(folder, name).link for name in ("New name", "Older name")] == ["1", "1"]
    assert entity(folder, "1").entry.text == "The article."
    assert (answer(folder, "Away").nil, answer(folder, "Away").title) == (True, "Outside")


def test_a_table_on_top_of_wikipedia(folder, tmp_path):
    pages = {"Acme": "Acme makes [[anvil]]s.", "Anvil": "From [[Acme]].", "Apex": "* [[Apex (film)]]\n{{disambig}}"}
    entries = [Entry("Acme", "007", title="Acme"), Entry("Apex", "008")]
    counts = build(folder, Sources(entries=entries, wikipedia=[write_dump(tmp_path / "d.xml", pages)], on_top=True))
    assert counts["entities"] == 3 and links(folder, "Acme") == {"007": 1}
    assert answer(folder, "Anvil").url == "https://en.wikipedia.org/wiki/Anvil"
    assert entity(folder, "008").entry.text == ""


@pytest.mark.parametrize("by_update", [False, True])
def test_a_row_does_not_take_the_article_of_a_namesake(folder, tmp_path, by_update):
    pages = {
        "Apple": "An apple is a round, edible fruit produced by a tree.",
        "Acme": "Acme is an American manufacturing company founded in 1920.",
        "Lunch": "An [[Apple|eating apple]] from [[Acme|the anvil maker]].",
    }
    entries = [Entry("Apple", "007", type="ORG"), Entry("Acme", "008", text="Acme is a company that makes anvils.")]
    build(folder, Sources(entries=[] if by_update else entries, wikipedia=[write_dump(tmp_path / "d.xml", pages)]))
    if by_update:
        update(folder, Changes({"test": entries}))
    assert (links(folder, "eating apple"), links(folder, "the anvil maker")) == ({"Apple": 1}, {"008": 1})
    assert entity(folder, "007").entry.text == ""


def test_sitelinks_bring_another_languages_anchors(folder, tmp_path):
    item = {
        "id": "Q84",
        "labels": {"en": {"value": "London"}},
        "sitelinks": {"enwiki": {"title": "London"}, "eswiki": {"title": "Londres"}},
    }
    english = write_dump(tmp_path / "en.xml", {"London": "A city.", "Thames": "In [[London|the capital]]."})
    spanish_pages = {"Londinium": "#REDIRECT [[Londres]]", "Londres": "[[Londinium|londinense]] [[Sin enlace]]"}
    spanish = write_dump(tmp_path / "es.xml", spanish_pages, "es")
    wikidata = written(tmp_path / "items.json", json.dumps(item))
    build(folder, Sources(wikipedia=[english, spanish], wikidata=[wikidata]))
    assert links(folder, "londinense") == links(folder, "the capital") == {"Q84": 1}
    assert not links(folder, "Sin enlace") and entity(folder, "Londres") is None
    mention = answer(folder, "Londres").to_dict()
    assert (mention["link"], mention["qid"], mention["url"]) == ("Q84", "Q84", "https://www.wikidata.org/wiki/Q84")


def test_another_languages_dump_without_sitelinks_is_refused(folder, tmp_path):
    dumps = [write_dump(tmp_path / f"{language}.xml", {"A": "[[B]]"}, language) for language in ("en", "es")]
    with pytest.raises(KblinkError, match=r"es\.xml: is in 'es'.*--wikidata"):
        build(folder, Sources(wikipedia=dumps))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (["id,name\n1,A\n1,B\n"], r"0\.csv: the id '1' occurs twice"),
        (["id,name\n1,A\n", "id,name\n1,B\n"], r"1\.csv: the id '1' occurs here and in .*0\.csv"),
        (["name\n"], "there is no entry to index"),
        ([""], "there is no entry to index"),
        ([f"name\n{'x' * 2001}\n"], "over 2,000 characters"),
        ([], "nothing to index"),
    ],
)
def test_a_failed_build_leaves_the_old_index(demo_index, folder, tmp_path, tables, message):
    shutil.copytree(demo_index, folder)
    with pytest.raises(KblinkError, match=message):
        build(folder, Sources(kb=[written(tmp_path / f"{at}.csv", text) for at, text in enumerate(tables)]))
    assert contents(folder) == contents(demo_index) and not leftovers(folder)


def test_a_foreign_folder_or_file_is_left_alone(folder):
    folder.mkdir()
    thesis = written(folder / "thesis.txt", "Years of work")
    for target in (folder, thesis):
        with pytest.raises(KblinkError, match="is not a kblink index"):
            build(target, Sources(entries=[]))
    assert list(folder.iterdir()) == [thesis] and thesis.read_text() == "Years of work"


def test_a_newer_format_is_refused(demo_index, folder):
    manifest = shutil.copytree(demo_index, folder) / MANIFEST_NAME
    manifest.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(KblinkError, match=r"format 99.*Upgrade"):
        Linker.open(folder)


def test_damage_to_any_file_is_reported_and_a_rebuild_repairs_it(demo_index, folder):
    shutil.copytree(demo_index, folder)
    for name in [*read_manifest(folder).files, MANIFEST_NAME]:
        if whole := (path := folder / name).read_bytes():
            for broken in (whole[:-1], b"", bytes([whole[0] ^ 1]) + whole[1:]):
                path.write_bytes(broken)
                with pytest.raises(KblinkError, match="damaged"):
                    Index.open(folder)
            path.unlink()
            with pytest.raises(KblinkError, match=r"damaged|no index here"):
                Index.open(folder)
            path.write_bytes(whole)
    (folder / MANIFEST_NAME).write_text("{")
    build(folder, Sources(entries=[Entry("Acme")]))
    assert answer(folder, "Acme").link == "Acme" and not leftovers(folder)
