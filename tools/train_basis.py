"""Rebuild the shipped model of `--system basis`: `python -m tools.train_basis [--heads]`."""

from collections.abc import Iterator

import typer

from indexer.index import Index
from indexer.text.name_runs import NameRuns
from indexer.text.tokens import Tokens
from linker.basis.head_counts import SHIPPED_COUNTS, HeadCounts
from linker.basis.training import Labels, Lesson, fit, with_and_without_text
from linker.batch import Batch
from linker.records import Document, Span
from linker.scheduling import batches
from linker.systems.basis import SHIPPED_MODEL
from linker.training.examples import labelled_queries, on_index
from linker.training.from_links import link_examples
from tools.benchmarks.common import index_folder, set_files

CORPUS_PAGES = 12_000
LINK_PAGES = 900
GUM_WEIGHT = 3.0


def corpus(index: Index) -> Iterator[Document]:
    """Pages with every run of name-like words as a mention. Their links are not read."""
    reserved = set(index.reserved_examples()["page"].tolist())
    for page in sorted(set(range(CORPUS_PAGES)) - reserved):
        text = index.page_text(page)
        tokens = Tokens([text])
        first, stop = NameRuns(tokens).plain
        yield Document(
            text, spans=tuple(map(Span, (tokens.starts[first] - 1).tolist(), (tokens.ends[stop - 1] - 1).tolist()))
        )


def lessons(pages: int = LINK_PAGES) -> list[Lesson]:
    index = Index.open(index_folder())
    gum = on_index(index, labelled_queries(index, *set_files("gum-train")), GUM_WEIGHT)
    return [
        *with_and_without_text(index, gum),
        *with_and_without_text(index.without_reserved_links(), link_examples(index, pages)),
    ]


def main(heads: bool = False) -> None:
    """With --heads, also count P(head | mention) again."""
    if heads:
        index = Index.open(index_folder())
        HeadCounts.count(Batch(index, part) for part in batches(corpus(index)) if part).save(SHIPPED_COUNTS)
    fit(Labels.of(lessons())).save(SHIPPED_MODEL)


if __name__ == "__main__":
    typer.run(main)
