"""Searching Lucene with few calls into Java, since each costs as much as a small query."""

from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from indexer.lucene.jvm import doc_ids, is_forked, java_class, open_directory, using_java
from indexer.lucene.query import Field

_REMEMBERED_QUERIES, _LARGEST_REMEMBERED = 30_000, 600
_DAMAGED = "the index is damaged. Build it again"
# Anserini stores a field of this name without indexing it.
STORED_FIELD = "entity"


class LuceneSearcher:
    """Searches the Lucene folders of an index as one. A hit's doc id is its row."""

    def __init__(self, folders: Sequence[Path]) -> None:
        with using_java(_DAMAGED):
            directory_reader = java_class("org.apache.lucene.index.DirectoryReader")
            readers = [directory_reader.open(open_directory(folder)) for folder in folders]
            self._reader = java_class("org.apache.lucene.index.MultiReader")(*readers)
            # Without length normalisation, an entity with many anchors is no worse a match for one of them.
            self._by_name = self._searcher(saturation=3.0, length_weight=0.0)
            self._by_text = self._searcher(saturation=1.2, length_weight=0.5)
            analyzer = java_class("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
            self._parser = java_class("org.apache.lucene.queryparser.classic.QueryParser")(Field.TEXT.value, analyzer)
            self._stored = self._reader.storedFields()
        self._recent: dict[tuple[str, int, bool], array[int]] = {}

    def _searcher(self, saturation: float, length_weight: float) -> Any:
        searcher = java_class("org.apache.lucene.search.IndexSearcher")(self._reader.getContext())
        similarity = java_class("org.apache.lucene.search.similarities.BM25Similarity")
        searcher.setSimilarity(similarity(saturation, length_weight))
        searcher.setQueryCache(None)
        return searcher

    def search(self, queries: Sequence[str], limit: int, full_text: bool = False) -> list[list[int]]:
        """The best rows for each query, best first."""
        with using_java("the search failed"):
            return [self._hits(query, limit, full_text).tolist() if query else [] for query in queries]

    def _hits(self, query: str, limit: int, full_text: bool) -> "array[int]":
        if (hits := self._recent.get((query, limit, full_text))) is None:
            searcher = self._by_text if full_text else self._by_name
            hits = array("i", doc_ids(searcher.search(self._parser.parse(query), limit)))
            if len(self._recent) >= _REMEMBERED_QUERIES:
                self._recent.clear()
            if len(query) + len(hits) <= _LARGEST_REMEMBERED:
                self._recent[query, limit, full_text] = hits
        return hits

    def stored(self, row: int) -> str:
        with using_java(_DAMAGED):
            return str(self._stored.document(row).get(STORED_FIELD))

    def close(self) -> None:
        if not is_forked():
            with using_java(_DAMAGED):
                self._recent.clear()
                self._reader.close()
