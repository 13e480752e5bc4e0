"""Rebuild the shipped model of `--system basis`: `python -m tools.train_basis [--heads]`."""

from collections.abc import Iterator

import typer

from indexer.index import Index
from indexer.text.name_runs import NameRuns
from indexer.text.tokens import Tokens
from linker.basis.head_counts import SHIPPED_COUNTS, HeadCounts
from linker.basis.training import Labels, Lesson, fit, under_all_settings
from linker.batch import Batch
from linker.records import Document, Span
from linker.scheduling import batches
from linker.settings import Settings
from linker.systems.basis import SHIPPED_MODEL
from linker.training.examples import folds, labelled_queries, on_index
from linker.training.from_links import link_examples
from tools.benchmarks.common import index_folder, set_files

CORPUS_PAGES = 12_000
LINK_PAGES = 900
GUM_WEIGHT = 3.0
_WITHOUT_LINKS = 8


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
    index, without_links = Index.open(index_folder()), Index.open(index_folder("kb-only"))
    links = link_examples(index, pages)
    gum = on_index(index, labelled_queries(index, *set_files("gum-train")), GUM_WEIGHT)
    return [
        *under_all_settings(index, gum),
        *under_all_settings(index.without_reserved_links(), links),
        Lesson(without_links, on_index(without_links, [*gum, *folds(links, _WITHOUT_LINKS)[1]]), Settings()),
    ]


def main(heads: bool = False) -> None:
    """With --heads, also count P(head | mention) again."""
    if heads:
        index = Index.open(index_folder())
        HeadCounts.count(Batch(index, part) for part in batches(corpus(index)) if part).save(SHIPPED_COUNTS)
    fit(Labels.of(lessons())).save(SHIPPED_MODEL)


if __name__ == "__main__":
    typer.run(main)
