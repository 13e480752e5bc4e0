"""Wikidata's items as entries."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson

from indexer.io.errors import KblinkError
from indexer.records import Entry, Fact
from indexer.sources.wikidata.dump import Record, label_languages, read_records
from indexer.sources.wikidata.join import Join, Referent
from indexer.sources.wikidata.vocabulary import (
    CLASS_NAMES,
    INSTANCE_OF,
    INTERNAL_CLASSES,
    PROPERTY_NAMES,
    SUBCLASS_OF,
    TYPE_CLASSES,
)
from indexer.text.titles import canonical_title

ENTITY_URL = "https://www.wikidata.org/wiki/"
_INTERNAL, _CHOSEN = "internal", "chosen"
_USUAL_WIKIPEDIAS = {"nb": "no", "yue": "zh-yue", "zh-yue": "zh-yue", "nan": "zh-min-nan", "gsw": "als"}


class Item(NamedTuple):
    entry: Entry
    sitelinks: dict[str, str]
    """The item's title, or nothing, in the Wikipedia of each chosen language."""


def read_wikidata(
    files: Sequence[Path],
    scratch: Path,
    languages: Sequence[str] = ("en",),
    types: Sequence[str] = (),
    wikipedia_only: bool = False,
    wikipedias: Mapping[str, str] | None = None,
) -> Iterator[Item]:
    """The items that have a name in `languages`, in the dump's order. All files are read before the first comes.

    `types` keeps instances of those QIDs, their subclasses, or PER, ORG and GPE.
    `wikipedia_only` keeps items with a page in the Wikipedia of one of the languages.
    `wikipedias` gives the code of a language's Wikipedia where that is not the usual one, as `simple` is for `en`.
    """
    languages = [language.strip().lower() for language in languages] or ["en"]
    chosen = _USUAL_WIKIPEDIAS | dict(wikipedias or {})
    sites = {language: chosen.get(language) or language.partition("-")[0] for language in languages}
    chosen_types, chosen_classes = _parse_types(types)
    families: dict[str, Collection[int]] = {**TYPE_CLASSES, _INTERNAL: INTERNAL_CLASSES, _CHOSEN: chosen_classes}
    property_names = dict(PROPERTY_NAMES)
    scratch.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="wikidata-", dir=scratch)))
        join, spool = Join(folder, stack), stack.enter_context((folder / "items").open("w+b"))
        records = (record for path in files for record in read_records(path, label_languages(languages)))
        for position, record in enumerate(_named_items(records, join, property_names)):
            if not wikipedia_only or not record.sitelinks.keys().isdisjoint(sites.values()):
                join.add_mentions(position, {item for _, _, item in record.statements})
                spool.write(orjson.dumps(tuple(record), option=orjson.OPT_APPEND_NEWLINE))
        spool.seek(0)
        for line, referents in zip(spool, stack.enter_context(closing(join.referents(families))), strict=True):
            record = Record(*orjson.loads(line))
            classes = [item for property_id, _, item in record.statements if property_id == INSTANCE_OF]
            found = {family for item in classes for family in referents[item].families.split()}
            kind = _entity_type(classes, found)
            if _INTERNAL not in found and (not types or _CHOSEN in found or kind in chosen_types):
                yield _item(record, kind, _facts(record, referents, property_names), sites)


def _parse_types(types: Sequence[str]) -> tuple[set[str], list[int]]:
    names = {name.strip().upper() for name in types}
    classes = sorted(names - TYPE_CLASSES.keys())
    for name in classes:
        if not re.fullmatch("Q[0-9]{1,15}", name):
            raise KblinkError(f"{name!r} is no Wikidata type. Give PER, ORG, GPE or a class's QID, such as Q5.")
    return names & TYPE_CLASSES.keys(), [int(name[1:]) for name in classes]


def _named_items(records: Iterator[Record], join: Join, property_names: dict[str, str]) -> Iterator[Record]:
    """Note what other items may need of each record, and pass on those that can be entries."""
    for record in records:
        if record.id.startswith("P"):
            if record.names:
                property_names[record.id] = record.names[0]
            continue
        number = int(record.id[1:])
        for property_id, _, parent in record.statements:
            if property_id == SUBCLASS_OF:
                join.add_subclass(number, parent)
        if record.names:
            join.add_label(number, record.names[0])
            yield record


def _entity_type(classes: list[int], families: Collection[str]) -> str:
    """A well-known class outranks a chain of subclasses, which can lead anywhere."""
    direct = (kind for kind, known in TYPE_CLASSES.items() if not known.keys().isdisjoint(classes))
    return next(direct, "") or next((kind for kind in TYPE_CLASSES if kind in families), "")


def _facts(record: Record, referents: dict[int, Referent], property_names: dict[str, str]) -> Iterator[Fact]:
    for property_id, words, item in record.statements:
        label = (referents[item].label or CLASS_NAMES.get(item, "")) if item else ""
        if property_id in property_names and (words or label):
            yield Fact(property_names[property_id], f"{words} {label}".strip())


def _item(record: Record, kind: str, facts: Iterator[Fact], sites: dict[str, str]) -> Item:
    # A sitelink begins with a small letter only on a wiki that tells `polish` from `Polish`.
    sitelinks = {code: canonical_title(record.sitelinks.get(site, ""), keeps_case=True) for code, site in sites.items()}
    entry = Entry(
        record.names[0],
        id=record.id,
        aliases=tuple(record.names[1:]),
        type=kind,
        text=record.description,
        facts=tuple(dict.fromkeys(facts)),
        title=next(iter(sitelinks.values())),
        qid=record.id,
        url=ENTITY_URL + record.id,
    )
    return Item(entry, sitelinks)
