"""Streams of labelled documents to cluster, made from the reserved pages with their real names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from indexer.text.folding import name_key
from linker.core.examples import Example
from linker.training.from_links import excerpts
from linker.training.passages import Passage

_NAMES_PER_PAGE = 14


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
