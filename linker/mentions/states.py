"""The abbreviations of US states, which news puts after a town's name."""

import re

import numpy as np

from indexer.arrays import Ints
from indexer.text.bags import Bags
from indexer.text.tokens import Tokens

_STATES = """
Alabama AL Ala.|Alaska AK|Arizona AZ Ariz.|Arkansas AR Ark.|California CA Calif. Cal.|Colorado CO Colo.
Connecticut CT Conn.|Delaware DE Del.|District_of_Columbia DC D.C.|Florida FL Fla.|Georgia GA Ga.|Hawaii HI|Idaho ID
Illinois IL Ill.|Indiana IN Ind.|Iowa IA|Kansas KS Kan. Kans.|Kentucky KY Ky.|Louisiana LA La.|Maine ME Me.
Maryland MD Md.|Massachusetts MA Mass.|Michigan MI Mich.|Minnesota MN Minn.|Mississippi MS Miss.|Missouri MO Mo.
Montana MT Mont.|Nebraska NE Neb. Nebr.|Nevada NV Nev.|New_Hampshire NH N.H.|New_Jersey NJ N.J.|New_Mexico NM N.M.
New_York NY N.Y.|North_Carolina NC N.C.|North_Dakota ND N.D.|Ohio OH|Oklahoma OK Okla.|Oregon OR Ore.
Pennsylvania PA Pa. Penn.|Rhode_Island RI R.I.|South_Carolina SC S.C.|South_Dakota SD S.D.|Tennessee TN Tenn.
Texas TX Tex.|Utah UT|Vermont VT Vt.|Virginia VA Va.|Washington WA Wash.|West_Virginia WV W.Va.|Wisconsin WI Wis. Wisc.
Wyoming WY Wyo.
"""
FULL_NAMES = {
    short.removesuffix("."): name.replace("_", " ")
    for name, *shorts in map(str.split, re.split(r"[|\n]", _STATES.strip()))
    for short in shorts
}
# Only after a comma, since most of them are also words.
_ABBREVIATION = re.compile(rf",\s?({'|'.join(map(re.escape, FULL_NAMES))})(?![\w'’-])")


def abbreviated_states(tokens: Tokens) -> tuple[Ints, list[str]]:
    """The first word of each abbreviation, and its full name."""
    found = list(_ABBREVIATION.finditer(tokens.text))
    places = np.searchsorted(tokens.starts, [match.start(1) for match in found])
    return places, [FULL_NAMES[match[1]] for match in found]


def expanded_terms(tokens: Tokens) -> Bags:
    """A bag for each word: its term, and for a state's abbreviation also the terms of the full name (Basis §3.2.4)."""
    places, names = abbreviated_states(tokens)
    states = Tokens(names)
    before = places[states.owners]
    words = np.insert(np.arange(len(tokens)), before, before)
    return Bags(words, np.insert(tokens.terms, before, states.terms), np.ones(len(words), np.float32))
