import io
from itertools import count

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.io.errors import InputError, KblinkError
from linker.core.records import Mention
from linker.formats.edl import EdlWriter, read_edl
from linker.formats.tac_runs import read_answers, write_run

EDL_ROW = "run\tM1\tRöe\tD:3-5\tE1\tPER\tNAM\t1.0"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Each is a new file, since a caught error may hold the last one open, and Windows can't replace it then."""
    folder, numbers = tmp_path_factory.mktemp("runs"), count()

    def save(text):
        path = folder / f"run{next(numbers)}"
        path.write_bytes(text.encode())
        return path

    return save


def mention(link, nil=False, text="Röe", confidence=0.5):
    return Mention(3, 3 + len(text), text, "PER", link, nil, "Ada Röe", confidence)


@pytest.mark.parametrize(
    "text",
    [
        "a\t007\nb\tNIL1",
        "a\t007\tPER\tNW\tNO\nb\tNIL1\tORG\tYES\tWB\n",
        "query_id\tlink\ttype\tconfidence\na\t007\tPER\t0.9\nb\tNIL1\tORG\t1.0\n",
        "a\tE9\t0.25\na\t007\t0.9\na\tE8\t.3\nb\tNIL1\t1\n",
        "\ufeffMy run;\r\n\r\nQuery ID;Link\r\n a ; 007 ;0,5\r\n;;\r\nb;nil1\r\n",
        '"a","007"\n"b","NIL1"\n',
        "a 007\rb   NIL1\r",
        '{"id": "a", "link": "007"}\n{"id": "b", "link": "NIL1", "nil": true}\n',
    ],
)
def test_every_layout_gives_the_same_answers(saved, text):
    answers = read_answers(saved(text))
    assert {query: answer.cluster for query, answer in answers.items()} == {"a": (False, "007"), "b": (True, "NIL1")}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_answers, "", "holds no answers"),
        (read_answers, "a\tE1\nb\n", "line 2: 'b' is not an answer"),
        (read_answers, "a\tE1\na\tE2\n", "line 2: the query 'a' has two answers"),
        (read_answers, "a\tPER\tE1\n", "type 'PER' stands before the link"),
        (read_answers, '{"id": "a", "link": "E1"}\n{"id": "b", "li', "line 2"),
        (read_answers, '{"id": "a", "link": "E1", "nil": "no"}', "'nil' is 'no'"),
        (read_edl, EDL_ROW.replace("3-5", "5-3"), "ends before it begins"),
        (read_edl, EDL_ROW.replace("1.0", "high"), "confidence is 'high'"),
        (read_edl, EDL_ROW.replace("Röe", "Ada\tRöe") + "\n" + EDL_ROW, "line 1: .* is not an EDL row"),
    ],
)
def test_a_bad_file_is_explained(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))


def test_a_csv_run_may_have_spaces_and_line_breaks_in_its_cells(tmp_path):
    (path := tmp_path / "run.csv").write_bytes(b'Query ID,link,name\nquery 1,E1,"Ada\nLind"\n')
    assert {query: answer.link for query, answer in read_answers(path).items()} == {"query 1": "E1"}


def test_a_sheet_of_notes_is_no_part_of_a_run(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    book.save(path := tmp_path / "run.xlsx")
    with pytest.raises(InputError, match="'Exported on Monday' is not an answer"):
        read_answers(path)
    book.create_sheet().append(["a", "E1"])
    book.save(path)
    assert read_answers(path)["a"].link == "E1"


def test_confidences_have_one_width_and_stay_above_zero(capsys):
    write_run(None, [("a", mention("E1", confidence=1)), ("b", mention("NIL0001", True, confidence=0))])
    assert capsys.readouterr().out == "a\tE1\t1.0000\nb\tNIL0001\t0.0001\n"


def test_an_id_that_begins_with_nil_is_refused_by_the_tab_layouts_and_kept_by_json(saved):
    stream, rows = io.StringIO(), [("a", mention("E1")), ("b", mention("NILE-7"))]
    with pytest.raises(KblinkError, match="'NILE-7' begins with NIL"):
        write_run(saved(""), rows)
    with pytest.raises(KblinkError, match="'NILE-7' begins with NIL"):
        EdlWriter(stream).write("D", dict(rows).values())
    assert not stream.getvalue()
    write_run(path := saved(""), rows, "jsonl")
    assert read_answers(path)["b"].kb_id == "NILE-7"


AWKWARD = st.text(' \t\n"=,;:-1aé😀', min_size=1, max_size=8)


@given(AWKWARD, AWKWARD)
def test_edl_reads_back_what_it_wrote(saved, document_id, text):
    stream = io.StringIO()
    EdlWriter(stream).write(f"D{document_id}", [mention("E1", text=text)])
    (read,) = read_edl(saved(stream.getvalue())).values()
    assert (read.start, read.end, read.answer.link, read.answer.confidence) == (3, 3 + len(text), "E1", 0.5)


@pytest.mark.parametrize(
    "text",
    [
        "confidence,type,link,query\n0.9,PER,E1,a",
        "query,,link,name,type,confidence\na,,E1,Ada,PER,0.9",
        "Query ID\tKB ID\tKind\tHow sure\na\tE1\tPER\t0.9",
    ],
)
def test_a_header_says_where_the_columns_are(saved, text):
    answer = read_answers(saved(text))["a"]
    assert (answer.link, answer.type, answer.confidence) == ("E1", "PER", 0.9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("query,link,confidence\na,E1,#DIV/0!", "line 2: the confidence is '#DIV/0!'"),
        ("query,confidence\na,0.9", "no column is headed 'link'"),
        ("a\tPER\nb\tORG", "where the links should be"),
        ('a\t"E1\nE2"\tPER', "line 1: the quote"),
        ('// exported today\n{"id": "a", "link": "E1"}', "line 2: .* is not an answer"),
    ],
)
def test_a_spoilt_column_is_never_scored(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_answers(saved(text))
