import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.io.errors import InputError, KblinkError
from indexer.records import Entry
from indexer.sources.wikidata import Item, read_wikidata
from indexer.text.folding import tidy


def claim(kind, value, datatype="", rank="normal"):
    return {"mainsnak": {"datatype": datatype, "datavalue": {"type": kind, "value": value}}, "rank": rank}


def to(identifier, **options):
    return claim("wikibase-entityid", {"id": identifier}, **options)


def entity(identifier, labels, sitelinks=None, **claims):
    labels = {"en": labels} if isinstance(labels, str) else labels
    return {
        "id": identifier,
        "labels": {code: {"value": label} for code, label in labels.items()},
        "aliases": [],
        "sitelinks": {site: {"title": title} for site, title in (sitelinks or {}).items()},
        "claims": claims,
    }


IDA = entity(
    "Q901",
    {"mul": "Ida Våg", "zh-hant": "伊達", "fr": "Ide"},
    {"enwiki": "Ida Våg (sailor)", "zh_yuewiki": "伊達", "commonswiki": "Ida", "enwikiquote": "Ida"},
    P31=[to("Q5")],
    P19=[to("Q902"), to("Q903", rank="deprecated"), to("Q999"), {"mainsnak": {"snaktype": "novalue"}}],
    P569=[claim("time", {"time": "+1950-03-00T00:00:00Z", "precision": 10})],
    P9001=[
        claim("quantity", {"amount": "+1.8", "unit": "http://www.wikidata.org/entity/Q907"}, rank="preferred"),
        claim("quantity", {"amount": "+1.2", "unit": "1"}),
    ],
    P9002=[claim("string", "0042", "external-id"), claim("string", "a.jpg", "commonsMedia")],
) | {"descriptions": {"en": {"value": "sailor"}}, "aliases": {"en": [{"value": "Ida"}, {"value": "Ida Våg"}]}}
DUMP = [
    IDA,
    entity("Q902", "Holm", P31=[to("Q904")]),
    entity("Q903", "Holm (disambiguation)", {"enwiki": "Holm"}, P31=[to("Q4167410")]),
    entity("Q904", {"fr": "petit port"}, P279=[to("Q905")]),
    entity("Q905", "port town", P279=[to("Q515"), to("Q43229"), to("Q904")]),
    entity("Q907", "metre"),
    entity("P9001", "height"),
    entity("P9002", "register number"),
]


def read(folder, entities, **options):
    path = folder / "dump.json"
    path.write_text("[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n")
    return list(read_wikidata([path], folder / "scratch", **options))


def test_item(tmp_path):
    facts = (
        ("instance of", "human"),
        ("place of birth", "Holm"),
        ("date of birth", "1950-03"),
        ("height", "1.8 metre"),
    )
    title, url = "Ida Våg (sailor)", "https://www.wikidata.org/wiki/Q901"
    entry = Entry("Ida Våg", "Q901", ("伊達", "Ida"), "PER", "sailor", facts, title=title, qid="Q901", url=url)
    assert read(tmp_path, DUMP, languages=["en", "zh"])[0] == Item(entry, {"en": title, "zh": ""})
    assert not any((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, ["Q901", "Q902", "Q905", "Q907"]),
        ({"types": ["gpe"]}, ["Q902"]),
        ({"types": ["Q905", "PER"]}, ["Q901", "Q902"]),
        ({"types": ["ORG"]}, []),
        ({"wikipedia_only": True}, ["Q901"]),
        ({"languages": ["fr"]}, ["Q901", "Q904"]),
        ({"languages": ["de"], "wikipedia_only": True}, []),
    ],
)
def test_choosing_items(tmp_path, options, kept):
    assert [item.entry.id for item in read(tmp_path, DUMP, **options)] == kept


@pytest.mark.parametrize("badge", ["Q70893996", "Q70894304"])
def test_a_sitelink_to_a_redirect_gives_no_title(tmp_path, badge):
    bonnie = entity("Q1", "Bonnie") | {"sitelinks": {"enwiki": {"title": "Bonnie Parker", "badges": [badge]}}}
    featured = entity("Q2", "Duo") | {"sitelinks": {"enwiki": {"title": "Bonnie and Clyde", "badges": ["Q17437796"]}}}
    assert [item.entry.title for item in read(tmp_path, [bonnie, featured])] == ["", "Bonnie and Clyde"]


def test_sitelinks_that_differ_in_case_are_two_articles(tmp_path):
    items = [entity("Q1", "Polish", {"enwiki": "Polish"}), entity("Q2", "polish", {"enwiki": "polish"})]
    assert [item.entry.title for item in read(tmp_path, items)] == ["Polish", "polish"]


def test_a_preferred_statement_outranks_the_others_but_every_class_counts(tmp_path):
    town = entity(
        "Q1", "Holm", P17=[to("Q2"), to("Q3", rank="preferred")], P31=[to("Q515"), to("Q4", rank="preferred")]
    )
    entry = read(tmp_path, [town, entity("Q2", "Prussia"), entity("Q3", "Poland"), entity("Q4", "spa")])[0].entry
    assert ([value for _, value in entry.facts], entry.type) == (["Poland", "city", "spa"], "GPE")


@pytest.mark.parametrize(
    ("year", "precision", "expected"),
    [
        ("+1987", 11, "1987-06-05"),
        ("+1987", 9, "1987"),
        ("+1987", 8, "1980s"),
        ("+1801", 7, "19th century"),
        ("+1900", 7, "19th century"),
        ("+2001", 7, "21st century"),
        ("+1150", 7, "12th century"),
        ("-0300", 7, "3rd century BCE"),
        ("+2000", 6, "2nd millennium"),
    ],
)
def test_a_date_is_no_more_exact_than_its_precision(tmp_path, year, precision, expected):
    born = claim("time", {"time": f"{year}-06-05T00:00:00Z", "precision": precision})
    assert read(tmp_path, [entity("Q1", "Ida", P569=[born])])[0].entry.facts[0].value == expected


def test_unknown_type(tmp_path):
    with pytest.raises(KblinkError, match="'HUMAN' is no Wikidata type"):
        read(tmp_path, DUMP, types=["human"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'[\n{"id": "Q1"},\n', "closing ] is missing"),
        (b'[\n{"id": "Q1", "lab', "line 2: is cut short or not JSON"),
        (b'{"name": "Holm"}', "line 1: is not a Wikidata item"),
        (b'{"id": "Q1", "labels": {"en": {"value": 3}}}', "line 1: is not a Wikidata item"),
        (b"[" * 100_000, "line 1: is cut short or not JSON"),
        (b"[\n]", "holds no items"),
        (b'[{"id": "Q1"}, {"id": "Q2"}]', "one item on each line"),
        (b"x" * (17 << 20), "longer than the limit"),
    ],
    ids=["unclosed", "cut", "other JSON", "wrong kind", "deep", "empty", "one line", "endless line"],
)
def test_refusals(tmp_path, content, message):
    path = tmp_path / "dump.json.gz"
    path.write_bytes(gzip.compress(content, 1))
    with pytest.raises(InputError, match=message):
        list(read_wikidata([path], tmp_path / "scratch"))
    assert not any((tmp_path / "scratch").iterdir())


@settings(max_examples=10)
@given(st.lists(st.text(st.sampled_from("a\t\n\"'\\,#\x00é柏😀"), min_size=1).filter(tidy), min_size=1, max_size=12))
def test_any_label_survives_the_join(tmp_path_factory, labels):
    entities = [entity(f"Q{n}", label, P17=[to(f"Q{n}")]) for n, label in enumerate(labels, 1000)]
    items = read(tmp_path_factory.getbasetemp(), entities)
    assert [item.entry.facts[0].value for item in items] == list(map(tidy, labels))


def test_real_dump(benchmark_data, tmp_path):
    items = list(read_wikidata([benchmark_data / "dumps/wikidata.json.bz2"], tmp_path, ["es", "en"]))
    belgium = items[0].entry
    assert (len(items), belgium.name, belgium.title, belgium.type) == (100, "Bélgica", "Bélgica", "GPE")
    assert "Belgium" in belgium.aliases and ("shares border with", "Alemania") in belgium.facts
