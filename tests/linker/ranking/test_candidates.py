"""The fielded query finds an entity under the names that running text gives it."""

import pytest

from indexer.build.builder import build
from indexer.build.sources import Sources
from indexer.store.index import Index
from linker import Document, Entry, Span, build_index
from linker.batch import Batch
from linker.candidates.fielded import MOST_CANDIDATES, fielded_candidates

ENTRIES = [
    Entry("Acme Anvils Corporation", type="ORG"),
    Entry("Ministry of Weather", type="ORG"),
    Entry("Northern Kite Federation", type="ORG"),
    Entry("Ada Maria Röe", type="PER"),
    Entry("Tomas Quintero", type="PER"),
    Entry("Cleisthenes", type="PER"),
    Entry("Florida", type="GPE"),
    *(Entry(f"Eastwick, County {number}", type="GPE") for number in range(80)),
    Entry("Eastwick, Oregon", type="GPE"),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("candidates")
    build_index(folder, ENTRIES)
    return Index.open(folder)


def titles(index, marked):
    start, end = marked.index("["), marked.index("]") - 1
    document = Document(marked.replace("[", "").replace("]", ""), spans=(Span(start, end),))
    return [index.label(row).title for row in fielded_candidates(Batch(index, [document])).rows.tolist()]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Shares of [Acme Anvils Inc] fell.", "Acme Anvils Corporation"),
        ("Ask the [Weather Ministry] first.", "Ministry of Weather"),
        ("The [NKF] met.", "Northern Kite Federation"),
        ("We asked [Ada Roe] about it.", "Ada Maria Röe"),
        ("We asked [Mr. Quintero] about it.", "Tomas Quintero"),
        ("We asked [T. Quintero] about it.", "Tomas Quintero"),
        ("We asked [Harbour Board Treasurer Tomas Quintero] about it.", "Tomas Quintero"),
        ("Mayor Tomas Quintero came in. Then the [Mayor] sat down.", "Tomas Quintero"),
        ("The laws of [Clisthenes] held.", "Cleisthenes"),
        ("It rained in Tampa, [Fla.] on Monday.", "Florida"),
        ("It rained in [Eastwick], Ore., on Monday.", "Eastwick, Oregon"),
        ("It rained in [Eastwick] in Oregon.", "Eastwick, Oregon"),
    ],
)
def test_the_entity_is_the_first_candidate(index, text, title):
    assert titles(index, text)[0] == title


def test_a_common_name_gets_a_limited_list(index):
    assert len(titles(index, "It rained in [Eastwick].")) == MOST_CANDIDATES


@pytest.mark.parametrize("name", ["*", '"', "OR", "names:ada", "AC/DC", "C++", "\\", "~2", "(", "😀"])
def test_query_syntax_is_only_text(index, name):
    assert set(titles(index, f"We saw [{name}] there.")) <= {"Ada Maria Röe"}


@pytest.mark.parametrize("region", ["OR", "Ore."])
def test_a_town_before_an_abbreviated_region_is_only_the_one_in_it(index, region):
    assert titles(index, f"It rained in [Eastwick], {region}") == ["Eastwick, Oregon"]
    assert titles(index, f"It rained on [Tomas Quintero], {region}") == ["Tomas Quintero"]


def test_a_word_in_a_shouted_sentence_is_no_region(index):
    assert len(titles(index, "IT WILL RAIN IN [EASTWICK], OR IT WILL SNOW THERE")) > 1


def test_an_abbreviation_is_spelt_out_where_links_know_the_full_name_far_better(tmp_path):
    links = tmp_path / "dictionary.txt"
    senses = {"Eastwick Utd": ("Eastwick_Utd", 2), "Eastwick United": ("Eastwick_F.C.", 90), "Saint Ada": ("Ada", 90)}
    links.write_text("".join(f"{name}\t1 {title} w:{count}/{count}\n" for name, (title, count) in senses.items()))
    build_index(tmp_path / "index", ["Eastwick F.C.", "St Ada", "Ada"], crosswikis=links)
    index = Index.open(tmp_path / "index")
    assert titles(index, "[Eastwick Utd] won.")[0] == "Eastwick F.C."
    assert titles(index, "[St Ada] won.")[0] == "St Ada"


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    links = {"Dunmere": 5, "Dunmere_Rovers": 400, "Dunmere_Abbey": 30}
    lines = (f"Dunmere\t0.3 {title} w:{count}/435\n" for title, count in links.items())
    (folder / "dictionary").write_text("".join(lines), "utf-8")
    names = ("Dunmere", "Dunmere Rovers", "Dunmere Abbey", "Dunmere, Oregon", "Ada Dunmere")
    entries = [Entry(name, name, title=name) for name in names]
    build(folder / "index", Sources(entries=entries, crosswikis=[folder / "dictionary"]))
    return Index.open(folder / "index")


def test_a_well_linked_name_means_what_its_links_show_with_no_query(linked, monkeypatch):
    asked, search = [], linked.search
    monkeypatch.setattr(linked, "search", lambda queries, limit: asked.extend(queries) or search(queries, limit))
    assert titles(linked, "We went to [Dunmere].") == ["Dunmere Rovers", "Dunmere Abbey", "Dunmere", "Dunmere, Oregon"]
    assert not any(asked)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("We went to [Dunmere] in Oregon.", "Dunmere, Oregon"),
        ("We met Ada Dunmere, and [Dunmere] spoke.", "Ada Dunmere"),
    ],
)
def test_the_document_can_still_overrule_the_links(linked, text, title):
    assert titles(linked, text)[0] == title
