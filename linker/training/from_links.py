"""Training examples from the links of an index's reserved pages, made to look like what users bring."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from indexer.arrays import group_starts
from indexer.store.index import Index
from indexer.store.schema import Space
from linker.core.examples import Example
from linker.training.disguises import Disguises
from linker.training.pages import labelled_page
from linker.training.passages import Labelled, Passage

_NAMES_PER_PAGE = 16
_CONTESTED_PER_PAGE = 30
_COMMON_NOUNS_KEPT = 0.15
_EXCERPT_SENTENCES = (1, 1, 1, 2, 5, 12)
_NAMES_PER_EXCERPT = 4
_RECASED = 0.12


def link_examples(index: Index, pages: int, seed: int = 0) -> list[Example]:
    """Examples from so many pages. They are honest only against `index.without_reserved_links()`."""
    index, random = index.without_reserved_links(), Random(seed)
    links = index.reserved_examples()
    if not len(links):
        return []
    by_page = np.split(links, group_starts(links["page"])[1:])
    disguises = Disguises(index, random)
    examples = []
    for page_links in random.sample(by_page, min(pages, len(by_page))):
        page, link_starts = labelled_page(index, page_links)
        names = [name for name in page.names if page.text[name.start].isupper() or random.random() < _COMMON_NOUNS_KEPT]
        page = replace(page, names=names)
        disguised = disguises(page)
        passages = [
            ("contested", sampled(_contested(index, page, link_starts), _CONTESTED_PER_PAGE, random)),
            ("page", sampled(disguised, _NAMES_PER_PAGE, random)),
            *(("excerpt", excerpt) for excerpt in excerpts(disguised, random)),
        ]
        examples += [part.example(f"page {page_links['page'][0]}", kind) for kind, part in passages if part.names]
    return examples


def excerpts(passage: Passage, random: Random) -> Iterator[Passage]:
    """Short pieces, some in lower or upper case, as headlines and posts are."""
    bounds = passage.sentence_bounds()
    for sentences in _EXCERPT_SENTENCES if passage.names else ():
        middle = int(np.searchsorted(bounds, random.choice(passage.names).start, side="right"))
        first = max(0, middle - random.randint(1, sentences))
        excerpt = passage.cut(bounds[first], bounds[min(first + sentences, len(bounds) - 1)])
        if random.random() < 2 * _RECASED:
            excerpt = excerpt.recased(random.choice((str.lower, str.lower, str.upper)))
        yield sampled(excerpt, _NAMES_PER_EXCERPT, random)
    if passage.names:
        # A spreadsheet's cell has no context at all.
        yield passage.cut(*random.choice(passage.names)[:2])


def _contested(index: Index, page: Passage, link_starts: set[int]) -> Passage:
    """The links whose string has other senses too. They teach the most about context."""
    links: list[Labelled] = [name for name in page.names if name.start in link_starts]
    matches = index.look_up(Space.EXACT, [page.text[start:end] for start, end, _ in links])
    rows = np.array([truth.row for _, _, truth in links], np.int64)
    own, _ = matches.of(np.arange(len(links)), rows)
    totals = matches.totals(len(links))
    is_contested = own < 0.9 * totals
    return replace(page, names=[name for name, kept in zip(links, is_contested, strict=True) if kept])


def sampled(passage: Passage, count: int, random: Random) -> Passage:
    kept = sorted(random.sample(range(len(passage.names)), min(count, len(passage.names))))
    return replace(passage, names=[passage.names[at] for at in kept])
