"""The codes and abbreviations of regions, such as the `TX` of `Paris, TX`.

`regions.tsv` has those that prose puts after a town's name. ISO 3166 has the codes of all other regions.
"""

import re
from functools import cache
from importlib.resources import files

from indexer.text.folding import name_key
from indexer.text.tokens import Tokens

_ROWS = [line.split("\t") for line in (files(__package__) / "regions.tsv").read_text("utf-8").splitlines()]
ABBREVIATIONS = [(short, name) for name, shorts in _ROWS for short in shorts.split()]
"""Those of prose, each with its region."""
_ANY_ABBREVIATION = "|".join(re.escape(short.rstrip(".")) for short, _ in ABBREVIATIONS)
# Only after a comma and in their own case, since most of them are also words. The look at the capital saves time.
_IN_PROSE = re.compile(rf",\s?(?=[A-Z])({_ANY_ABBREVIATION})(?![\w'’-])")


def region_names(abbreviation: str) -> list[str]:
    """All that it may stand for, whatever its case and periods: regions of prose, countries, then their parts."""
    key = name_key(abbreviation)
    return list(dict.fromkeys([*_prose_names().get(key, ()), *_iso_names().get(key, ())]))


def abbreviated_regions(tokens: Tokens) -> dict[int, list[str]]:
    """The names of the regions whose abbreviation begins at a word of running text."""
    found = list(_IN_PROSE.finditer(tokens.text))
    words = tokens.starts.searchsorted([match.start(1) for match in found]).tolist()
    return {word: _prose_names()[name_key(match[1])] for word, match in zip(words, found, strict=True)}


@cache
def _prose_names() -> dict[str, list[str]]:
    return _by_key(ABBREVIATIONS)


@cache
def _iso_names() -> dict[str, list[str]]:
    import pycountry

    countries = [
        (code, getattr(country, "common_name", country.name))
        for country in pycountry.countries
        for code in (country.alpha_2, country.alpha_3)
    ]
    # ISO gives a second name in brackets, as in `Wales [Cymru GB-CYM]`.
    parts = [(part.code[3:], part.name.partition(" [")[0]) for part in pycountry.subdivisions if not part.parent_code]
    return _by_key([*countries, ("UK", "United Kingdom"), *(part for part in parts if part[0].isalpha())])


def _by_key(abbreviations: list[tuple[str, str]]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for key, name in dict.fromkeys((name_key(short), name) for short, name in abbreviations):
        names.setdefault(key, []).append(name)
    return names
