from random import Random

import numpy as np

from indexer.records import Entry, Fact
from indexer.roster.building import make_part
from indexer.roster.roster import Roster
from indexer.roster.spellings import names_of, values_of
from indexer.roster.terms import Terms
from indexer.store.schema import Naming
from indexer.text.standard import StandardWords


def roster_with(entries, before=None):
    before = before or Roster([])
    return Roster([*before.parts, make_part(dict(enumerate(entries, before.size)), before)])


def vectors(roster, names):
    terms = Terms(StandardWords.of(names)).of_names
    return roster.vectors(terms.weighted(roster.rarity("name", terms.terms)), len(names))


def clinic():
    """Every entry has one name with a plain word and one with its learned synonym."""
    random, pairs = Random(0), [("kidney", "renal"), ("liver", "hepatic"), ("heart", "cardiac"), ("lung", "pulmonary")]
    kinds = ["".join(random.choices("bdfgkmnprstaeiou", k=7)) for _ in range(40)]
    return [Entry(f"{plain} {kind}", aliases=(f"{learned} {kind}",)) for plain, learned in pairs for kind in kinds]


def test_a_kb_teaches_its_synonyms():
    renal, kidney, liver = vectors(roster_with(clinic()), ["renal", "kidney", "liver"])
    assert renal @ kidney > 0.5 > renal @ liver


def test_the_vectors_do_not_depend_on_the_order_of_the_rows():
    one, other = (roster_with(entries).parts[0] for entries in (clinic(), clinic()[::-1]))
    assert np.array_equal(one["own_vectors"], other["own_vectors"])


def test_an_entry_of_an_update_has_a_vector_at_once():
    roster = roster_with([Entry("kidney zorbitis")], before=roster_with(clinic()))
    _, entries = roster.nearest(vectors(roster, ["renal zorbitis"]), np.array([True]), 1, 0)
    assert entries.tolist() == [roster.size - 1]


def test_the_nearest_entries_do_not_depend_on_the_other_names_asked_about():
    roster = roster_with(clinic())
    asked = vectors(roster, [entry.aliases[0][:-1] for entry in clinic()])
    askers, entries = roster.nearest(asked, np.ones(len(asked), bool), 4, 0.3)
    for at, vector in enumerate(asked):
        assert roster.nearest(vector[None], np.array([True]), 4, 0.3)[1].tolist() == entries[askers == at].tolist()


def test_a_listed_share_is_named_by_its_firm_and_its_codes():
    names = names_of(Entry("Orbis Tools Inc. - Class A Common Stock", "ORB", facts=(Fact("other", "OT1|x"),)))
    assert (names["Orbis Tools Inc."], names["ORB"], names["OT1"]) == (Naming.SHORTENED, Naming.CODE, Naming.CODE)


def test_values_are_compared_as_what_they_are():
    assert values_of("+44 20 7946 0958") == values_of("(020) 7946-0958")
    assert values_of("$1,200.50") == values_of("1200.5")
    assert values_of("2 March 2001") == values_of("2001-03-02") != values_of("2001-02-03")
    assert values_of("007") != values_of("7")
