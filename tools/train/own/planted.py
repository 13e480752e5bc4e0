"""Made-up KBs whose names are planted in real sentences, to show plainly what decides a link.

Wikipedia's text seldom has two namesakes that only a fact tells apart, or a near miss, or a ticker.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase

from indexer.records import Entry, Fact
from indexer.text.standard import listed_spellings
from linker.names.regions import ABBREVIATIONS
from linker.training.passages import Passage
from tools.data.own_sets import Gold, Line
from tools.train.own.rewording import COMPANY_ENDINGS, near_miss, reworded

ABBREVIATED_WORDS = {
    long: short for short, long in listed_spellings().items() if long.isalpha() and len(long) > len(short) + 2
}
_COPIES = (2, 2, 2, 3, 3, 5, 8, 40)
_WITH_A_FACT = ("{}, {fact}", "{}, {fact},", "{} of {fact}", "{} in {fact}", "{fact}'s {}", "{} ({fact})")
_LISTINGS = (" - Common Stock", " Class A Ordinary Shares", " (The)")
_LISTING = re.compile("|".join(map(re.escape, _LISTINGS)))
_WITH_A_CODE = ("${}", "(NYSE: {})", "(LSE: {})", "(Nasdaq:{})")
_AS_A_PERSON = ("Mr {}", "Mrs. {}", "Dr. {}", "{first} {}", "{first} {}")


@dataclass(frozen=True)
class Stock:
    """What there is to plant, and where."""

    names: dict[str, list[str]]
    """By type."""
    carriers: dict[str, list[tuple[Passage, int]]]
    """By type: an excerpt, and which of its names has that type."""
    ordinary_words: list[str]


def planted_kb(stock: Stock, kinds: Sequence[str], size: int, random: Random) -> list[Entry]:
    trades = [
        word for word, _ in Counter(name.split()[-1] for name in stock.names["ORG"] if " " in name).most_common(80)
    ]
    trades += [word.title() for word in ABBREVIATED_WORDS]
    values = {
        "region": random.sample(sorted({region for _, region in ABBREVIATIONS}), min(8 + size // 8, 60)),
        "town": random.sample(stock.names["GPE"], 10 + size // 2),
        "employer": random.sample(stock.names["ORG"], 6 + size // 4),
    }
    has_popularity, has_types, has_facts, has_codes = (random.random() < share for share in (0.35, 0.7, 0.8, 0.5))
    entries, is_listing = list[Entry](), random.random() < 0.3
    while len(entries) < size:
        kind = random.choice(kinds)
        name, aliases = random.choice(stock.names[kind]), list[str]()
        if kind != "MISC" and random.random() < 0.5:
            name = _unheard_of(name, random.choice(stock.names[kind]), kind, random)
        if random.random() < 0.1 and kind != "PER":
            word = random.choice(stock.ordinary_words)
            name, aliases = (name, [word.upper()]) if kind == "MISC" or len(word) < 4 else (word.title(), [])
        elif random.random() < 0.25:
            initials = [word[0].upper() for word in name.split()]
            short = random.choice(("&".join(initials[:2]), "".join(initials), ".".join(initials) + "."))
            aliases = [
                short
                if kind != "PER" and len(initials) > 1 and random.random() < 0.6
                else random.choice(stock.names[kind])
            ]
        if kind == "PER" and len(words := name.split()) == 2 and random.random() < 0.3:
            middle = f" {random.choice(ascii_uppercase)}." * (random.random() < 0.5)
            name, aliases = random.choice((f"{words[1]}, {words[0]}{middle}", f"{words[0]}{middle} {words[1]}")), []
        if kind == "ORG" and random.random() < 0.6:
            trade = [random.choice(trades)] * (" " not in name and random.random() < 0.8)
            name = " ".join([name, *trade, random.choice(("", *COMPANY_ENDINGS))]).strip()
            name += random.choice(_LISTINGS) * (is_listing and name.endswith(COMPANY_ENDINGS))
        if kind in ("ORG", "GPE") and has_facts and random.random() < 0.06:
            name, aliases = f"{random.choice(values['region'])} {random.choice(trades)}", []
        columns = {"PER": ("employer", "town"), "ORG": ("town", "region"), "GPE": ("region",)}.get(kind, ())
        for _ in range(
            min(random.choice(_COPIES), size // 3) if columns and has_facts and random.random() < 0.2 else 1
        ):
            facts = [Fact(column, random.choice(values[column])) for column in columns if has_facts]
            if kind == "ORG" and has_codes:
                code = random.choice((name.replace(" ", "")[:4], random.choice(stock.ordinary_words)[:4]))
                facts.append(Fact("code", code.upper()))
            popularity = has_popularity * 10 ** random.uniform(2, 7)
            entry = Entry(name, f"e{len(entries)}", tuple(aliases), kind, facts=tuple(facts), popularity=popularity)
            entries.append(replace(entry, is_own=True, fact_class=kind, type=kind * has_types))
    return entries


def _unheard_of(name: str, other: str, kind: str, random: Random) -> str:
    """Most of a user's entities are not famous, so no model knows their words."""
    words, ending = name.split(), other.split()[0].lower()
    at = -1 if kind == "PER" else 0
    words[at] = words[at][: random.randint(3, 4)].title() + ending[len(ending) // 2 :]
    return words[0] if kind == "ORG" and random.random() < 0.6 else " ".join(words)


def planted_lines(stock: Stock, entries: Sequence[Entry], count: int, random: Random) -> Iterator[Line]:
    """An entry's `fact_class` holds its type, whether or not its KB shows that."""
    namesakes: dict[str, list[Entry]] = {}
    for entry in entries:
        namesakes.setdefault(entry.name, []).append(entry)
    for _ in range(count):
        group = namesakes[random.choice(entries).name if random.random() < 0.3 else random.choice(list(namesakes))]
        has_fact = bool(group[0].facts) and random.random() < (0.8 if len(group) > 1 else 0.2)
        has_neighbours = group[0].fact_class == "GPE" and len(entries) >= 40 and random.random() < 0.5
        has_fact &= not has_neighbours
        weights = [(one.popularity + 1) ** (0.1 if has_fact or has_neighbours else 0.8) for one in group]
        (entry,) = random.choices(group, weights)
        kind, ids = entry.fact_class, frozenset([entry.id])
        name, frame, opening, share_shouted = _spelling(entry, random), "{}", "", 0.04
        if (chance := random.random()) < 0.1 and (
            other := near_miss(entry.name, kind, random, random.choice(entries).name)
        ):
            name, ids = other, frozenset()
        elif chance < 0.6 and (word := _ordinary_use(entry, stock)):
            name, kind, ids, share_shouted = word, "MISC", frozenset(), 0.25
        elif chance > 0.95 and kind in ("ORG", "GPE"):
            name = random.choice(_AS_A_PERSON).format(
                name.split()[0], first=random.choice(stock.names["PER"]).split()[0]
            )
            kind, ids = "PER", frozenset()
        elif entry.facts and entry.facts[-1].name == "code" and random.random() < 0.2:
            name, frame = entry.facts[-1].value, random.choice(_WITH_A_CODE)
        elif has_fact:
            frame, opening, is_meant = _evidence(entry, group, entries, random)
            ids = ids if is_meant else frozenset()
        line = _line(random.choice(stock.carriers[kind]), opening, frame, name, ids)
        if ids and has_neighbours and entry.facts:
            line = _with_neighbours(stock, line, entry, entries, random)
        elif ids and kind in ("MISC", "ORG") and frame == "{}" and random.random() < 0.2:
            line = _with_abbreviation(stock, line, kind, entries, random)
        is_shouted = random.random() < share_shouted and line.text.isascii()
        yield line._replace(text=line.text.upper()) if is_shouted else line


def _after(line: Line, other: Line) -> Line:
    shift = len(line.text) + 1
    spans = [Gold(start + shift, end + shift, ids) for start, end, ids in other.spans]
    return Line("", f"{line.text} {other.text}", line.spans + spans, {})


def _with_neighbours(stock: Stock, line: Line, entry: Entry, entries: Sequence[Entry], random: Random) -> Line:
    """A local story names other places of the same region."""
    near = [one for one in entries if one.facts == entry.facts and one.name != entry.name]
    for other in random.sample(near, min(len(near), random.randint(1, 3))):
        line = _after(line, _line(random.choice(stock.carriers["GPE"]), "", "{}", other.name, frozenset([other.id])))
    return line


def _with_abbreviation(stock: Stock, line: Line, kind: str, entries: Sequence[Entry], random: Random) -> Line:
    """The text defines an abbreviation for the name, or one that is an entry's alias for something else."""
    ((start, end, ids),) = line.spans
    long = line.text[start:end]
    short = "".join(word[0] for word in long.split()).upper() if " " in long else long[:3].upper()
    taken = [alias for one in entries for alias in one.aliases if alias.isupper() and alias.isalpha()]
    if taken and random.random() < 0.3:
        short, ids = random.choice(taken), frozenset()
        fitting = ([word for word in stock.ordinary_words if word[0] == letter] for letter in short.lower())
        long = " ".join(random.choice(words or stock.ordinary_words) for words in fitting)
    text, end = f"{line.text[:start]}{long} ({short}){line.text[end:]}", start + len(long)
    line = Line("", text, [Gold(start, end, ids), Gold(end + 2, end + 2 + len(short), ids)], {})
    return _after(line, _line(random.choice(stock.carriers[kind]), "", "{}", short, ids))


def _ordinary_use(entry: Entry, stock: Stock) -> str:
    """The everyday word that a firm's or a place's name, or any acronym, happens to be."""
    names = [*entry.aliases] + [entry.name.split()[0]] * (entry.fact_class != "MISC" and len(entry.name.split()) < 3)
    return next((name.lower() for name in names if name.lower() in stock.ordinary_words), "")


def _spelling(entry: Entry, random: Random) -> str:
    words, chance = _LISTING.sub("", entry.name).split(), random.random()
    if entry.aliases and chance < 0.4:
        alias = entry.aliases[0]
        if chance < 0.12 and (letters := alias.replace(".", "")).isalpha() and letters.isupper():
            return letters if "." in alias else ".".join(letters) + "."
        return alias
    if entry.fact_class == "ORG" and words[-1] in COMPANY_ENDINGS and chance < 0.85:
        words = words[: -1 - (len(words) == 3 and random.random() < 0.6)]
    if random.random() < 0.5:
        words = [ABBREVIATED_WORDS.get(word.lower(), word).title() if word.istitle() else word for word in words]
    name = entry.name.lower() if entry.fact_class == "MISC" else " ".join(words)
    if entry.fact_class == "PER":
        surname, comma, given = name.partition(", ")
        words = (f"{given} {surname}" if comma else name).split()
        name = " ".join(word for at, word in enumerate(words) if not (at and word.endswith(".") and chance < 0.7))
    return reworded(name, entry.fact_class, random) if random.random() < 0.25 else name


def _evidence(entry: Entry, group: list[Entry], entries: Sequence[Entry], random: Random) -> tuple[str, str, bool]:
    """What stands around the name and before its sentence, and whether that is true of the entry."""
    column, value = random.choice([fact for fact in entry.facts if fact.name != "code"] or entry.facts)
    if random.random() < 0.35:
        return "{}", f"{random.choice(('In', 'For', 'According to'))} {value}, little changed. ", True
    foreign = sorted({fact for one in entries for fact in one.facts} - {fact for one in group for fact in one.facts})
    foreign = [fact for fact in foreign if fact.name == column == "region" and entry.fact_class == "GPE"]
    if is_other := bool(foreign) and random.random() < 0.15:
        value = random.choice(foreign).value
    frame = random.choice(_WITH_A_FACT[:2] if is_other else _WITH_A_FACT)
    if frame.startswith("{}, ") and random.random() < 0.4:
        value = random.choice([short for short, region in ABBREVIATIONS if region == value] or [value])
    return frame.replace("{fact}", value.replace("{", "").replace("}", "")), "", not is_other


def _line(carrier: tuple[Passage, int], opening: str, frame: str, name: str, ids: frozenset[str]) -> Line:
    passage, slot = carrier
    start, end, _ = passage.names[slot]
    before, _, after = frame.partition("{}")
    before = opening + passage.text[:start] + before
    if ids and (not before.strip() or before.endswith(". ")):
        name = name[:1].upper() + name[1:]
    return Line("", before + name + after + passage.text[end:], [Gold(len(before), len(before) + len(name), ids)], {})
