"""Rebuild the models behind `--nil context` from the benchmark's wiki pages and `gum-train`."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import Any

from indexer.store.index import Index
from linker.core.settings import Settings
from linker.models import NIL_SCORER
from linker.pipeline import Pipeline
from linker.training.pages import reserved_pages
from linker.training.queries import labelled_queries
from tools.data.sets import index_folder, set_files
from tools.printing import print_table
from tools.train.nil import made_up, streams
from tools.train.nil.corpus import Corpus, split_corpus
from tools.train.nil.scorer import Stream, Trial, trained_scorer

_HELD_OUT_EVERY = 4
_SHIFTS = (-0.5, 0.0, 0.5, 1.0, 1.5)


def make_streams(corpus: Corpus) -> tuple[list[Stream], list[Stream]]:
    """Those to train on, and those of other people and documents to choose the threshold on."""
    index, random = corpus.index.without_reserved_links(), Random(0)
    with_kb, without_kb = Pipeline(index, Settings()), Pipeline(index, Settings(no_kb=True))

    def made(sources: list[list[Any]], names: int) -> Iterator[Stream]:
        people, others, pages, gum = sources
        maker = made_up.Maker(index, people, others, random)
        yield Stream.of("made-up people", without_kb, maker.people(names, shared=0.16))
        yield Stream.of("made-up namesakes", without_kb, maker.people(names // 30, shared=1))
        yield Stream.of("made-up firms and places", without_kb, maker.others(names // 2, shared=0.05))
        for setting, pipeline, weight in (("", with_kb, 2), (", no KB", without_kb, 0.7)):
            yield Stream.of(f"pages{setting}", pipeline, streams.whole_pages(pages, random), weight)
            yield Stream.of(f"short pieces{setting}", pipeline, streams.short_pieces(pages, random), 2 * weight)
            yield Stream.of(f"contested names{setting}", pipeline, streams.contested_names(pages), weight / 2)
            yield Stream.of(f"gum-train{setting}", pipeline, gum, 4 * weight)

    gum = labelled_queries(index, *set_files("gum-train"))
    sources: list[list[Any]] = [*made_up.people_and_others(corpus), [*reserved_pages(index).values()], gum]
    training = [[item for at, item in enumerate(items) if at % _HELD_OUT_EVERY] for items in sources]
    return list(made(training, 2_400)), list(made([items[::_HELD_OUT_EVERY] for items in sources], 900))


def main() -> None:
    _, for_scorer = split_corpus(Index.open(index_folder()))
    training, held_out = make_streams(for_scorer)
    scorer = trained_scorer(training)
    scores = {
        shift: [Trial(stream, scorer.rescaled(shift=shift)).score().f1 for stream in held_out] for shift in _SHIFTS
    }
    rows = zip((stream.name for stream in held_out), *scores.values(), strict=True)
    print_table(["Held-out B³ F1", *(f"shift {shift}" for shift in _SHIFTS)], rows)
    NIL_SCORER.save(scorer.rescaled(shift=max(_SHIFTS, key=lambda shift: fmean(scores[shift]))).to_arrays())
