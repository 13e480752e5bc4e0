import bz2
import pickle
import random
from xml.sax.saxutils import escape

import pytest

from indexer.io.errors import InputError
from indexer.records import Link, Page
from indexer.sources.mediawiki import dump_parts, read_pages

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="es"><siteinfo>
<base>https://wiki.example/wiki/Inicio</base><namespaces><namespace key="104">Anexo</namespace></namespaces></siteinfo>
"""
FOOTER = "</mediawiki>\n"


def page(title, text, extra=""):
    return f"  <page><title>{title}</title>{extra}<revision><text>{escape(text)}</text></revision></page>\n"


def read(path, **options):
    return [found for part in dump_parts(path, **options) for found in read_pages(part)]


def dump(tmp_path, *pages):
    path = tmp_path / "dump.xml"
    path.write_text(HEADER + "".join(pages) + FOOTER, encoding="utf-8")
    return path


def test_main_namespace(tmp_path):
    path = dump(
        tmp_path,
        page("Río Holm", "Un [[río]].", "<ns>0</ns>"),
        page("Otro:A", "x", "<ns>7</ns>"),
        page("Anexo:B", "x"),
        page("User talk:C", "x"),
        page("D", "", '<redirect title="Río Holm"/>'),
        page("E", "#REDIRECCIÓN [[río_Holm#Curso]]"),
        page("F", "#OHJAUS [[Río Holm]]", "<redirect/>"),
        page("G", "#REDIRECT [[Anexo:B]]"),
    )
    assert dump_parts(path)[0].language == "es"
    assert read(path) == [
        Page("Río Holm", "Un río.", (Link(3, 6, "Río"),), url="https://wiki.example/wiki/R%C3%ADo_Holm"),
        *(Page(title, redirect="Río Holm") for title in "DEF"),
    ]


def test_last_revision_counts(tmp_path):
    assert read(dump(tmp_path, page("A", "new", "<revision><text>old</text></revision>")))[0].text == "new"


def test_the_newest_revision_counts_wherever_it_stands(tmp_path):
    revisions = [f"<revision><timestamp>{year}</timestamp><text>{year}</text></revision>" for year in (2020, 2010)]
    assert read(dump(tmp_path, f"<page><title>A</title>{''.join(revisions)}</page>"))[0].text == "2020"


def wiki(tmp_path, language, header, *pages):
    path = tmp_path / "wiki.xml"
    path.write_text(f'<mediawiki xml:lang="{language}"><siteinfo>{header}</siteinfo>{"".join(pages)}{FOOTER}', "utf-8")
    return read(path)


def test_a_case_sensitive_wiki_keeps_its_small_letters(tmp_path):
    pages = page("polish", "See [[Polish]] and [[polish]]."), page("Polish", "#REDIRECT [[polish]]")
    article, redirect = wiki(tmp_path, "en", "<case>case-sensitive</case>", *pages)
    assert (article.title, [link.target for link in article.links]) == ("polish", ["Polish", "polish"])
    assert (redirect.title, redirect.redirect) == ("Polish", "polish")


@pytest.mark.parametrize(
    ("language", "wikitext", "anchor"),
    [
        ("pl", "[[Welsk]]ą.", "Welską"),
        ("uk", "[[Вельськ]]ові.", "Вельськові"),
        ("el", "[[Αθήνα]]ς.", "Αθήνας"),
        ("de", "[[Fu]]ßé", "Fuß"),
        ("ta", "[[சென்னை]]யில் அவர்", "சென்னையில்"),
        ("ka", "[[თბილისი]]ს.", "თბილისის"),
        ("ko", "[[서울]]에서", "서울"),
        ("zh-Hans", "[[北京]]abc", "北京"),
    ],
)
def test_link_trails(tmp_path, language, wikitext, anchor):
    (found,) = wiki(tmp_path, language, "", page("A", wikitext))
    assert [found.text[start:end] for start, end, _ in found.links] == [anchor]


@pytest.mark.parametrize(
    ("language", "template"),
    [
        ("ru", "Многозначность"),
        ("ja", "曖昧さ回避"),
        ("fr", "Patronymie"),
        ("fr", "Unités homonymes"),
        ("tr", "Sayılar (anlam ayrımı)"),
    ],
)
def test_disambiguation_templates(tmp_path, language, template):
    (found,) = wiki(tmp_path, language, "", page("A", "{{" + template + "}}\n* [[A (b)]]"))
    assert found.senses == ("A (b)",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (page("", "x"), "line 3: a page has no <title>"),
        (page("Deep", "{{a|" * 100_000 + "}}" * 100_000), "page 'Deep': nests templates"),
        (page("Long", "x" * 5_000_000), "page 'Long': is longer"),
        ("<page>", "not well-formed"),
    ],
    ids=["untitled", "deep", "long", "unclosed"],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(dump(tmp_path, content))


@pytest.fixture
def streams():
    noise = random.Random(0)
    pages = [page(f"P{n}", f"[[Q{n}]] {noise.randbytes(200).hex()}") for n in range(200)]
    return [HEADER, *("".join(pages[n : n + 10]) for n in range(0, 200, 10)), FOOTER]


def multistream(tmp_path, streams):
    path = tmp_path / "multistream.xml.bz2"
    path.write_bytes(b"".join(bz2.compress(stream.encode()) for stream in streams))
    return path


@pytest.mark.parametrize("part_bytes", [100, 3000, 20_000])
def test_parts_hold_every_page_once(tmp_path, streams, part_bytes):
    path = multistream(tmp_path, streams)
    parts = pickle.loads(pickle.dumps(dump_parts(path, part_bytes)))
    pages = [found for part in parts for found in read_pages(part)]
    assert len(parts) > 2 and len(pages) == 200 and pages == read(path)


def test_streams_that_cut_through_pages_are_not_split(tmp_path, streams):
    text = "".join(streams)
    path = multistream(tmp_path, [text[n : n + 5001] for n in range(0, len(text), 5001)])
    assert len(read(path, part_bytes=3000)) == 200


@pytest.mark.parametrize("damage", ["no footer", "cut", "stream header"])
def test_damaged_multistream(tmp_path, streams, damage):
    path = multistream(tmp_path, streams[:-1] if damage == "no footer" else streams)
    parts, data = dump_parts(path, 10_000) if damage == "stream header" else [], path.read_bytes()
    if parts:
        at = data.index(b"BZh9", parts[-2].byte_range[0] + 1)
        path.write_bytes(data[:at] + b"?" + data[at + 1 :])
    elif damage == "cut":
        path.write_bytes(data[:-500])
    with pytest.raises(InputError, match="cut short"):
        [list(read_pages(part)) for part in parts or dump_parts(path, 10_000)]


@pytest.mark.parametrize(
    ("name", "title", "opening"),
    [
        ("enwiki-2009.xml", "Autism", "Autism is a brain development disorder"),
        ("enwiki-2016.xml.bz2", "Anarchism", "Anarchism is a political philosophy"),
        ("enwiki-tables.xml.bz2", "Constructive vote of no confidence", "The constructive vote"),
        ("eswiki.xml.bz2", "Berlín", "Berlín (en alemán: Berlin) es la capital"),
        ("itwiki.xml.gz", "Armonium", "L'armonium o armonio"),
        ("zhwiki.xml.bz2", "柏林", "柏林（Berlin）是"),
    ],
)
def test_real_dumps(benchmark_data, name, title, opening):
    [part] = dump_parts(benchmark_data / "dumps" / name)
    article = next(found for found in read_pages(part) if found.title == title)
    assert article.text.startswith(opening) and len(article.links) > 20
    assert not any(markup in article.text for markup in ("[[", "]]", "{{", "}}", "<ref", "thumb|", "&nbsp;"))
