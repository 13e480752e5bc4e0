"""Distant supervision: one classifier for each ambiguous string, trained on its Wikipedia links (Stanford-UBC §3)."""

import hashlib
import shutil
from collections import defaultdict
from contextlib import closing, suppress
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Ints
from indexer.io.cache import cache_folder
from indexer.io.errors import InputError
from indexer.io.writing import replacing_bytes
from indexer.store.index import Index
from indexer.text.folding import tidy
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.papers.stanford.heuristic import passes_filters
from linker.papers.stanford.maxent import Maxent
from linker.papers.stanford.span_features import span_features
from linker.ranking.ranking import Ranking, top_title

# Training time and memory grow with the square of this.
MOST_SENSES = 30
_CACHE_BYTES = 512 << 20
# Raise it when the features or the fitting change.
_CACHE_VERSION = 1


class Classifiers:
    """Each string's classifier, trained on first use and kept in the user's cache."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._folder = cache_folder("classifiers")
        self._has_grown = False

    def of(self, string: str, candidates: Ints) -> Maxent | None:
        """Over the candidates, best first, that the string really links to. Nothing unless there are several."""
        links = self._index.link_examples(string)
        senses = candidates[np.isin(candidates, links["row"])][:MOST_SENSES]
        if len(senses) < 2:
            return None
        links = links[np.isin(links["row"], senses)]
        identity = ascii((_CACHE_VERSION, self._index.manifest.generation, string)).encode()
        path = self._folder / f"{hashlib.sha256(identity + links.tobytes()).hexdigest()}.npz"
        # A file that is missing or damaged, or can't be written, only costs the time to train again.
        with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as stream:
            return Maxent(**np.load(stream, allow_pickle=False))
        if classifier := self._train(string, links):
            with suppress(OSError, InputError), replacing_bytes(path) as stream:
                np.savez(stream, **classifier._asdict())
            self._has_grown = True
        return classifier

    def _train(self, string: str, links: NDArray[np.void]) -> Maxent | None:
        places, senses = [], []
        for row, page, start, end in links.tolist():
            text = self._index.page_text(page)
            # The index files links under their normal form, where "Navy" and "navy" are one.
            if tidy(text[start:end]) == string:
                places.append((text, start, end))
                senses.append(row)
        return Maxent.fit(span_features(places), np.array(senses)) if len(set(senses)) > 1 else None

    def close(self) -> None:
        # Another process may be emptying the folder too.
        with suppress(OSError):
            if self._has_grown and sum(path.stat().st_size for path in self._folder.iterdir()) > _CACHE_BYTES:
                shutil.rmtree(self._folder)


def supervised_ranking(batch: Batch, pairs: Pairs) -> Ranking:
    """Rerank the cascade's candidates. A name with no classifier or no context keeps the cascade's scores.

    Whatever the string really links to is in EXCT, so filtering these gives all that the heuristic dictionary would.
    """
    # The links stand in the text of articles, many of which are the KB's entries.
    if not batch.reads_wiki_text:
        return top_title(batch, pairs)
    probabilities, bounds = pairs.scores.copy(), pairs.bounds(len(batch))
    usable = passes_filters(batch.index, batch.names, pairs)
    with closing(Classifiers(batch.index)) as classifiers:
        for string, mentions in _mentions_with_context(batch).items():
            # All mentions of a string have the same candidates.
            own = slice(*bounds[mentions[0] : mentions[0] + 2])
            rows = pairs.rows[own]
            if classifier := classifiers.of(string, rows[usable[own]]):
                places = [(batch.documents[int(batch.owners[at])].text, *batch.spans[at][:2]) for at in mentions]
                by_label = classifier.probabilities(span_features(places))
                positions = bounds[mentions, None] + np.arange(len(rows))
                probabilities[positions] = by_label @ (classifier.labels[:, None] == rows)
    return top_title(batch, pairs, probabilities)


def _mentions_with_context(batch: Batch) -> dict[str, list[int]]:
    has_context = np.diff(batch.tokens.bounds)[batch.owners] > batch.stop - batch.first
    mentions = defaultdict(list)
    for mention in np.flatnonzero(has_context).tolist():
        mentions[batch.names[mention]].append(mention)
    return mentions
