import pytest

from linker.names.definitions import definitions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They had acute liver failure (ALF) twice.", {"ALF": "acute liver failure"}),
        ("A PET (positron emission tomography) scan.", {"PET": "positron emission tomography"}),
        ("Use of beta blockers (BBs; n = 4) rose.", {"BBs": "beta blockers"}),
        ("They took combined oral contraceptives (COCs: n = 9).", {"COCs": "combined oral contraceptives"}),
        ("She moved to Leeds (UK) in May.", {}),
        ("It ended. Later (IEL) came.", {}),
    ],
)
def test_the_long_form_is_the_shortest_that_holds_the_letters(text, expected):
    assert {short: text[start:end] for short, start, end in definitions(text)} == expected


def test_a_final_capital_sigma_is_the_same_letter():
    text = "XΔΟΣ ΑΘΗΝΩΝ (XΣ)"
    assert [text[start:end] for _, start, end in definitions(text)] == ["XΔΟΣ ΑΘΗΝΩΝ"]
