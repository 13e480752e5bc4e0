import random
import shutil
import threading
from dataclasses import replace

import pytest

from indexer.build import updater
from indexer.build.builder import build
from indexer.build.sources import Sources
from indexer.build.updater import Changes, update
from indexer.build.updates_held import export_updates
from indexer.io.errors import KblinkError
from indexer.lucene.query import Field, term
from indexer.records import Entry, Fact
from indexer.sources.tac_kb import read_tac_kb
from indexer.store.index import Index
from indexer.store.manifest import read_manifest
from indexer.store.schema import Space, Vector
from linker.api import Linker, link_queries
from linker.formats.tac_job import load_job
from tests.indexing import answer, entity, leftovers, links, write_dump

BOSTON = "E0000005"
ZORBLAT = Entry("Zorblat Industries", "007", ("Zorblat",), "ORG", "A maker of anvils.")


@pytest.fixture
def folder(demo_index, tmp_path):
    return shutil.copytree(demo_index, tmp_path / "index")


def put(folder, *entries):
    return update(folder, Changes({"test": entries}))


def test_the_command_makes_every_kind_of_change_at_once(folder, tmp_path, run_command):
    (tmp_path / "new.csv").write_text("ID;Firm\n007;Zorblat Industries\nE0000014;Space Agency\n")
    (tmp_path / "add.tsv").write_text("Zorby\t007\nBig Smoke\tLondon\n")
    (tmp_path / "drop.tsv").write_text("Amazon.com\tE0000019\n")
    options = ["--name-column", "Firm", "--remove", BOSTON, "--names", "add.tsv", "--remove-names", "drop.tsv"]
    done = run_command("update-kb", "new.csv", *options, "--index", folder, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert all(count in done.stderr for count in ("1 added", "1 replaced", "1 removed", "2 aliases added"))
    found = [answer(folder, name).link for name in ("Zorby", "Big Smoke", "Space Agency")]
    assert found == ["007", "E0000007", "E0000014"]
    assert answer(folder, "Boston").nil and not links(folder, "Amazon.com")
    assert read_manifest(folder).counts["entities"] == 30


def test_a_new_entity_is_linked(folder):
    assert answer(folder, "Zorblat Industries").nil
    assert put(folder, ZORBLAT) == {"added": 1}
    assert answer(folder, "Zorblat Industries").link == "007"


def test_updates_add_up_and_leave_one_delta(folder):
    put(folder, ZORBLAT)
    put(folder, Entry("Quux  Corp"))
    assert [answer(folder, name).link for name in ("Zorblat", "Quux Corp")] == ["007", "Quux_Corp"]
    assert len(read_manifest(folder).segments) == 2 and not leftovers(folder)


def test_a_small_update_leaves_a_large_one_as_it_is(folder):
    put(folder, *(Entry(f"Firm {number}", f"f{number}", is_own=True) for number in range(600)))
    large = read_manifest(folder)
    put(folder, ZORBLAT)
    update(folder, Changes({"test": [Entry("Quux Corp", "f7", is_own=True)]}, remove=["f8"]))
    layered = read_manifest(folder)
    assert layered.segments[:-1] == large.segments and layered.format_version > large.format_version
    names = ["Zorblat", "Quux Corp", "Firm 9", "Firm 7", "Firm 8"]
    assert [links(folder, name) for name in names] == [{"007": 0}, {"f7": 0}, {"f9": 0}, {}, {}]
    assert [answer(folder, name, "default").link for name in names[1:3]] == ["f7", "f9"]
    put(folder, *(Entry(f"Shop {number}", f"s{number}") for number in range(200)))
    merged = read_manifest(folder)
    assert (len(merged.segments), merged.format_version) == (2, large.format_version) and not leftovers(folder)


def test_several_deltas_hold_what_one_would(folder, tmp_path, monkeypatch):
    chance, ids = random.Random(0), [BOSTON, "E0000007", "E0000014", *(f"f{number}" for number in range(60))]
    steps, present = [], set(ids[:3])
    for step, size in enumerate((50, 9, 1, 1)):
        gone = chance.sample(sorted(present), 2)
        given = chance.sample(ids, size)
        entries = [Entry(f"Firm {one} {step}", one, text=f"It sells {one} and w{step}.") for one in given]
        steps.append(Changes({"test": entries}, remove=gone))
        present = (present - set(gone)) | set(given)

    def held(folder):
        for changes in steps:
            update(folder, changes)
        index, export = Index.open(folder), folder.with_suffix(".csv")
        rows = index.look_up(Space.ID, ids).rows
        removed = export_updates(folder, export)[1]
        entities = list(map(index.entity, rows.tolist()))
        terms = index.vectors(rows, Vector.TEXT).terms.tolist()
        return index.labels(rows), entities, terms, sorted(export.read_text().splitlines()), sorted(removed)

    in_one = held(shutil.copytree(folder, tmp_path / "one"))
    monkeypatch.setattr(updater, "_ROWS_ALWAYS_MERGED", 0)
    assert held(folder) == in_one and {label.id for label in in_one[0]} == present
    assert len(read_manifest(folder).segments) > 3


def test_a_renamed_entry_loses_its_old_name_and_keeps_listed_ones(folder):
    update(folder, Changes({"test": [ZORBLAT]}, add_aliases=[("Zorby", "007")]))
    assert put(folder, Entry("Quux Corp", "007")) == {"replaced": 1}
    assert [links(folder, name) for name in ("Zorblat Industries", "Zorblat", "Zorby")] == [{}, {}, {"007": 0}]


def test_a_table_row_that_replaces_a_linked_entry_keeps_its_anchors(folder):
    put(folder, Entry("City of Boston", BOSTON, text="A port."))
    assert links(folder, "Boston")[BOSTON] == 900
    assert entity(folder, BOSTON).entry.text == "A port."


def test_an_entry_with_another_title_gets_that_titles_anchors(folder):
    put(folder, Entry("Boston", BOSTON, title="Boston_(band)"))
    assert links(folder, "Boston") == {BOSTON: 50, "Boston": 900, "Boston, Lincolnshire": 40}


def test_a_new_entry_takes_over_a_link_target_even_through_a_redirect(tmp_path):
    pages = {"Acme Corporation": "Acme makes anvils.", "Acme": "#REDIRECT [[Acme Corporation]]", "A": "[[Acme|ACME]]"}
    build(folder := tmp_path / "index", Sources(entries=[ZORBLAT], wikipedia=[write_dump(tmp_path / "d.xml", pages)]))
    put(folder, Entry("Acme", "1", facts=(Fact("product", "anvils"),)))
    assert links(folder, "ACME") == {"1": 1}
    assert entity(folder, "1").entry.text == "Acme makes anvils."


def test_a_namesake_takes_nothing_from_an_entry(folder):
    put(folder, Entry("Boston", "dog"))
    assert links(folder, "Boston").items() >= {BOSTON: 900, "dog": 0}.items()


@pytest.mark.parametrize(("name", "entity_id"), [("Boston", BOSTON), ("Zorblat Industries", "007")])
def test_a_removed_entity_is_never_returned_until_it_is_added_again(folder, name, entity_id):
    put(folder, ZORBLAT)
    entry = entity(folder, entity_id).entry
    update(folder, Changes(remove=[entity_id]))
    index = Index.open(folder)
    (rows,) = index.search([term(Field.NAMES, name.split()[0].lower())], 100)
    assert entity_id not in {index.label(row).id for row in rows} | links(folder, name).keys()
    assert index.find(Space.ID, entity_id) is None
    assert answer(folder, name, "default").link != entity_id
    put(folder, entry)
    assert answer(folder, name).link == entity_id


def test_removing_every_entity_leaves_an_index_that_answers_nil(tmp_path):
    build(folder := tmp_path / "index", Sources(entries=[ZORBLAT]))
    update(folder, Changes(remove=["007"]))
    assert answer(folder, "Zorblat").nil and answer(folder, "Zorblat", "default").nil


def test_an_entry_removed_and_added_in_one_commit_is_found_by_its_title(folder):
    put(folder, ZORBLAT)
    update(folder, Changes({"test": [replace(ZORBLAT, id="8")]}, ["007"], [("Zorby", "Zorblat Industries")]))
    assert links(folder, "Zorby") == {"8": 0}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (Changes({"a.csv": [ZORBLAT]}, remove=["7"]), "no entry has the id '7'"),
        (
            Changes({"a.csv": [ZORBLAT], "b.csv": [Entry("Quux", "007")]}),
            "b.csv: the id '007' occurs here and in a.csv",
        ),
        (Changes({"a.csv": [ZORBLAT, Entry(" ")]}), "a.csv, entry 2: the name is empty"),
        (Changes({"a.csv": [ZORBLAT]}, add_aliases=[("Z", "nobody")]), "id or title 'nobody'"),
        (Changes(add_aliases=[("Z" * 3000, BOSTON)]), "has 3,000 characters"),
        (Changes(remove_aliases=[("Beantown", BOSTON)]), "has no alias 'Beantown'"),
    ],
)
def test_one_bad_change_stops_them_all(folder, changes, message):
    before = read_manifest(folder)
    with pytest.raises(KblinkError, match=message):
        update(folder, changes)
    assert read_manifest(folder) == before and not leftovers(folder)


def test_a_missing_index_is_not_created(tmp_path):
    with pytest.raises(KblinkError, match="there is no index here"):
        put(tmp_path / "index", ZORBLAT)
    assert not (tmp_path / "index").exists()


def test_an_open_linker_keeps_its_generation_until_it_is_refreshed(folder):
    put(folder, ZORBLAT)
    linker = Linker.open(folder, system="cascade", workers=1)
    build(folder, Sources(entries=[replace(ZORBLAT, id="rebuilt")], drop_updates=True))
    assert linker.link("Zorblat Industries", [(0, 18)]).mentions[0].link == "007"
    assert linker.refresh()
    assert linker.link("Zorblat Industries", [(0, 18)]).mentions[0].link == "rebuilt"


def test_a_reader_that_opens_during_updates_sees_whole_commits(folder):
    def write():
        for number in range(6):
            put(folder, Entry(f"Left {number}", "left"), Entry(f"Right {number}", "right"))

    writer, seen = threading.Thread(target=write), set()
    writer.start()
    for is_last in iter(lambda: not writer.is_alive(), None):
        index = Index.open(folder)
        rows = [index.find(Space.ID, side) for side in ("left", "right")]
        seen.add(tuple(row and index.entity(row).entry.name[-1] for row in rows))
        if is_last:
            break
        writer.join(0.01)
    assert ("5", "5") in seen and all(left == right for left, right in seen)


@pytest.mark.parametrize("system", ["cascade", "default"])
def test_an_updated_index_answers_as_a_rebuilt_one(demo, demo_index, tmp_path, system):
    entries = list(read_tac_kb(demo / "kb.xml"))
    stale = [replace(entry, text="Out of date.") for entry in entries[:3]]
    extra = Entry("Boston (band)", "extra", title="Boston (band)")
    folder = tmp_path / "index"
    build(folder, Sources(entries=[*stale, *entries[3:-4], extra], crosswikis=[demo / "dictionary.txt"]))
    update(folder, Changes({"test": entries[:3] + entries[-4:]}, remove=["extra"]))
    job = load_job(demo / "queries.xml", demo / "docs.sgml")
    updated, rebuilt = (link_queries(Linker.open(path, system=system, workers=1), job) for path in (folder, demo_index))
    assert [mention.link for mention in updated] == [mention.link for mention in rebuilt]
