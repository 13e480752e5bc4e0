"""Kinds of text that Wikipedia lacks, made from its reserved pages and gum-train: posts, news and sports reports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from indexer.records import ORGANISATION, PERSON, PLACE
from indexer.store.index import Index
from indexer.store.schema import Space
from indexer.text.folding import name_key
from indexer.text.titles import split_title
from indexer.text.tokens import Tokens
from linker.core.examples import Example, Truth
from linker.ranking.features.wording import PERSONAL_WORDS
from linker.training.disguises import written_region
from linker.training.from_links import excerpts, sampled
from linker.training.pages import reserved_pages, truth_of
from linker.training.passages import Labelled, Passage

_POSTS, _DATELINES, _NAMES_PER_REPORT, _INNER_PLACES = 14_000, 2_500, 16, 5
# People mostly talk about what is well known. A name with fewer links is drawn that much less often.
_HOUSEHOLD_LINKS = 60
_LINKS_OF_A_KNOWN_PLACE = 20
_LONGEST_POST = 200
_IS_TOWN = re.compile(r"\bis (?:an?|the) [\w ,-]{0,40}?\b(?:city|town|capital|village)\b")
_IS_TEAM = re.compile(r"\b(?:team|club|franchise)\b")
_LEAD_CHARACTERS = 250
_AFTER_THE_TOWN = (" (Reuters) - ", " (AP) — ", " (AFP) – ", " — ", " -- ", ", May 4 (UPI) - ")


class Use(NamedTuple):
    """One name on a page."""

    page_id: str
    page: Passage
    name: Labelled


class Everyday:
    def __init__(self, index: Index, talk: Sequence[Example]) -> None:
        """`talk` has the documents whose sentences in the first or second person become posts."""
        self._index, self._random = index.without_reserved_links(), Random(0)
        self._pages = {f"page {number}": page for number, page in reserved_pages(self._index).items()}
        self._label, self._lead, self._links = cache(index.label), cache(self._lead_of), cache(self._links_of)
        self._uses: dict[str, list[Use]] = {}
        for page_id, page in self._pages.items():
            for name in {name.truth: name for name in reversed(page.names)}.values():
                if self._random.random() * _HOUSEHOLD_LINKS < self._links(name.truth.row) + 1:
                    self._uses.setdefault(self._label(name.truth.row).type, []).append(Use(page_id, page, name))
        self._talk = [(one.document.id, sentence) for one in talk for sentence in _personal_sentences(Passage.of(one))]

    def _lead_of(self, row: int) -> str:
        return self._index.entity(row).entry.text[:_LEAD_CHARACTERS]

    def _links_of(self, row: int) -> int:
        return int(self._index.records(np.array([row]))["links"][0])

    def posts(self) -> Iterator[Example]:
        """Half have a name in talk about something else, and half keep a few words of the name's own sentence."""
        random, every = self._random, [use for uses in self._uses.values() for use in uses]
        with_names = [(source, sentence) for source, sentence in self._talk if sentence.names]
        for _ in range(_POSTS // 2):
            source, sentence = random.choice(with_names)
            start, end, old = random.choice(sentence.names)
            use = random.choice(every if old.row is None else self._uses[self._label(old.row).type])
            yield self._post(sentence.text[:start], use, sentence.text[end:]).example(source, "post")

            use, (_, sentence) = random.choice(every), random.choice(self._talk)
            text, (start, end, _) = use.page.text, use.name
            before = text[max(0, start - random.randint(10, 80)) : start].partition(" ")[2]
            after = text[end : end + random.randint(10, 80)].rpartition(" ")[0]
            yield self._post(before, use, f"{after}. {sentence.text}").example(use.page_id, "post")

    def _post(self, before: str, use: Use, after: str) -> Passage:
        random, (start, end, truth) = self._random, use.name
        label = self._label(truth.row)
        name, (bare, region) = use.page.text[start:end], split_title(label.title)
        is_famous = self._links(truth.row) >= _HOUSEHOLD_LINKS
        if label.type == PERSON and is_famous and len(name.split()) == 2 and random.random() < 0.4:
            name = name.split()[-1]
        elif label.type == PLACE and region and not label.title.endswith(")") and not after.startswith(","):
            name, after = bare, f", {written_region(region, random)}{after}" if random.random() < 0.6 else after
        post = Passage(before + name + after, [Labelled(len(before), len(before) + len(name), truth)])
        return post.recased(str.lower) if random.random() < 0.3 else post

    def datelines(self) -> Iterator[Example]:
        """A report's town seldom has to do with its subject."""
        random, pages = self._random, [page for page in self._pages.values() if page.names]
        towns = [use for use in self._uses[PLACE] if _IS_TOWN.search(self._lead(use.name.truth.row))]
        for page_id, _, (_, _, truth) in random.choices(towns, k=_DATELINES):
            town, region = split_title(self._label(truth.row).title)
            # Agencies give the region of all but well-known towns.
            is_placed = region and self._links(truth.row) < 3 * _HOUSEHOLD_LINKS
            town = town.upper() if random.random() < 0.75 else town
            opening = f"{town}, {written_region(region, random)}" if is_placed else town
            story = random.choice(list(excerpts(random.choice(pages), random))).text
            report = Passage(opening + random.choice(_AFTER_THE_TOWN) + story, [Labelled(0, len(town), truth)])
            yield report.example(page_id, "dateline")

    def sports(self) -> Iterator[Example]:
        """The pages that name several teams, with each team called by its town or country."""
        place_of = cache(self._place_of_team)
        for page_id, page in self._pages.items():
            places = {name.truth: place for name in page.names if (place := place_of(name.truth))}
            if len(places) < 3:
                continue
            report = _called(page, places)
            kept = [one for one in report.names if one.truth in places or self._label(one.truth.row).type == PLACE]
            report = replace(report, names=kept)
            whole = sampled(report, _NAMES_PER_REPORT, self._random)
            inner = sampled(replace(page, names=list(self._inner_places(page, places))), _INNER_PLACES, self._random)
            for part in (whole, inner, *list(excerpts(report, self._random))[:-1]):
                if part.names:
                    yield part.example(page_id, "sports")

    def _inner_places(self, page: Passage, places: dict[Truth, str]) -> Iterator[Labelled]:
        """Where the team's full name is written, the town in it is still the town."""
        for start, _, truth in page.names:
            if (place := places.get(truth)) and page.text.startswith(
                split_title(self._label(truth.row).title)[0], start
            ):
                senses = self._index.look_up(Space.KEY, [name_key(place)]).best_first()
                yield Labelled(start, start + len(place), truth_of(self._index, int(senses.rows[0])))

    def _place_of_team(self, truth: Truth) -> str:
        """The longest beginning of a team's name that usually means a place. It is empty for anything else."""
        label = self._label(truth.row)
        words = split_title(label.title)[0].split()
        if label.type != ORGANISATION or len(words) < 2 or not _IS_TEAM.search(self._lead(truth.row)):
            return ""
        for length in range(len(words) - 1, 0, -1):
            senses = self._index.look_up(Space.KEY, [name_key(start := " ".join(words[:length]))]).best_first()
            if senses.links[:1].sum() >= _LINKS_OF_A_KNOWN_PLACE and self._label(int(senses.rows[0])).type == PLACE:
                return start
        return ""


def _called(page: Passage, new_names: dict[Truth, str]) -> Passage:
    """An article goes with the old name."""
    article = "the "
    names = [
        name._replace(start=name.start - len(article))
        if name.truth in new_names and page.text.endswith(f" {article}", 0, name.start)
        else name
        for name in page.names
    ]
    return Passage(page.text, names).renamed(lambda name, truth: (new_names.get(truth, name), truth))


def _personal_sentences(passage: Passage) -> Iterator[Passage]:
    for start, end in pairwise(passage.sentence_bounds()):
        if end - start <= _LONGEST_POST and PERSONAL_WORDS.has(Tokens([passage.text[start:end]]).words).any():
            yield passage.cut(start, end)
