"""Learning a KB's term statistics from a sample of its texts."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from indexer.build.staging import staged_entries
from indexer.build.vectors import TEXT_CHARACTERS, text_counts
from indexer.store.schema import TOPIC_DIMENSIONS
from indexer.text.bags import Bags, Floats
from indexer.text.lexicon import FUNCTION_WORDS
from indexer.text.tokens import Ints, Tokens

# Fewer texts give topics that are only noise.
_TEXTS_FOR_TOPICS = 2_000
_TOPIC_TERMS = 25_000
_FEWEST_USES = 5


def learn_statistics(sample: Path) -> tuple[Bags, Ints, Floats]:
    """What `Weighting.write` stores. A cluster may run this twice, so it writes nothing itself."""
    words, names, size = [], [], 0
    for batch in pq.ParquetFile(sample).iter_batches(1_000):
        texts = [entry.text[:TEXT_CHARACTERS] for entry in staged_entries(sample.parent, batch)]
        word_counts, name_counts = text_counts(Tokens(texts))
        words.append(Bags(word_counts.owners + size, word_counts.terms, word_counts.weights))
        names.append(name_counts.terms)
        size += len(texts)
    uses = np.bincount(np.concatenate([np.zeros(0, np.int64), *names, *(bags.terms for bags in words)]))
    terms = np.flatnonzero(uses)
    idf = np.zeros(len(uses), np.float32)
    idf[terms] = np.log((size + 1) / uses[terms]) / np.log(size + 2)
    topic_terms, topics = np.zeros(0, np.int64), np.zeros((0, TOPIC_DIMENSIONS), np.float32)
    if size >= _TEXTS_FOR_TOPICS:
        counts = Bags.join(words)
        counts = counts.where(~np.isin(counts.terms, Tokens([FUNCTION_WORDS]).terms))
        topic_terms, topics = _latent_topics(counts.weighted(idf[counts.terms]).unit(), size)
    return Bags(np.zeros_like(terms), terms, idf[terms]), topic_terms, topics


def _latent_topics(texts: Bags, size: int) -> tuple[Ints, Floats]:
    """Latent semantic analysis: a vector for each frequent term."""
    from scipy.sparse import csr_array
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    uses = np.bincount(texts.terms)
    frequent = np.flatnonzero(uses >= _FEWEST_USES)
    terms = np.sort(frequent[np.argsort(-uses[frequent], kind="stable")[:_TOPIC_TERMS]])
    if len(terms) <= 4 * TOPIC_DIMENSIONS:
        return terms[:0], np.zeros((0, TOPIC_DIMENSIONS), np.float32)
    columns = np.full(len(uses), -1)
    columns[terms] = np.arange(len(terms))
    texts = texts.where(columns[texts.terms] >= 0)
    matrix = csr_array((texts.weights, (texts.owners, columns[texts.terms])), (size, len(terms)))
    # Threads would sum in another order on another machine.
    with threadpool_limits(1):
        _, _, components = randomized_svd(matrix, TOPIC_DIMENSIONS + 1, n_iter=3, random_state=0)
    # The first component is what all texts share. Evening out the lengths lets rarer terms count too.
    vectors = components[1:].T
    return terms, vectors / np.sqrt(np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
