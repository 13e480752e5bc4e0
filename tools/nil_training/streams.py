"""Streams of labelled documents to cluster, made from wiki pages. Each stream is clustered apart from the others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from indexer.index import Index
from indexer.text.bags import group_starts
from indexer.text.folding import name_key
from linker.training.examples import Example, Truth
from linker.training.from_links import excerpts
from linker.training.pages import labelled_page
from linker.training.passages import Labelled, Passage
from tools.nil_training.corpus import Corpus

_FULL_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][\w.]*)* [A-Z][a-z]{2,}")
_MOST_MENTIONS = 25
_PASSAGE_REACHES = (1_000, 1_000, 1_000, 1_000, 400)
_ONE_SENTENCE_NAMES = 0.25
_SHARED_NAMES, _MOST_NAMESAKES = 0.16, 10
_VARIED, _SURNAME_ONLY = 0.08, 0.03
_NAMES_PER_PAGE = 14

Link = tuple[int, int, int, int]
"""Its target's row, its page, and its start and end."""


def people(corpus: Corpus) -> list[list[Link]]:
    """For each person, one link by full name on each page."""
    links: dict[int, dict[int, Link]] = defaultdict(dict)
    page_number, text = -1, ""
    for link in corpus.links[corpus.types() == 0].tolist():
        row, page, start, end = link
        if page != page_number:
            page_number, text = page, corpus.index.page_text(page)
        if _FULL_NAME.fullmatch(text, start, end):
            links[row].setdefault(page, link)
    return [list(pages.values()) for pages in links.values()]


def made_up_names(
    index: Index, persons: list[list[Link]], names: int, random: Random, shared: float = _SHARED_NAMES
) -> list[Example]:
    """Each name stands in for one real person, or a share of them for several of uneven fame."""
    odds = np.cumsum([min(len(links), 12) ** 2.3 for links in persons]).tolist()
    examples = []
    for _ in range(names):
        first, last = (_name_of(index, random.choice(persons)[0]).split()[end] for end in (0, -1))
        count = random.randint(2, _MOST_NAMESAKES) if random.random() < shared else 1
        is_terse = random.random() < _ONE_SENTENCE_NAMES
        for links in {links[0]: links for links in random.choices(persons, cum_weights=odds, k=count)}.values():
            truth = Truth(f"{first} {last} {links[0][0]}", True)
            for link in random.sample(links, min(len(links), _MOST_MENTIONS)):
                passage = _renamed(index, link, _varied(first, last, random), truth, random.choice(_PASSAGE_REACHES))
                examples.append((_sentence(passage) if is_terse else passage).example(""))
    random.shuffle(examples)
    return examples


def _name_of(index: Index, link: Link) -> str:
    return index.page_text(link[1])[link[2] : link[3]]


def _varied(first: str, last: str, random: Random) -> str:
    draw = random.random()
    if draw < _SURNAME_ONLY:
        return last
    if draw > _SURNAME_ONLY + _VARIED:
        return f"{first} {last}"
    return random.choice(
        [
            f"{first[0]}. {last}",
            f"{first} {first[-1].upper()}. {last}",
            f"{_misspelled(first, random)} {last}",
            f"{first} {_misspelled(last, random)}",
            f"{first} {_misspelled(last, random)}",
        ]
    )


def _misspelled(word: str, random: Random) -> str:
    at = random.randrange(1, len(word))
    letter = word[at]
    changes = (*"aeiouy", letter * 2) if letter in "aeiouy" else (letter * 2, "", letter + "h")
    return word[:at] + random.choice(changes) + word[at + 1 :]


def _renamed(index: Index, link: Link, name: str, truth: Truth, reach: int) -> Passage:
    """The text around a link, in which nothing is left of the real name."""
    _, page, start, end = link
    text = index.page_text(page)
    real = re.compile(rf"\b(?:{re.escape(text[start:end])}|{re.escape(text[start:end].split()[-1])})\b")
    before = real.sub(name.split()[-1], text[max(0, start - reach) : start])
    after = real.sub(name.split()[-1], text[end : end + reach])
    return Passage(before + name + after, [Labelled(len(before), len(before) + len(name), truth)])


def _sentence(passage: Passage) -> Passage:
    bounds = passage.sentence_bounds()
    after = int(np.searchsorted(bounds, passage.names[0].start, side="right"))
    return passage.cut(bounds[after - 1], bounds[after])


def reserved_pages(index: Index) -> list[Passage]:
    """With their capitalised names, linked or repeated."""
    links = index.reserved_examples()
    pages = (labelled_page(index, own)[0] for own in np.split(links, group_starts(links["page"])[1:]))
    return [replace(page, names=[name for name in page.names if page.text[name.start].isupper()]) for page in pages]


def whole_pages(pages: list[Passage], random: Random) -> Iterator[Example]:
    for page in pages:
        kept = sorted(random.sample(range(len(page.names)), min(_NAMES_PER_PAGE, len(page.names))))
        yield replace(page, names=[page.names[at] for at in kept]).example("")


def short_pieces(pages: list[Passage], random: Random) -> Iterator[Example]:
    """One from each page, so that no two share their text."""
    for page in pages:
        if pieces := list(excerpts(page, random)):
            yield random.choice(pieces).example("")


def contested_names(pages: list[Passage]) -> Iterator[Example]:
    """The first use on each page of the names that mean several entities in these pages."""
    senses = defaultdict(set)
    for page in pages:
        for start, end, truth in page.names:
            senses[name_key(page.text[start:end])].add(truth)
    for page in pages:
        firsts = {name_key(page.text[name.start : name.end]): name for name in reversed(page.names)}
        yield replace(page, names=sorted(name for key, name in firsts.items() if len(senses[key]) > 1)).example("")
