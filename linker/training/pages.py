"""Labelling a reserved page: its links, and the repeats and famous names that editors leave unlinked."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import group_starts
from indexer.records import PERSON
from indexer.store.index import Index
from indexer.store.schema import Space, Trait
from indexer.text.folding import folded_words
from indexer.text.name_runs import NameRuns
from indexer.text.tokens import Tokens
from indexer.text.variants import acronyms
from linker.core.examples import Truth
from linker.training.passages import Labelled, Passage

_FAMOUS_LINKS = 60
_FAMOUS_PRIOR = 0.85


def truth_of(index: Index, row: int) -> Truth:
    label = index.label(row)
    return Truth(label.id or label.title, not label.id, row)


def labelled_page(index: Index, links: NDArray[np.void]) -> tuple[Passage, set[int]]:
    """The page of these links, and where the names start that were links."""
    text = index.page_text(int(links["page"][0]))
    links = links[(index.records(links["row"].astype(np.int64))["traits"] & Trait.DISAMBIGUATION) == 0]
    linked = [Labelled(start, end, truth_of(index, row)) for row, _, start, end in links.tolist()]
    names, free_from = [], 0
    for name in sorted([*linked, *_unlinked(index, text, linked)], key=lambda name: name[:2]):
        if name.start >= free_from:
            names.append(name)
            free_from = name.end
    return Passage(text, names), {name.start for name in linked}


def reserved_pages(index: Index) -> dict[int, Passage]:
    """By their numbers, with their capitalised names, linked or repeated."""
    links, pages = index.reserved_examples(), {}
    for own in np.split(links, group_starts(links["page"])[1:]):
        page, _ = labelled_page(index, own)
        names = [name for name in page.names if page.text[name.start].isupper()]
        pages[int(own["page"][0])] = Passage(page.text, names)
    return pages


def _unlinked(index: Index, text: str, linked: list[Labelled]) -> Iterator[Labelled]:
    tokens = Tokens([text])
    runs = NameRuns(tokens)
    first, stop = runs.plain
    strings = tokens.strings(first, stop)
    known = _famous(index, strings) | _repeats(index, text, linked, strings)
    taken = np.zeros(len(text) + 1, bool)
    for start, end, _ in linked:
        taken[start:end] = True
    long_first, long_stop = runs.connected
    # A part of a longer name, such as "Bank of Canada", is no mention.
    for start, end in zip(tokens.starts[long_first] - 1, tokens.ends[long_stop - 1] - 1, strict=True):
        taken[start:end] = True
    for start, string in zip((tokens.starts[first] - 1).tolist(), strings, strict=True):
        if (truth := known.get(string)) and not taken[start : start + len(string)].any():
            yield Labelled(start, start + len(string), truth)


def _famous(index: Index, strings: list[str]) -> dict[str, Truth | None]:
    matches = index.look_up(Space.EXACT, strings).best_first()
    best = matches.where(group_starts(matches.owners))
    best = best.where(
        best.links >= np.maximum(_FAMOUS_LINKS, _FAMOUS_PRIOR * matches.totals(len(strings))[best.owners])
    )
    return {strings[at]: truth_of(index, row) for at, row in zip(best.owners.tolist(), best.rows.tolist(), strict=True)}


def _repeats(index: Index, text: str, linked: list[Labelled], strings: list[str]) -> dict[str, Truth | None]:
    """One sense for each page. A string that could mean several of its entities means none."""
    full_names = {string for string in (*strings, *(text[start:end] for start, end, _ in linked)) if " " in string}
    surnames = Counter(name.split()[-1] for name in full_names if name.strip())
    senses: dict[str, Truth | None] = dict.fromkeys(surnames)
    offered: dict[str, set[Truth]] = {}
    for start, end, truth in linked:
        forms, words = [text[start:end]], text[start:end].split()
        assert truth.row is not None
        if len(words) > 1 and words[0].istitle():
            if index.label(truth.row).type != PERSON:
                forms += [letters.upper() for letters in acronyms(folded_words(forms[0])) if len(letters) > 2]
            elif surnames[words[-1]] == 1 and words[-1].istitle():
                forms.append(words[-1])
        for form in forms:
            offered.setdefault(form, set()).add(truth)
    return senses | {form: truths.pop() if len(truths) == 1 else None for form, truths in offered.items()}
