import shutil
from itertools import pairwise

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from indexer.build.updater import Changes, update
from indexer.store.index import Index
from linker import Document, Entry, Linker, Span, build_index, update_index
from linker.core.settings import Settings
from linker.mentions.finder import with_mentions
from linker.mentions.finding.knowledge import breadth_of
from tools.train.finder.labels import gum_texts

BARE_NAMES = [
    *("Aspirin", "Heart failure", "Lipitor", "atorvastatin", "2,4-dinitrophenol", "in vitro fertilisation"),
    *("BRCA1", "p53", "IL-6", "CAT", "WAS", "Apple", "Will", "Therapist", "1984", "The Office", "Paris"),
    *("Widget Pro 3000", "Acme Corp", "C++", ".NET", "Yahoo!", "3M", "adidas", "AC/DC"),
]


def opened(folder, entries):
    build_index(folder, entries, workers=1)
    return Index.open(folder)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    described = [
        Entry("Cancer", type="Disease", text="Cancer is a group of diseases that involve abnormal cell growth."),
        Entry("Shell", type="ORG", text="Shell is an oil company."),
    ]
    return opened(tmp_path_factory.mktemp("own") / "index", [*BARE_NAMES, *described])


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return opened(tmp_path_factory.mktemp("empty") / "index", [])


@pytest.fixture(scope="module")
def encyclopaedia(tmp_path_factory, request):
    """An entry for every ordinary word and for many well-known names."""
    root = request.config.rootpath
    words = (root / "indexer/text/common_words.txt").read_text().title().split()
    english = Locale("en")
    places = [*english.territories.values(), *english.languages.values()]
    odd = ["Photosynthesis", "Help!", "adidas", "3M", "C++", "Macy's", Entry("chlorophyll", qid="Q43177")]
    return opened(tmp_path_factory.mktemp("encyclopaedia") / "index", [*dict.fromkeys([*words, *places, *odd])])


def spans_of(index, texts, language="en"):
    documents = [Document(text, language=language) for text in texts]
    return [document.spans for document in with_mentions(documents, index, Settings())]


def linked_spans_of(index, texts, language="en"):
    """The ranker of a user's own entries has a say in which of their names are mentions."""
    with Linker.open(index.folder, workers=1) as linker:
        linked = linker.link_many(Document(text, language=language) for text in texts)
        return [[Span(one.start, one.end) for one in document.mentions] for document in linked]


def check(index, marked, language="en", find=spans_of):
    """The names are those in square brackets."""
    text = marked.replace("[", "").replace("]", "")
    for start, end, _ in reversed(find(index, [text], language)[0]):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    assert text == marked


@pytest.mark.parametrize(
    "marked",
    [
        "[Mr. Smith] met [President Barack Obama] and [Dr. Jane Q. Doe] in [Boston] on Monday.",
        "[Zorblax Industries] hired [Quenby Vartanian]. [Vartanian] left [Zorblax] in May.",
        "Shares of [IBM] and [Bank of America Corp.] rose, while [Procter & Gamble Co] fell in the [U.S.] today.",
        "Prices rose. Water is wet. Yesterday [Microsoft] fell. [Smith] disagreed.",
        "The French president visited [Obama]'s house with [Jean-Paul Sartre] and [Martin Luther King Jr.] in March.",
        "just saw [obama] and [taylor swift] in [new york] lol",
        "[OBAMA] MEETS [MERKEL] IN [BERLIN] AS PRICES RISE",
        "[Google] Buys [Fitbit] As Regulators In [Europe] Weigh New Rules",
        "omg 🚀👨‍👩‍👧 @[NASA] launched from [Cape Canaveral] https://t.co/London mail Ann.Lee@Paris.org",
        "We thanked [Zoe\u0308 Dvor\u030cák] for the $3M.",
        "[Paris]",
        "She wrote [C#] for the [Bank of Zambia].",
        "Thanks for the help. Please call me.",
        "",
        " ... 🚀",
    ],
)
def test_finds_names_with_an_empty_kb(empty, marked):
    check(empty, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "El presidente de [Estados Unidos] visitó el [Banco de España] y la [Universidad de la República].",
        "Ayer, [Steve Jobs] dejó la compañía. Según [Reuters], las acciones cayeron. Finalmente llegó a [Los Ángeles].",
    ],
)
def test_finds_spanish_names(empty, marked):
    check(empty, marked, "es")


@pytest.mark.parametrize(
    "marked",
    [
        "She takes [aspirin] for [heart failure], plus [Lipitor] and [atorvastatin], but no [2,4-dinitrophenol].",
        "[BRCA1]-positive cells lack [p53] and [IL-6], and so cause [cancer].",
        "The [CAT] gene is not a cat, and the [WAS] gene was found in 1984.",
        "[Apple] sells the [Widget Pro 3000]. An apple has no shell, says [Shell].",
        "Will it rain? I will ask [Will].",
        "[Paris Hilton] went to [Paris]. [Acme] fell, and [Apple Inc.] too.",
        "we use [C++] and [.NET] at [Yahoo!] with [3M] tape for $3M, [adidas] shoes and [AC/DC] songs",
        "They caught the rapist at the office.",
        "She chose [in vitro fertilisation] after [The Office] ended.",
    ],
)
def test_finds_the_names_of_a_users_kb_and_no_look_alikes(own, marked):
    check(own, marked, find=linked_spans_of)


def test_an_encyclopaedia_gives_odd_spellings_but_no_ordinary_words(encyclopaedia, own):
    assert breadth_of(encyclopaedia).is_encyclopaedia
    assert not breadth_of(own).is_encyclopaedia
    check(encyclopaedia, "Help! The plants in [Peru] need water, music, chlorophyll and photosynthesis.")
    check(encyclopaedia, "I got [adidas] shoes, [3M] tape and a book on [C++] at [Macy's] in [Peru].")


def test_finds_entries_that_were_added_to_an_encyclopaedia(encyclopaedia, tmp_path):
    folder = shutil.copytree(encyclopaedia.folder, tmp_path / "index")
    update_index(folder, ["Flux capacitor"])
    check(Index.open(folder), "In [Peru] the [flux capacitor] needs water.", find=linked_spans_of)


def test_finds_tac_entries_that_were_added_to_an_encyclopaedia(encyclopaedia, tmp_path):
    folder = shutil.copytree(encyclopaedia.folder, tmp_path / "index")
    update(folder, Changes({"kb.xml": [Entry("Flux capacitor", "E0000001")]}))
    check(Index.open(folder), "In [Peru] the [flux capacitor] needs water.")


def test_a_long_text_keeps_its_offsets(own):
    text = ("🚀 We met Quenby Vartanian and took aspirin, " + "and so on " * 30 + "again. ") * 500
    (spans,) = linked_spans_of(own, [text])
    assert [text[start:end] for start, end, _ in spans] == ["Quenby Vartanian", "aspirin"] * 500


def test_leaves_given_spans_alone(own):
    documents = [Document("Paris", spans=()), Document("Paris"), Document("Paris", spans=(Span(0, 3, "PER"),))]
    with Linker.open(own.folder, workers=1) as linker:
        none, found, given = (linked.mentions for linked in linker.link_many(documents))
    assert [[(one.start, one.end) for one in mentions] for mentions in (none, found, given)] == [[], [(0, 5)], [(0, 3)]]
    assert given[0].type == "PER"


_WORDS = "Paris paris Mr. Smith of the THE Bank Inc U.S. C C++ Yahoo NET will Will 3M 7 de la Zorblax aspirin 北京 é"
_SIGNS = [*"\n\f\t.,!'\"@#$&-/(+🚀\u0301\ud800", " ", " ", " ", " ", ". ", "://", "www."]
_TEXTS = st.lists(
    st.lists(st.sampled_from(_WORDS.split() + _SIGNS) | st.just(" "), max_size=25).map("".join), max_size=5
)


@given(texts=_TEXTS, language=st.sampled_from(["en", "es"]))
def test_a_document_gets_the_same_sound_spans_in_any_batch(own, encyclopaedia, texts, language):
    for index in own, encyclopaedia:
        together = spans_of(index, texts, language)
        assert together == [spans_of(index, [text], language)[0] for text in texts]
        for text, spans in zip(texts, together, strict=True):
            assert all(
                0 <= start < end <= len(text) and text[start:end] == text[start:end].strip() for start, end, _ in spans
            )
            assert all(one.end <= following.start for one, following in pairwise(spans))


def test_finds_most_names_of_real_documents_alone_or_in_a_batch(benchmark_data, empty):
    held_out = gum_texts(benchmark_data / "sets" / "gum-train")[::5]
    found = spans_of(empty, [text.text for text in held_out])
    assert found == [spans_of(empty, [text.text])[0] for text in held_out]
    right = sum(len({*text.names} & {span[:2] for span in spans}) for text, spans in zip(held_out, found, strict=True))
    assert right / sum(len(text.names) for text in held_out) > 0.88
    assert right / sum(map(len, found)) > 0.58


def test_initials_that_spell_a_function_word_are_a_name_where_the_text_gives_them_an_article(tmp_path):
    links = tmp_path / "dictionary.txt"
    links.write_text("NOW\t1 Network_of_Weavers w:120000/120000\n")
    build_index(tmp_path / "index", ["Network of Weavers"], crosswikis=links, workers=1)
    index = Index.open(tmp_path / "index")
    check(index, "Members of the [NOW] met today, and [NOW] will strike.")
    check(index, "Come here NOW, it is the ONLY way.")
