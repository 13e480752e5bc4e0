"""What is known of a language apart from the index: common words, and the names of places and languages."""

import gettext
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from indexer.text.folding import name_key
from linker.languages.detection import CHINESE, SPANISH

_GLOSSARIES = {CHINESE: "chinese.txt", SPANISH: "spanish.txt"}
_CLDR_LOCALES = {CHINESE: ("zh", "zh_Hant", "zh_Hant_HK"), SPANISH: ("es", "es_419")}
_ISO_LOCALES = {CHINESE: ("zh_CN", "zh_TW"), SPANISH: ("es",)}
_NAMES_HEADING = "names"
_QUALIFIER = re.compile(r"\s*[(（\[,].*| SAR China$| (?:Sheng|Shi|Zizhiqu)$")


class Word(NamedTuple):
    english: tuple[str, ...]
    optional: bool
    """An English name may leave it out, as `Hefei` does the 市 of 合肥市."""
    type: str
    """The type of the names that it heads, if it tells one."""


def _glossary_entries(language: str) -> Iterator[tuple[str, str, list[str]]]:
    heading = ""
    for line in (files(__package__) / _GLOSSARIES[language]).read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line[1:-1]
        elif not line.startswith("#"):
            for entry in line.split("|"):
                word, english = entry.split("=")
                yield heading, name_key(word), english.split("/")


@cache
def common_words(language: str) -> dict[str, Word]:
    """By key."""
    return {
        key: Word(tuple(word for word in english if word != "-"), "-" in english, heading)
        for heading, key, english in _glossary_entries(language)
        if heading != _NAMES_HEADING
    }


@cache
def standard_names(language: str) -> dict[str, tuple[str, ...]]:
    """The English names of countries, regions, large cities and languages, by key. The usual one is first."""
    names = {key: tuple(english) for heading, key, english in _glossary_entries(language) if heading == _NAMES_HEADING}
    for foreign, english in (*_cldr_names(language), *_iso_names(language)):
        key = name_key(_QUALIFIER.sub("", foreign))
        english = _QUALIFIER.sub("", english).replace("&", "and").replace("St. ", "Saint ")
        if len(key) > 1 and english not in names.get(key, ()):
            names[key] = (*names.get(key, ()), english)
    return names


def _cldr_names(language: str) -> Iterator[tuple[str, str]]:
    from babel import Locale

    english = Locale("en")
    for locale in map(Locale.parse, _CLDR_LOCALES[language]):
        for code, name in locale.territories.items():
            yield name, english.territories.get(code, name)
        for zone, names in locale.time_zones.items():
            if "city" in names:
                yield names["city"], zone.rpartition("/")[2].replace("_", " ")
        for code, name in locale.languages.items():
            if code in english.languages:
                # Chinese has two words for "language", and the lists choose freely between them.
                for form in dict.fromkeys([name, re.sub("[文語]$", "语", name)]):
                    if language == CHINESE:
                        yield form, f"{english.languages[code]} language"
                    yield form, english.languages[code]


def _iso_names(language: str) -> Iterator[tuple[str, str]]:
    import pycountry

    countries = [
        (written, getattr(country, "common_name", country.name))
        for country in pycountry.countries
        for written in (country.name, getattr(country, "official_name", country.name))
    ]
    regions = [(region.name, region.name) for region in pycountry.subdivisions]
    for locale in _ISO_LOCALES[language]:
        for standard, places in (("iso3166-1", countries), ("iso3166-2", regions)):
            translate = gettext.translation(standard, pycountry.LOCALES_DIR, [locale]).gettext
            yield from ((name, usual) for written, usual in places if (name := translate(written)) != written)
