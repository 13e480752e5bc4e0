"""`tests/frozen/index-N` was built from `tests/frozen/index-sources` by the first kblink to write format N.
So was `table-N` from `table-sources`, with an update that also removed the entry 3.

Never build them again: a change that fails these tests needs a new format version.
"""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from indexer.build import migrations
from indexer.build.builder import build
from indexer.build.sources import Sources, read_kb
from indexer.build.updater import Changes, update
from indexer.io.errors import InputError
from indexer.lucene.query import Field, term
from indexer.opening import open_index
from indexer.records import Entry
from indexer.roster.roster import roster_of
from indexer.sources.tables import Columns
from indexer.store.arrays import append_array
from indexer.store.manifest import FORMAT_VERSION
from linker import Linker
from tests.indexing import answer, entity, leftovers, links


@pytest.fixture
def frozen(pytestconfig):
    return pytestconfig.rootpath / "tests/frozen"


@pytest.fixture
def folder(frozen, tmp_path):
    return shutil.copytree(frozen / "index-1", tmp_path / "index")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def set_mode(folder, mode):
    for path in (folder, *folder.rglob("*")):
        path.chmod(mode)


def test_format_1_is_converted_once_and_updated(folder):
    with ThreadPoolExecutor(3) as threads:
        index, *others = threads.map(open_index, [folder] * 3)
    assert {other.manifest.generation for other in others} == {index.manifest.generation} and not leftovers(folder)
    assert (index.manifest.format_version, len(index.manifest.segments)) == (FORMAT_VERSION, 2)
    assert (
        links(folder, "Röe") == {"007": 2, "Röe River": 1} and entity(folder, "007").entry.facts[0].value == "Eastwick"
    )
    assert [index.label(row).id for row in index.search([term(Field.CONTEXT, "rower")], 5)[0]] == ["007"]
    (example, *_) = index.link_examples("roe")
    assert index.page_text(example["page"])[example["start"] : example["end"]] == "Röe"
    update(folder, Changes({"test": [Entry("Westwick", "010")]}))
    assert [answer(folder, name).link for name in ("ADA ROE", "NBC", "Westwick")] == ["007", "009", "010"]


def test_an_update_converts_first(folder):
    update(folder, Changes({"test": [Entry("Westwick", "010")]}))
    assert [answer(folder, name).link for name in ("NBC", "Westwick")] == ["009", "010"]


def test_a_read_only_index_is_converted_once_into_the_cache(folder):
    before = files(folder)
    set_mode(folder, 0o555)
    index = open_index(folder)
    assert index.folder == folder and index.is_current()
    assert open_index(folder).manifest == index.manifest
    assert [answer(folder, name).link for name in ("ADA ROE", "NBC")] == ["007", "009"]
    assert files(folder) == before
    set_mode(folder, 0o755)
    update(folder, Changes(remove=["009"]))
    assert not index.is_current()


@pytest.mark.parametrize("mode", [0o755, 0o555], ids=["writable", "read-only"])
@pytest.mark.parametrize(
    ("name", "own_ids", "links_by_name"),
    [
        ("index-1", {"009"}, {"Norland Boat Club": "009", "Norland Boat Clubb": "009"}),
        (
            "table-1",
            {"1", "2", "4", "5"},
            {"HM Shipyards": "1", "Halvorsen Marrine": "1", "Tallowmere Analytics": "2", "Borealis Freight Ltd": "5"}
            | {"Zephyrine Textiles": ""},
        ),
    ],
)
def test_a_tables_entries_link_through_the_roster(frozen, tmp_path, mode, name, own_ids, links_by_name):
    folder = shutil.copytree(frozen / name, tmp_path / "index")
    before = files(folder)
    set_mode(folder, mode)
    index = open_index(folder)
    roster = roster_of(index)
    assert {index.label(row).id for row in set(roster.rows.tolist()) - set(roster.hidden_rows.tolist())} == own_ids
    with Linker.open(folder, workers=1) as linker:
        assert [row["link"] for row in linker.match(list(links_by_name))] == list(links_by_name.values())
        text, link = next(iter(links_by_name.items()))
        assert [(one.text, one.link) for one in linker.link(f"She works for {text} now.").mentions] == [(text, link)]
    assert (files(folder) == before) == (mode == 0o555)
    set_mode(folder, 0o755)


@pytest.mark.parametrize(
    ("name", "links_by_name"),
    [
        ("index-2", {"The Oar": "007", "Norland Boat Clubb": "009"}),
        ("table-2", {"Halvorsen Marrine": "1", "Tallowmere Analytics": "2", "Zephyrine Textiles": ""}),
    ],
)
def test_format_2_opens_as_it_is_and_is_updated(frozen, tmp_path, name, links_by_name):
    folder = shutil.copytree(frozen / name, tmp_path / "index")
    before = files(folder)
    with Linker.open(folder, workers=1) as linker:
        assert [row["link"] for row in linker.match(list(links_by_name))] == list(links_by_name.values())
        assert files(folder) == before
        update(folder, Changes({"test": [Entry("Westwick", "010")]}))
        linker.refresh()
        assert [row["link"] for row in linker.match([*links_by_name, "Westwick"])] == [*links_by_name.values(), "010"]


def test_a_tables_population_becomes_its_popularity(frozen, tmp_path):
    open_index(folder := shutil.copytree(frozen / "table-1", tmp_path / "index"))
    assert entity(folder, "4").entry.popularity == 12_500


def test_an_interrupted_conversion_leaves_the_old_index(folder, monkeypatch):
    def interrupted(old, segments):
        append_array(segments[0], "labels", [1, 2, 3])
        raise KeyboardInterrupt

    before = files(folder)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setitem(migrations.STEPS, 1, interrupted)
        open_index(folder)
    assert files(folder) == before
    assert answer(folder, "NBC").link == "009"


def test_an_index_of_other_weights_is_refused(folder):
    open_index(folder)
    manifest = folder / "kblink-index.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"made_with": {"topics": "other"}}))
    with pytest.raises(InputError, match=r"other 'topics' weights .* Build it again"):
        open_index(folder)


def test_a_converted_index_equals_a_new_one(frozen, folder, tmp_path):
    sources = frozen / "index-sources"
    build(tmp_path / "new", Sources(kb=[sources / "kb.csv"], wikipedia=[sources / "pages.xml"]))
    update(tmp_path / "new", Changes({"update": read_kb(sources / "update.csv", Columns(), "utf-8")}))
    now, then = open_index(tmp_path / "new"), open_index(folder)
    for ours, theirs in zip(now.manifest.segments, then.manifest.segments, strict=True):
        # Rows and labels hold guessed types, which a retrained model may change.
        for name in ("name_hashes.bin", "vectors.bin"):
            assert (now.folder / ours / name).read_bytes() == (then.folder / theirs / name).read_bytes()
    # Format 1 did not record which entries are a user's own.
    ours, theirs = (
        [replace(one, entry=replace(one.entry, is_own=False)) for one in map(index.entity, range(index.size))]
        for index in (now, then)
    )
    assert ours == theirs
