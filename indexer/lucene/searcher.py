"""Searching Lucene with few calls into Java, since each costs as much as a small query."""

from array import array
from collections.abc import Sequence
from pathlib import Path

from indexer.lucene.batching import SearchMany, searching_many
from indexer.lucene.jvm import is_forked, java_class, open_directory, using_java
from indexer.lucene.query import Field

_REMEMBERED_QUERIES, _LARGEST_REMEMBERED = 30_000, 600
NAME_SATURATION = 3.0
# BM25's saturation and length weight. With none of the latter, an entity with many anchors is no worse a match for one.
_FOR_NAMES, _FOR_TEXT = (NAME_SATURATION, 0.0), (1.2, 0.5)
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
            self._stored = self._reader.storedFields()
        self._searches: dict[bool, SearchMany] = {}
        self._recent: dict[tuple[str, int, bool], array[int]] = {}

    def _new_search(self, full_text: bool) -> SearchMany:
        searcher = java_class("org.apache.lucene.search.IndexSearcher")(self._reader.getContext())
        similarity = java_class("org.apache.lucene.search.similarities.BM25Similarity")
        searcher.setSimilarity(similarity(*(_FOR_TEXT if full_text else _FOR_NAMES)))
        searcher.setQueryCache(None)
        analyzer = java_class("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
        parser = java_class("org.apache.lucene.queryparser.classic.QueryParser")(Field.TEXT.value, analyzer)
        return searching_many(parser, searcher)

    def search(self, queries: Sequence[str], limit: int, full_text: bool = False) -> list[list[int]]:
        """The best rows for each query, best first."""
        with using_java("the search failed"):
            hits = {query: self._recent.get((query, limit, full_text)) for query in queries if query}
            if unknown := [query for query, known in hits.items() if known is None]:
                if full_text not in self._searches:
                    self._searches[full_text] = self._new_search(full_text)
                for query, found in zip(unknown, self._searches[full_text](unknown, limit), strict=True):
                    hits[query] = self._remembered((query, limit, full_text), array("i", found))
            return [rows.tolist() if (rows := hits.get(query)) else [] for query in queries]

    def _remembered(self, search: tuple[str, int, bool], rows: array[int]) -> array[int]:
        if len(self._recent) >= _REMEMBERED_QUERIES:
            self._recent.clear()
        if len(search[0]) + len(rows) <= _LARGEST_REMEMBERED:
            self._recent[search] = rows
        return rows

    def stored(self, row: int) -> str:
        with using_java(_DAMAGED):
            return str(self._stored.document(row).get(STORED_FIELD))

    def close(self) -> None:
        if not is_forked():
            with using_java(_DAMAGED):
                self._recent.clear()
                self._reader.close()
