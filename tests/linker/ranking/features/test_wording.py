import pytest

from indexer.store.index import Index
from linker import Document, Entry, Span, build_index
from linker.batch import Batch
from linker.ranking.features.wording import addresses, wording


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wording")
    build_index(folder, [Entry(name, type="GPE") for name in ("Eastwick", "Eastwick, Oregon", "Eastwick, Maine")])
    return Index.open(folder)


def batch_of(index, *marked):
    spans = [Span(text.index("["), text.index("]") - 1) for text in marked]
    texts = [text.replace("[", "").replace("]", "") for text in marked]
    return Batch(index, [Document(text, spans=(span,)) for text, span in zip(texts, spans, strict=True)])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[EASTWICK] (Newswire) - The mill closed.", True),
        ("[Eastwick], March 3 (Newswire) - The mill closed.", True),
        ("Mill closes\n\n  [EASTWICK], Ore. — The mill closed.", True),
        ("[EASTWICK] (AP) The mill closed.", True),
        ("[EASTWICK]--The mill closed.", True),
        ("[Eastwick] - a guide for walkers", False),
        ("[RÖE]: The mill closed.", False),
        ("The mill in [EASTWICK] (Newswire) - closed.", False),
        ("[NKF] (Northern Kite Federation) is a club.", False),
    ],
)
def test_a_dateline_is_told_from_headings_and_speakers(index, marked, expected):
    assert wording(batch_of(index, marked))["in a dateline"].tolist() == [expected]


def test_the_wording_around_a_name_stops_at_its_document(index):
    columns = wording(batch_of(index, "[Röe] and I saw the", "[Acme] grew, as did Acme Corp", "Ask Dr. [Röe]"))
    assert columns["after an article"].tolist() == [False, False, False]
    assert (columns["personal talk"] > 0).tolist() == [True, False, False]
    assert columns["head has company suffix"].tolist() == [False, True, False]
    assert columns["personal title"].tolist() == [False, False, True]


def test_an_address_names_the_town_in_its_region(index):
    texts = "In [Eastwick], Maine, it rained.", "In [Eastwick], OR it did not.", "[Eastwick] Maine", "[Eastwick], Ohio"
    found = addresses(batch_of(index, *texts))
    assert found.owners.tolist() == [0, 1]
    assert [label.title for label in index.labels(found.rows)] == ["Eastwick, Maine", "Eastwick, Oregon"]
