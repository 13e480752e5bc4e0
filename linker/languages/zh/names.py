"""What one Chinese name may be in English, whatever its document."""

from itertools import islice

from indexer.lucene.query import Field, all_of, each_word
from indexer.store.index import Index
from indexer.store.schema import Kind
from indexer.text.folding import folded_words, is_han, name_key
from indexer.text.titles import split_title
from linker.languages.translation.matching import Match, best_matches, named, plain_name, remembered, unmistakable_name
from linker.languages.transliteration import name_parts
from linker.languages.transliteration.romanisation import pinyin_key
from linker.languages.zh.readings import DIVISIONS, LONGEST_NAME, known_names, readings
from linker.languages.zh.vocabulary import CHINESE

_QUALIFIED_HITS = 8
_SPELLINGS_FOR_CONTEXT = 16


@remembered
def listed(index: Index, name: str) -> str:
    """How to write a name that the index itself holds, or that is not to be translated. Nothing for any other."""
    key = name_key(name)
    if not any(map(is_han, key)) or len(key) > LONGEST_NAME:
        return name
    rows = named(index, [key]).rows.tolist()
    if not rows and key not in CHINESE.standard_names:
        rows = _listed_with_qualifier(index, name)
    if len(rows) == 1:
        return unmistakable_name(index, rows[0]) or name
    # The ranker chooses better among several entities, since it sees the Chinese name's own link counts.
    return name if rows else ""


def _listed_with_qualifier(index: Index, name: str) -> list[int]:
    """Lists made from Wikipedia's titles have entries such as `劉濤 (演員)`."""
    (rows,) = index.search([all_of(each_word(Field.NAMES, folded_words(name)))], _QUALIFIED_HITS)

    def keys(row: int) -> set[str]:
        entity = index.entity(row)
        aliases = [*entity.entry.aliases, *(known.string for known in entity.names if known.kinds)]
        return {name_key(split_title(alias)[0]) for alias in aliases}

    return [row for row in rows if name_key(name) in keys(row)]


@remembered
def translations(index: Index, name: str) -> list[Match]:
    """For a name that the index lacks: the English names that it could be, best first."""
    return _standard(index, name_key(name)) or best_matches(index, readings(index, name_parts(name)))


def _standard(index: Index, key: str) -> list[Match]:
    """The standard lists give "Nagano" for 长野县, so a KB entry called "Nagano Prefecture" comes first."""
    names = CHINESE.standard_names.get(key, ())
    endings = CHINESE.common_words[key[-1]].english if key[-1] in DIVISIONS else ()
    longer = [f"{name} {ending.title()}" for name in names for ending in endings]
    options = [*longer, *names]
    found = named(index, [name_key(option) for option in options])
    is_entry = ((found.kinds & Kind.TITLE) > 0) & (index.in_kb(found.rows))
    found = found.where(is_entry) if is_entry.any() else found.where(found.owners >= len(longer))
    return [Match(0.0, options[found.owners[0]], int(found.rows[0]))] if len(found.rows) else []


@remembered
def for_context(index: Index, name: str) -> str:
    """Searching costs milliseconds, so a name that only gives context is just looked up."""
    key = name_key(name)
    if not any(map(is_han, key)):
        return name
    if english := known_names(index, [key]).get(key):
        return english[0]
    if len(parts := name_parts(name)) > 1:
        matches = best_matches(index, islice(readings(index, parts, _SPELLINGS_FOR_CONTEXT), 1), searches=False)
        return matches[0].name if matches else name
    rows = named(index, [pinyin_key(key[:-1] if len(key) > 2 and key[-1] in DIVISIONS else key)]).rows
    return plain_name(index, int(rows[0])) if len(rows) else name
