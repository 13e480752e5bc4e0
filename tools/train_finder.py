"""Rebuild the built-in finder's word habits and model: `python -m tools.train_finder`.

Neither corpus labels every name. So a first model learns from the labels that there are and completes them, and the
shipped one learns from those texts cut short, in other cases, and against indexes that know less.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import typer
from sklearn.neural_network import MLPClassifier

from indexer.index import Index
from linker.mentions.finder import as_spans
from linker.mentions.finding.choice import MODEL_FILE, likely_names, log_odds, without_overlaps
from linker.mentions.finding.habits import FULL, HABITS_FILE
from linker.mentions.finding.knowledge import Breadth
from linker.mentions.finding.proposals import Proposals
from linker.mentions.finding.reading import Reading
from linker.ranking.network import Network
from linker.training.passages import Labelled, Passage
from tools.benchmarks.common import DATA, index_folder, print_table
from tools.finder_training.counting import count_habits
from tools.finder_training.labels import Spans, Text, gum_texts, matching, partial_labels, wiki_texts

_BREADTHS = {"names and links": Breadth(True, 1.0), "names": Breadth(True, 0.0), "nothing": Breadth(False, 0.0)}
_TEACHER_PAGES, _PAGES = 500, 1500
_GUM_WEIGHT = 3.0
_TRUST_IN_GUM = 0.3
_TEXTS_AT_ONCE = 100
_SHARE_KEPT_SHORT = 0.4


class Rows(NamedTuple):
    names: list[str]
    values: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def _read(index: Index, breadth: Breadth, texts: Sequence[Text]) -> tuple[Reading, Proposals]:
    reading = Reading([text.text for text in texts], ["en"] * len(texts))
    return reading, Proposals(index, breadth, reading)


def _parts(texts: Sequence[Text]) -> Iterator[Sequence[Text]]:
    return (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))


def _partly_labelled(
    index: Index, breadth: Breadth, texts: Sequence[Text], trust: float, weight: float
) -> Iterator[Rows]:
    for part in _parts(texts):
        reading, proposals = _read(index, breadth, part)
        labels, weights = partial_labels(reading, proposals, part, trust)
        yield Rows(*proposals.features, labels, weights * weight)


def _fully_labelled(index: Index, breadth: Breadth, texts: Sequence[Text], weight: float) -> Iterator[Rows]:
    for part in _parts(texts):
        reading, proposals = _read(index, breadth, part)
        labels, _ = matching(reading, proposals, [text.names for text in part])
        yield Rows(*proposals.features, labels, np.full(len(labels), weight))


def _fit(parts: list[Rows], epochs: int) -> Network:
    values, labels, weights = (np.concatenate(column) for column in list(zip(*parts, strict=True))[1:])
    values, labels, weights = values[weights > 0], labels[weights > 0], weights[weights > 0]
    means, scales = values.mean(axis=0).astype(np.float32), np.full(values.shape[1], FULL / 2, np.float32)
    inputs = (values - means) / scales
    model = MLPClassifier((48, 24), alpha=0.02, batch_size=512, learning_rate_init=0.003, random_state=0)
    for epoch in range(epochs):
        model.partial_fit(inputs, labels, sample_weight=weights.astype(np.float32), classes=[False, True])
        model._optimizer.learning_rate_init = 0.003 * (1 - (epoch + 1) / epochs) ** 1.5
    layers, biases = (w[None] for w in model.coefs_), (b[None, None] for b in model.intercepts_)
    return Network(tuple(parts[0].names), means, scales, tuple(layers), tuple(biases))


def _found(model: Network, index: Index, breadth: Breadth, texts: Sequence[Text], with_known: bool) -> Iterator[Spans]:
    for part in _parts(texts):
        reading, proposals = _read(index, breadth, part)
        scores = log_odds(model, proposals)
        if with_known:
            labels, weights = partial_labels(reading, proposals, part, 0)
            scores = np.where(labels, 99, np.where(weights > 0, -99, scores))
        names = without_overlaps(likely_names(proposals, scores), len(reading.tokens))
        yield from ([span[:2] for span in spans] for spans in as_spans(reading, names))


def _completed(model: Network, index: Index, texts: Sequence[Text]) -> list[Text]:
    found = _found(model, index, _BREADTHS["names and links"], texts, with_known=True)
    return [Text(text.text, names, []) for text, names in zip(texts, found, strict=True)]


def _careless(random: Random) -> Callable[[str], str]:
    """As in a post, where only some capitals are typed."""
    share = random.choice((0.03, 0.5, 0.9))
    return lambda text: re.sub(
        r"[A-Z]\S*(?: [A-Z]\S*)*", lambda run: run[0].lower() if random.random() < share else run[0], text
    )


def _headline(text: str) -> str:
    return re.sub(r"(?<![\w'’])(?!(?:of|the|and|in|to|a|for|on|at)\b)[a-z]", lambda letter: letter[0].upper(), text)


def _rewritten(text: Text, random: Random) -> Iterator[Text]:
    """The text whole or in short pieces, each in some case."""
    passage = Passage(text.text, [Labelled(start, end, None) for start, end in text.names])
    bounds = passage.sentence_bounds() if random.random() < _SHARE_KEPT_SHORT else [0, len(text.text)]
    cuts = [0, *(bound for bound in bounds[1:-1] if random.random() < 0.7), len(text.text)]
    for start, end in pairwise(cuts):
        changes = (str, str.lower, str.upper, _headline, _careless(random))
        (change,) = random.choices(changes, (56, 16, 7, 9, 12) if len(cuts) > 2 else (80, 9, 3, 1, 7))
        piece = passage.cut(start, end).recased(change)
        yield Text(piece.text, [name[:2] for name in piece.names], [])


def _train(index: Index, gum: list[Text], wiki: list[Text]) -> Network:
    best = _BREADTHS["names and links"]
    rows = list(_partly_labelled(index, best, wiki[:_TEACHER_PAGES], 0, 1))
    for breadth in _BREADTHS.values():
        rows += _partly_labelled(index, breadth, gum, _TRUST_IN_GUM, _GUM_WEIGHT if breadth == best else 1)
    teacher = _fit(rows, epochs=6)
    random, rows = Random(0), []
    full_gum, full_wiki = _completed(teacher, index, gum), _completed(teacher, index, wiki)
    for at, breadth in enumerate((best, *_BREADTHS.values())):
        for texts, weight in ((full_gum * 2, 1.0), (full_wiki[at::4], 0.6)):
            pieces = [piece for text in texts for piece in _rewritten(text, random)]
            rows += _fully_labelled(index, breadth, pieces, weight)
    return _fit(rows, epochs=6)


def _measured(model: Network, index: Index, texts: list[Text]) -> Iterator[list[object]]:
    for case in (str, str.lower, str.upper):
        recased = [text._replace(text=Passage(text.text, []).recased(case).text) for text in texts]
        for knows, breadth in _BREADTHS.items():
            found = list(_found(model, index, breadth, recased, with_known=False))
            right = sum(len({*text.names} & {*spans}) for text, spans in zip(texts, found, strict=True))
            recall, precision = right / sum(len(text.names) for text in texts), right / sum(map(len, found))
            yield [case.__name__.replace("str", "as written"), knows, recall, precision]


def main(keep_habits: bool = False) -> None:
    """Every fifth GUM document is held out."""
    index = Index.open(index_folder()).without_reserved_links()
    if not keep_habits:
        reserved = set(index.reserved_examples()["page"].tolist())
        pages = [page for page in range(max(reserved)) if page not in reserved]
        count_habits([*map(index.page_text, pages[at : at + 1000])] for at in range(0, len(pages), 1000)).save(
            HABITS_FILE
        )
    gum = gum_texts(DATA / "sets" / "gum-train")
    model = _train(index, [text for at, text in enumerate(gum) if at % 5], list(islice(wiki_texts(index), _PAGES)))
    model.save(MODEL_FILE)
    print_table(
        ["Held-out GUM", "The index has", "Names found", "Found that GUM labels"], _measured(model, index, gum[::5])
    )


if __name__ == "__main__":
    typer.run(main)
