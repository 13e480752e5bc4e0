"""Learning the term space: IDF by counting, and word vectors that bring the contexts of one entity together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.utils.extmath import randomized_svd

from indexer.arrays import group_starts
from indexer.store.index import Index
from indexer.text.bags import Bags
from indexer.text.hashing import TERM_BITS
from indexer.text.lexicon import FUNCTION_WORDS
from indexer.text.name_runs import NameRuns, name_terms
from indexer.text.tokens import Tokens
from indexer.weights.fitting import LossGradient, fit_table, quantised
from linker.mentions.windows import around
from linker.nil.term_space import DIMENSIONS, UNSEEN, WINDOW_WORDS, TermSpace
from tools.data.sets import index_folder
from tools.train.nil.corpus import Corpus, split_corpus

_MOST_TERMS = (1 << 16) - 1
_VECTORS = 24_000
_PAGES_AT_ONCE = 100
_STEPS, _PAIRS, _RATE = 1_500, 512, 0.4
_SHARPNESS = np.array([11.0, 4.0], np.float32)
"""How much the wide and the near cosine count in the loss."""
_DROPPED_WORDS = 0.55
# An entity on more pages, such as a country, has no context of its own.
_MOST_PAGES = 150


@dataclass(frozen=True)
class Texts:
    terms: np.ndarray
    """Of every word of every page."""
    page_bounds: np.ndarray
    word_counts: Bags
    name_uses: np.ndarray
    places: np.ndarray
    """For each link: its first and stop word, and those of its page."""


def read_texts(corpus: Corpus) -> Texts:
    links, pages = corpus.links, np.unique(corpus.links["page"])
    terms, bounds, counts, names, places, offset = [], [], [], [], [], 0
    for start in range(0, len(pages), _PAGES_AT_ONCE):
        part = pages[start : start + _PAGES_AT_ONCE]
        tokens = Tokens([corpus.index.page_text(page) for page in part.tolist()])
        own = links[links["page"].searchsorted(part[0]) : links["page"].searchsorted(part[-1], "right")]
        owners = part.searchsorted(own["page"])
        spans = tokens.covering(owners, own["start"], own["end"])
        places.append(np.stack([*spans, tokens.bounds[owners], tokens.bounds[owners + 1]], axis=1) + offset)
        first, stop = NameRuns(tokens).plain
        names.append(Bags.count(tokens.owners[first], name_terms(tokens, first, stop)).terms)
        counts.append(Bags.count(tokens.owners + start, tokens.terms))
        terms.append(tokens.terms.astype(np.int32))
        bounds.append(tokens.bounds[:-1] + offset)
        offset += len(tokens)
    name_uses = np.bincount(np.concatenate(names), minlength=1 << TERM_BITS)
    return Texts(np.concatenate(terms), np.concatenate(bounds), Bags.join(counts), name_uses, np.concatenate(places))


def counted_space(texts: Texts) -> TermSpace:
    """With vectors from latent semantic analysis."""
    size, function_words = len(texts.page_bounds), Tokens([FUNCTION_WORDS]).terms
    word_uses = np.bincount(texts.word_counts.terms, minlength=1 << TERM_BITS)
    uses = word_uses + texts.name_uses
    word_uses[function_words] = 0
    words = np.argsort(-word_uses, kind="stable")[:_VECTORS]
    by_use = np.argsort(-uses, kind="stable")[: 2 * _MOST_TERMS]
    terms = np.concatenate([words, by_use[~np.isin(by_use, words)]])[:_MOST_TERMS]
    # A term that is too rare to be listed is taken to be on two pages.
    idf = np.log((size + 1) / uses[terms]) / np.log(size / 2) * ~np.isin(terms, function_words)
    rarities = np.append([UNSEEN], (idf * UNSEEN).clip(0, UNSEEN)).astype(np.uint8)

    rows = TermSpace(terms, rarities, np.zeros(0, np.float32)).rows(texts.word_counts.terms).astype(np.int64)
    bags = Bags(texts.word_counts.owners, rows, np.sqrt(texts.word_counts.weights) * rarities[rows])
    bags = bags.where((rows > 0) & (rows <= _VECTORS) & (bags.weights > 0)).unit()
    matrix = csr_array((bags.weights, (bags.owners, bags.terms)), (size, _VECTORS + 1))
    vectors = randomized_svd(matrix, DIMENSIONS + 1, n_iter=2, random_state=0)[2][1:].T
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) ** 0.7 + 1e-9
    vectors *= rarities[: len(vectors), None] / np.float32(UNSEEN)
    vectors[0] = 0
    return TermSpace(terms.astype(np.uint32), rarities, vectors / np.linalg.norm(vectors, axis=1).mean())


class _PairSampler:
    """Draws two links to one entity from different pages."""

    def __init__(self, corpus: Corpus, chosen: np.ndarray) -> None:
        rows, pages = corpus.links["row"].astype(np.int64), corpus.links["page"]
        self._links = np.flatnonzero(chosen)[np.unique((rows << 32 | pages)[chosen], return_index=True)[1]]
        self._starts = group_starts(rows[self._links])
        self._counts = np.diff(self._starts, append=len(self._links))
        self._odds = (np.minimum(self._counts - 1, 12) * (self._counts <= _MOST_PAGES)).cumsum()

    def draw(self, random: np.random.Generator) -> np.ndarray:
        """The first link of each pair, then the second of each."""
        entities = np.unique(self._odds.searchsorted(random.integers(self._odds[-1], size=_PAIRS), "right"))
        starts, counts = self._starts[entities], self._counts[entities]
        one = random.integers(counts)
        return self._links[np.concatenate([starts + one, starts + (one + random.integers(1, counts)) % counts])]


def trained_space(space: TermSpace, texts: Texts, corpus: Corpus) -> TermSpace:
    """Each context must pick out the other of its pair from those of other entities."""
    random, rows, is_person = np.random.default_rng(0), space.rows(texts.terms), corpus.types() == 0
    people, others = _PairSampler(corpus, is_person), _PairSampler(corpus, ~is_person)

    def steps() -> Iterator[tuple[csr_array, LossGradient]]:
        for step in range(_STEPS):
            first, stop, lowest, end = texts.places[(people if step % 2 else others).draw(random)].T
            positions, kept = around(first, stop, lowest, end, WINDOW_WORDS)
            window = rows.take(positions, mode="clip")
            kept &= random.random(kept.shape, np.float32) > _DROPPED_WORDS
            for own in (first, stop - 1):
                kept &= window != rows.take(own, mode="clip")[:, None]
            yield vstack([part.matrix() for part in space.topic_weights(window, kept)]), _loss_gradient

    matrix, _ = next(steps())
    usual_square = np.square(matrix.T @ _loss_gradient(matrix @ space.vectors)).sum(axis=1).mean()
    vectors = fit_table(space.vectors, steps(), _STEPS, _RATE, slowing=0.8, caution=30 * usual_square)
    return TermSpace(space.terms, space.rarities, quantised(vectors)[0].astype(np.float32))


def _loss_gradient(sums: np.ndarray) -> np.ndarray:
    """Of the softmax loss in both directions."""
    sums = sums.reshape(2, 2, -1, DIMENSIONS)  # wide or near × side of the pair × pair × dimension
    lengths = np.linalg.norm(sums, axis=-1, keepdims=True) + 0.1
    units = sums / lengths
    odds = np.exp(np.tensordot(_SHARPNESS, units[:, 0] @ units[:, 1].swapaxes(1, 2), 1))
    error = odds / odds.sum(axis=0) + odds / odds.sum(axis=1, keepdims=True) - 2 * np.eye(len(odds), dtype=np.float32)
    pulls = np.stack([error @ units[:, 1], error.T @ units[:, 0]], axis=1) * _SHARPNESS[:, None, None, None]
    return ((pulls - units * (pulls * units).sum(axis=-1, keepdims=True)) / lengths).reshape(-1, DIMENSIONS)


def main() -> None:
    corpus, _ = split_corpus(Index.open(index_folder()))
    texts = read_texts(corpus)
    trained_space(counted_space(texts), texts, corpus).save()
