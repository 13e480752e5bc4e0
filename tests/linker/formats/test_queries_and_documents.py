import gzip
import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.io.errors import InputError
from linker.formats import tac_documents
from linker.formats.tac_documents import read_tac_documents
from linker.formats.tac_job import join_queries, load_job
from linker.formats.tac_markup import SourceDocument
from linker.formats.tac_queries import Query, read_queries

NEWS = """<DOC id="NEWS_1" type="story" >
<HEADLINE>RÖE WINS</HEADLINE>
<TEXT><P>😀 AT&amp;T backs Röesmith and Ada
Röe.</P><P>Röe rows.</P></TEXT></DOC>"""
USENET = """<DOC><DOCID> eng-NG-31 </DOCID><DOCTYPE SOURCE="usenet"> USENET TEXT </DOCTYPE>
<BODY><TEXT><POST><POSTER> Al & Bo </POSTER><QUOTE PREVIOUSPOST="Cy said "no"
to Eastwick"> 1 < 2</POST></TEXT></BODY></DOC>"""
FORUM = """<doc id="bolt-1"><post author="al" id="p1"><quote orig_author="bo">Go <a href="x">Norland</a>!</quote>
</post></doc>"""


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.gz"
    path.write_bytes(gzip.compress("\n".join((USENET, NEWS, FORUM)).encode()))
    return path


def query_file(tmp_path, body, opening=""):
    path = tmp_path / "queries.xml"
    path.write_text(f"{opening}<kbpentlink>\n{body}</kbpentlink>", encoding="utf-8")
    return path


def marked(job):
    """Each query's document, with its span in brackets."""
    placed = [(job.documents[document].text, job.documents[document].spans[span]) for document, span in job.places]
    return [f"{text[:start]}[{text[start:end]}]{text[end:]}" for text, (start, end, _) in placed]


def test_the_query_layouts_of_every_year(tmp_path):
    body = """<query id="a"><name>Röe</name><docid>D.LDC2009T13</docid><entity>E1</entity></query>
    <query id="b"><name> AT&amp;T </name><docid> D </docid><beg>120</beg><end>123</end></query>"""
    queries = read_queries(query_file(tmp_path, body, "\ufeff<?xml version='1.0' encoding='utf8'?>"))
    assert queries == [Query("a", "Röe", "D.LDC2009T13"), Query("b", "AT&T", "D", 120, 124)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<query id="a"><name>X</name></query>\n' * 2, "line 3: the query id 'a' is used twice"),
        ("<query><name>X</name></query>", "has no id"),
        ('<query id="a"><name> </name></query>', "'a' has no <name>"),
        ('<query id="a"><name>X</name><beg>ten</beg></query>', "<beg> is 'ten'"),
        ('<query id="a"><name>X', "not well-formed"),
        ("", "holds no <query>"),
    ],
)
def test_a_bad_query_file_is_explained(tmp_path, body, message):
    with pytest.raises(InputError, match=message):
        read_queries(query_file(tmp_path, body))


def test_entities_are_neither_fetched_nor_expanded_without_bound(tmp_path):
    (tmp_path / "other.txt").write_text("Eastwick")
    bomb = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{(tmp_path / "other.txt").as_uri()}">', bomb):
        with pytest.raises(InputError):
            read_queries(query_file(tmp_path, '<query id="a"><name>X&e9;</name></query>', f"<!DOCTYPE k [{entities}]>"))


def test_the_three_kinds_of_document_lose_their_markup(corpus):
    assert {document.id: document.text for document in read_tac_documents(corpus)} == {
        "eng-NG-31": 'Al & Bo\n\nCy said "no"\nto Eastwick\n\n1 < 2',
        "NEWS_1": "RÖE WINS\n\n😀 AT&T backs Röesmith and Ada\nRöe.\n\nRöe rows.",
        "bolt-1": "al\n\nbo\n\nGo Norland!",
    }


LAST = NEWS.rindex("Röe")


@pytest.mark.parametrize(
    ("query", "expected", "repaired"),
    [
        (("Röe", "NEWS_1", LAST, LAST + 3), "[Röe] rows", 0),
        (("Röe", "NEWS_1.LDC2009T13", LAST + 1, LAST + 4), "[Röe] rows", 1),
        (("Röe", "NEWS_1", 10**9, 10**9), "[Röe] rows", 1),
        (("Röe", "NEWS_1"), "Ada\n[Röe].", 1),
        (("Ada Röe", "NEWS_1"), "[Ada\nRöe]", 1),
        (("Wins", "NEWS_1"), "[WINS]", 1),
        (("Zed", "NEWS_1"), "rows.\n\n[Zed]", 1),
        (("AT&T", "NEWS_1", NEWS.index("AT&"), NEWS.index(" backs")), "[AT&T]", 0),
        (("bo", "bolt-1", FORUM.index('bo"'), FORUM.index('bo"') + 2), "\n[bo]\n", 0),
        (("Eastwick", "eng-NG-31", USENET.index("East"), USENET.index("East") + 8), "to [Eastwick]", 0),
    ],
)
def test_a_query_is_placed_in_its_document(corpus, query, expected, repaired):
    job = join_queries([Query("q", *query)], corpus)
    assert expected in marked(job)[0] and job.repaired == repaired and not job.missing


def test_repeated_and_missing_queries_keep_their_order(corpus):
    asked = [("Norland", "bolt-1"), ("Zed", "lost"), ("Al", "eng-NG-31"), ("Norland", "bolt-1"), ("Yan", "lost")]
    job = join_queries([Query(str(number), *query) for number, query in enumerate(asked)], corpus)
    assert [text[text.index("[") + 1 : text.index("]")] for text in marked(job)] == [name for name, _ in asked]
    assert [query.id for query in job.missing] == ["1", "4"]


def test_a_copy_from_windows_gives_the_same_job(demo, tmp_path):
    (tmp_path / "docs.sgml").write_bytes(b"\xef\xbb\xbf" + (demo / "docs.sgml").read_bytes().replace(b"\n", b"\r\n"))
    assert load_job(demo / "queries.xml", tmp_path / "docs.sgml") == load_job(demo / "queries.xml", demo / "docs.sgml")


def test_a_large_tree_is_not_read_through(tmp_path, monkeypatch):
    for number in range(300):
        (tmp_path / f"D{number}.LDC2009T13.sgm").write_text(f"<DOC><DOCID>D{number}</DOCID>text {number}</DOC>")
    (tmp_path / "more.gz").write_bytes(gzip.compress(NEWS.encode()))
    opened, open_records = [], tac_documents.open_records
    monkeypatch.setattr(tac_documents, "open_records", lambda *file: opened.append(file) or open_records(*file))
    found = read_tac_documents(tmp_path, ["D299", "NEWS_1", "lost"])
    assert {document.id for document in found} == {"D299", "NEWS_1"} and len(opened) < 25


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NEWS.encode()[:-9], "cut short"),
        (gzip.compress(NEWS.encode())[:-20], "cut short or damaged"),
        (NEWS.replace("😀", "").encode("cp1252"), "--encoding"),
        (NEWS.encode("utf-16-le"), "--encoding utf-16"),
    ],
)
def test_a_bad_corpus_is_explained(tmp_path, content, message):
    (tmp_path / "docs").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_tac_documents(tmp_path / "docs", ["NEWS_1"]))


FILLER = st.lists(st.sampled_from(["<P>", "</P>", "<b>", "&amp;", "& ", "&#233;", "\r\n", " ", "😀", "Röe ", "北"]))


@given(FILLER, st.sampled_from(["Röe", "AT&T", "北京", "A 😀 B", "<3"]), FILLER)
def test_offsets_lead_into_the_clean_text_and_back(before, name, after):
    opening, written = "<DOC>" + "".join(before), html.escape(name)
    document = SourceDocument("", f"{opening}{written}{''.join(after)}</DOC>")
    span = len(opening), len(opening) + len(written)
    start, end = document.to_text(*span)
    assert document.text[start:end] == name and document.to_source(start, end) == span


@given(st.lists(st.sampled_from([*"<>\"'=&;/ \r\na#", "<P", "<QUOTE PREVIOUSPOST=", " author=", "<DOCID>", "&lt;"])))
def test_any_markup_gives_offsets_in_order_and_in_range(parts):
    document = SourceDocument("", "".join(parts))
    spans = [document.to_source(at, at + 1) for at in range(len(document.text))]
    assert spans == sorted(spans) and all(0 <= start <= end <= len(document.source) for start, end in spans)


@given(st.integers(1, 40))
def test_documents_are_split_alike_wherever_a_read_ends(tmp_path_factory, size):
    path = tmp_path_factory.getbasetemp() / "three.sgml"
    path.write_text("\n".join((USENET, NEWS, FORUM)), encoding="utf-8", newline="")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tac_documents, "_CHUNK_CHARACTERS", size)
        assert [document.source for document in read_tac_documents(path)] == [USENET, NEWS, FORUM]
