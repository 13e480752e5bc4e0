"""Linking to a table with default settings. No name here is in the training data."""

import re
from dataclasses import replace
from random import Random

import pytest

from indexer.roster.roster import roster_of
from linker import Document, Entry, Fact, Linker, build_index, update_index
from linker.own import linking
from linker.own.proposals import with_proposals

TOWNS = [
    Entry("Marlow", "marlow-oh", type="GPE", facts=(Fact("state", "Ohio"),)),
    Entry("Marlow", "marlow-ky", type="GPE", facts=(Fact("state", "Kentucky"),)),
    Entry("Marlow", "marlow-ut", type="GPE", facts=(Fact("state", "Utah"),)),
    Entry("Iowa Falls", "falls-ia", type="GPE", text="Town in Iowa", facts=(Fact("state", "Iowa"),)),
    Entry("Iowa Falls", "falls-me", type="GPE", text="Town in Maine", facts=(Fact("state", "Maine"),)),
    Entry("Dunmere", "dunmere", type="GPE", facts=(Fact("state", "Utah"),)),
    Entry("Estvale", "estvale-big", type="GPE", facts=(Fact("state", "Iowa"),), popularity=2_000_000),
    Entry("Estvale", "estvale-small", type="GPE", facts=(Fact("state", "Maine"),), popularity=900),
]
FIRMS = [
    Entry("Korvane Systems, Inc. - Common Stock", "KRVN", type="ORG"),
    Entry("Pellam & Dace Ltd", "pellam", ("P&D",), type="ORG"),
    Entry("Wexcombe Manufacturing", "wexcombe", type="ORG"),
    Entry("Ladders", "ladders", type="ORG"),
    Entry("Annual Growth Metrics", "agm", type="ORG"),
    Entry("Brannock Holdings", "brannock", type="ORG"),
    Entry("Martin Ostrava", "ostrava", type="PER"),
]
ILLNESSES = [
    Entry(name, name.lower(), type="disease")
    for name in (
        "Hepatitis B",
        "Hepatitis E",
        "Anemia, Hemolytic",
        "Bladder cancer",
        "Stomach ulcer",
        "Pulmonary fibrosis",
        "Alcoholic fatty liver",
        "Tonsillitis",
        "Grade 2 astrocytoma tumour",
        "Chronic fatigue syndrome",
    )
] + [Entry("Cystic fibrosis", "cystic fibrosis", ("CFS",), type="disease")]
MARK = re.compile(r"\[(.*?)\|(.*?)\]", re.DOTALL)


def opened(folder, entries):
    build_index(folder, entries)
    return Linker.open(folder)


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("names"), TOWNS + FIRMS) as linker:
        yield linker


@pytest.fixture(scope="module")
def illnesses(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("illnesses"), ILLNESSES) as linker:
        yield linker


def assert_links(linker, marked):
    """`[text|id]` must be linked, and nothing else."""
    found = [(one.text, one.link) for one in linker.link(MARK.sub(r"\1", marked)).mentions if not one.nil]
    assert found == MARK.findall(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "The bus runs from [Marlow|marlow-oh], Ohio to [Marlow|marlow-ky], Kentucky twice a day.",
        "She left [Iowa Falls|falls-ia], Iowa, for a job in [Iowa Falls|falls-me], Maine.",
        "He retired to [Marlow|marlow-ky], Ky., last spring.",
        "She flew to [Estvale|estvale-big] for the weekend.",
        "She grew up in [Estvale|estvale-small], Maine.",
        "Shares fell, and $[KRVN|KRVN] was the most traded stock.",
        "Shares of [Korvane|KRVN] fell, and $[KRVN|KRVN] was the most traded stock.",
        "The deal with [Pellam and Dace|pellam] makes [P&D|pellam] the largest supplier.",
        "We bought the parts from [Wex Combe Manu Facturing|wexcombe] in June.",
        "We bought the parts from [Wexcombe Mfg|wexcombe] in June.",
        "We bought the parts from [Wex-\ncombe Manufacturing|wexcombe] in June.",
        "The parts come from [Wexcombe Manufacturing|wexcombe]² and nobody else.",
        "The talk was given by [Martin Ostrvaa|ostrava] on Monday.",
        "The talk was given by Martina Ostrava on Monday.",
        "They carried two ladders to the AGM, said Mrs. Brannock.",
    ],
)
def test_names_in_raw_text(names, marked):
    assert_links(names, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Patients with [haemolytic anaemia|anemia, hemolytic] or [stomach ulcers|stomach ulcer] were left out.",
        "He was treated for [cancer of the bladder|bladder cancer] in 2011.",
        "We screened for [hepatitis B|hepatitis b] and [E|hepatitis e] in all donors.",
        "The scan showed a [grade 2 astrocytoma|grade 2 astrocytoma tumour] last year.",
        "The child was kept at home with [tonsilitis|tonsillitis] for a week.",
        "[Chronic fatigue syndrome|chronic fatigue syndrome] ([CFS|chronic fatigue syndrome]) is common.",
        "[Chronic fatigue syndrome|chronic fatigue syndrome] ([CFS|chronic fatigue syndrome]) is not in the NCFS list.",
        "The cell free system (CFS) worked, and the CFS was cheap.",
    ],
)
def test_terms_in_raw_text(illnesses, marked):
    assert_links(illnesses, marked)


def test_a_phrase_is_proposed_when_it_ends_as_the_kbs_names_do(illnesses):
    text = "Her chronic stomach ulcer had healed, and the ulcer clinic let her go."
    ((document, _),) = with_proposals(roster_of(illnesses.open_pipeline().index), [Document(text, language="en")])
    proposed = {text[start:end] for start, end, _ in document.spans}
    assert "chronic stomach ulcer" in proposed and not {"chronic stomach", "ulcer clinic"} & proposed


def test_only_a_given_span_gets_a_far_entry_as_its_nearest(names):
    text = "We bought the parts from Quillon Metals in June."
    (found,), (given,) = names.link(text).mentions, names.link(text, [(25, 39)]).mentions
    assert (found.text, found.nil, found.nearest) == (given.text, True, "") and given.nil and given.nearest


def test_a_word_with_another_beginning_is_no_typo(tmp_path):
    with opened(tmp_path, ["Eastbury", "Northfleet", "Carolinda Mills"]) as linker:
        rows = linker.match(["Westbury", "Southfleet", "Eastbruy", "Karolinda Mills"])
    assert [row["title"] for row in rows] == ["", "", "Eastbury", "Carolinda Mills"]


def test_namesakes_that_nothing_tells_apart_are_unsure(names):
    (mention,) = names.link("We stopped in Marlow for lunch.", [(14, 20)]).mentions
    assert mention.nil and mention.unsure and mention.nearest_title == "Marlow"
    assert mention.to_dict()["nearest"] == mention.nearest


def test_the_other_names_of_a_story_choose_among_namesakes(names):
    text = "Dunmere beat Marlow on Friday."
    assert names.link(text, [(0, 7), (13, 19)], explain=True).mentions[1].explanation.candidates[0].id == "marlow-ut"


def test_a_long_text_gets_the_answers_of_its_parts(names):
    part = "We bought the parts from Wexcombe Manufacturing in June. " + "Nothing else happened that day. " * 60
    mentions = names.link(part * 70).mentions
    assert [(one.start % len(part), one.link) for one in mentions if not one.nil] == [(25, "wexcombe")] * 70


@pytest.mark.parametrize("text", ["", "...", "the", "姚明"])
def test_text_without_names_has_no_links(names, text):
    assert all(one.nil for one in names.link(text).mentions)
    assert all(one.nil for one in names.link(text + " ", [(0, len(text) + 1)]).mentions)


def test_rows_with_many_namesakes_are_weighed_a_few_at_a_time(names, monkeypatch):
    rows = [{"town": "Marlow", "state": state} for state in ("Ohio", "Utah", "Kentucky")]
    sizes, shortlist = [], linking.shortlist
    monkeypatch.setattr(linking, "_USUAL_CANDIDATES", 1)
    monkeypatch.setattr(linking, "_CANDIDATES_AT_ONCE", 4)
    monkeypatch.setattr(
        linking, "shortlist", lambda screen, scene: sizes.append(len(scene.batch)) or shortlist(screen, scene)
    )
    assert [row["link"] for row in names.match(rows, "town")] == ["marlow-oh", "marlow-ut", "marlow-ky"]
    assert sizes == [2, 1]


def made_up(count, random):
    def word():
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(random.randint(2, 4)))

    def name():
        return " ".join(word().title() for _ in range(random.randint(1, 3)))

    return [
        Entry(name(), f"id{random.getrandbits(40)}", tuple(name() for _ in range(random.randint(0, 2))), facts=facts)
        for facts in ((Fact("town", word().title()),) for _ in range(count))
    ]


def answers(linker, entries, ending="on Monday"):
    """For each unique name and alias, in a neutral sentence."""
    spellings = [(name, entry) for entry in entries for name in (entry.name, *entry.aliases)]
    unique = [(name, entry) for name, entry in spellings if [other for other, _ in spellings].count(name) == 1]
    texts = {name: f"We read about {name} {ending.format(entry.facts[0].value)}." for name, entry in unique}
    return {name: linker.link(text, [(14, 14 + len(name))]).mentions[0] for name, text in texts.items()}


@pytest.mark.parametrize("seed", range(2))
def test_clear_answers_stay_whatever_else_changes(tmp_path, seed):
    random = Random(seed)
    entries = made_up(25, random)
    bearers = {name: entry for entry in entries for name in (entry.name, *entry.aliases)}
    with opened(tmp_path / "first", entries) as linker:
        assert all(one.link == bearers[name].id for name, one in answers(linker, entries).items())
        assert all(one.link == bearers[name].id for name, one in answers(linker, entries, "of {}").items())
        others = made_up(len(entries), random)
        update_index(
            tmp_path / "first",
            [
                replace(one, aliases=(*one.aliases, f"{other.name} Two"))
                for one, other in zip(entries, others, strict=True)
            ],
        )
        linker.refresh()
        assert all(one.link == bearers[name].id for name, one in answers(linker, entries).items())
    changed = [replace(one, id=one.id[::-1]) for one in entries] + made_up(300, random)
    random.shuffle(changed)
    with opened(tmp_path / "second", changed) as linker:
        assert all(one.title == bearers[name].name for name, one in answers(linker, entries).items())


def test_a_word_in_brackets_may_stand_for_the_words_before_it(illnesses):
    text = "She had tonsillitis (QX7) twice, and the QX7 came back."
    assert illnesses.link(text, [(41, 44)], explain=True).mentions[0].explanation.candidates[0].id == "tonsillitis"
