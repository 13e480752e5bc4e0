"""Learn the topics: term vectors under which a link's context is close to its target's entry.

The links are those of the benchmark's pages that are not reserved, so that the ranker can be trained honestly on the
rest. An index holds vectors made with these weights, so new weights make a new index format.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from indexer.arrays import Floats, Ints, group_starts
from indexer.build.entity_run import name_and_qualifier
from indexer.build.vectors import TEXT_CHARACTERS, text_counts
from indexer.records import Entry
from indexer.store.entity import Entity
from indexer.store.index import Index
from indexer.store.schema import TOPIC_DIMENSIONS
from indexer.text.bags import Bags
from indexer.text.hashing import TERM_BITS
from indexer.text.lexicon import FUNCTION_WORDS
from indexer.text.tokens import Tokens
from indexer.weights import topics
from indexer.weights.fitting import LossGradient, fit_table, quantised
from linker.batch import Batch
from linker.core.records import Document, Span
from linker.ranking.features.surroundings import Surroundings
from tools.data.sets import index_folder

TERMS = 65_000
EPOCHS = 3
LINKS_PER_STEP = 1_024
LINKS_PER_RUN = 4
"""So many links of one page go into a step together, and share the work on their passage."""
RATE = 0.35
SHARPNESS = 6.0
RIVAL_BOOST = 4.0
"""Telling a link's target from another sense of its string counts as much as e to this power random entities."""
DROPPED_TEXTS = 0.2
DROPPED_PASSAGES = 0.25
_AT_ONCE = 400


@dataclass
class Links:
    """Sparse rows of terms for each context and each entry, and which belong together."""

    passages: Any
    near: Any
    names: Any
    texts: Any
    passage_numbers: Ints
    entries: Ints
    strings: Ints


def context_bags(index: Index, examples: np.ndarray) -> list[tuple[list[Bags], Ints, int]]:
    pages, chunks = np.split(examples, group_starts(examples["page"])[1:]), []
    for start in range(0, len(pages), _AT_ONCE):
        documents = [
            Document(index.page_text(int(page["page"][0])), spans=tuple(Span(*link[2:]) for link in page.tolist()))
            for page in pages[start : start + _AT_ONCE]
        ]
        around = Surroundings(Batch(index, documents))
        chunks.append(([_compact(bags) for bags in around.topic_bags], around.passages, around.passage_count))
    return chunks


def entry_bags(index: Index, rows: Ints) -> list[tuple[list[Bags], list[Bags], int]]:
    chunks = []
    for part in np.array_split(rows, 1 + len(rows) // (10 * _AT_ONCE)):
        has_text = (index.records(part)["text_words"] > 0).tolist()
        entities = [
            index.entity(row) if stored else Entity(Entry(index.label(row).title))
            for row, stored in zip(part.tolist(), has_text, strict=True)
        ]
        names, qualifiers = zip(*(name_and_qualifier(entity.entry) for entity in entities), strict=True)
        texts = Tokens([entity.entry.text[:TEXT_CHARACTERS] for entity in entities])
        of_names = topics.name_parts(Tokens(names), Tokens(qualifiers))
        of_texts = topics.text_parts(texts, text_counts(texts)[0])
        chunks.append(([*map(_compact, of_names)], [*map(_compact, of_texts)], len(part)))
    return chunks


def _compact(bags: Bags) -> Bags:
    return Bags(bags.owners.astype(np.int32), bags.terms.astype(np.int32), bags.weights)


def collect(index: Index) -> tuple[Ints, Links]:
    examples, hashes = index.unreserved_examples()
    order = np.lexsort((examples["start"], examples["page"]))
    examples, strings = examples[order], np.unique(hashes, return_inverse=True)[1][order]
    rows, entries = np.unique(examples["row"].astype(np.int64), return_inverse=True)
    contexts, described = context_bags(index, examples), entry_bags(index, rows)

    uses = np.zeros(1 << TERM_BITS)
    for (passage, _, neighbours), _, _ in contexts:
        np.add.at(uses, passage.terms, 1)
        np.add.at(uses, neighbours.terms, 0.5)
    for names, texts, _ in described:
        for bags in (*names, texts[0]):
            np.add.at(uses, bags.terms, 0.7)
    uses[Tokens([FUNCTION_WORDS]).terms] = 0
    terms = np.sort(np.argsort(-uses, kind="stable")[:TERMS])
    vocabulary = topics.Vocabulary(terms)

    def stacked(chunks: list[tuple[list[Bags], int]]) -> Any:
        return sparse.vstack(
            [sum(vocabulary.sparse_rows(bags, size).matrix() for bags in parts) for parts, size in chunks], "csr"
        )

    offsets = np.cumsum([0, *(count for _, _, count in contexts)])
    return terms, Links(
        stacked([(bags[:1], count) for bags, _, count in contexts]),
        stacked([(bags[1:], len(numbers)) for bags, numbers, _ in contexts]),
        stacked([(names, size) for names, _, size in described]),
        stacked([(texts, size) for _, texts, size in described]),
        np.concatenate([numbers + offset for (_, numbers, _), offset in zip(contexts, offsets, strict=False)]),
        entries,
        strings,
    )


def draw_rivals(links: Links, random: np.random.Generator) -> Ints:
    """For each link, a random sense of its string, which may be its own."""
    senses, own = np.unique(links.strings << 32 | links.entries, return_inverse=True)
    starts = group_starts(senses >> 32)
    sizes = np.diff(starts, append=len(senses))
    start, size = np.repeat(starts, sizes)[own], np.repeat(sizes, sizes)[own]
    return senses[start + (own - start + 1 + random.integers(np.maximum(size - 1, 1))) % size] & 0xFFFFFFFF


def training_step(links: Links, step: Ints, rivals: Ints, random: np.random.Generator) -> tuple[Any, LossGradient]:
    """The terms of the step's contexts and entries, and the softmax loss of each context over the entries."""
    entries, places = np.unique(np.concatenate([links.entries[step], rivals]), return_inverse=True)
    passages, own_passages = np.unique(links.passage_numbers[step], return_inverse=True)
    everyone, truths = np.arange(len(step)), places[: len(step)]
    has_text = (random.random((len(entries), 1)) > DROPPED_TEXTS).astype(np.float32)
    has_passage = (random.random(len(step)) > DROPPED_PASSAGES).astype(np.float32)
    sharing = sparse.csr_array((has_passage, (everyone, own_passages)), (len(step), len(passages)))
    inputs = sparse.vstack([links.near[step], links.passages[passages], links.names[entries], links.texts[entries]])
    cuts = np.cumsum([len(step), len(passages), len(entries)])

    def loss_gradient(sums: Floats) -> Floats:
        near, passage, name, text = np.split(sums, cuts)
        contexts, described = near + sharing @ passage, name + text * has_text
        lengths = np.linalg.norm(described, axis=1, keepdims=True) + 1e-6
        described /= lengths
        scores = SHARPNESS * contexts @ described.T
        scores[everyone, places[len(step) :]] += RIVAL_BOOST * (places[len(step) :] != truths)
        errors = softmax(scores, axis=1)
        errors[everyone, truths] -= 1
        by_context, by_entry = errors @ described, errors.T @ contexts
        by_entry = (by_entry - described * (by_entry * described).sum(axis=1, keepdims=True)) / lengths
        return np.vstack([by_context, sharing.T @ by_context, by_entry, by_entry * has_text])

    return inputs, loss_gradient


def fit(links: Links) -> Floats:
    random = np.random.default_rng(0)
    start = random.normal(0, 0.02, (TERMS, TOPIC_DIMENSIONS)).astype(np.float32)
    steps_per_epoch = len(links.entries) // LINKS_PER_STEP

    def steps() -> Iterator[tuple[Any, LossGradient]]:
        for _ in range(EPOCHS):
            by_passage = np.lexsort((random.random(len(links.entries)), links.passage_numbers))
            runs = random.permutation(by_passage[: steps_per_epoch * LINKS_PER_STEP].reshape(-1, LINKS_PER_RUN))
            rivals = draw_rivals(links, random)
            for step in runs.reshape(-1, LINKS_PER_STEP):
                yield training_step(links, step, rivals[step], random)

    return fit_table(start, steps(), EPOCHS * steps_per_epoch, RATE, slowing=0.9)


def main() -> None:
    terms, links = collect(Index.open(index_folder()))
    vectors, step = quantised(fit(links), share=0.9999)
    topics.TOPICS.save({"terms": terms.astype(np.uint32), "vectors": vectors, "step": step})
