"""Each system is a declaration of the parts that the one pipeline uses. Slow libraries are imported on demand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from indexer.io.errors import KblinkError
from indexer.weights.network import Network
from linker.batch import Batch
from linker.candidates import dictionaries
from linker.candidates.fielded import fielded_candidates
from linker.candidates.pairs import Pairs, no_candidates
from linker.core.settings import Settings
from linker.models import BASIS, DEFAULT_RANKER, SCREEN, TFIDF_RANKER
from linker.nil.by_name import ByString
from linker.nil.context import ByContext
from linker.nil.strategy import NilStrategy
from linker.papers.stanford.search import goog, lucene_engine
from linker.ranking.learned import LearnedRanker
from linker.ranking.model import RankerModel
from linker.ranking.ranking import Ranker, top_title


@dataclass(frozen=True)
class System:
    candidates: Callable[[Batch], Pairs]
    ranker: Ranker = top_title
    nil: Callable[[], NilStrategy] = ByString
    min_confidence_when_found: float = 0.0
    """Nobody asked about a found name, so a doubtful link for it does more harm than none."""
    ranks_own_entries: bool = True
    """Without it, the user's own entries get the ranker that was trained for them."""


def _default(settings: Settings) -> System:
    """A network over all features, for the candidates that a smaller one lets through."""

    @cache
    def loaded() -> Ranker:
        model = DEFAULT_RANKER.load(RankerModel.from_arrays, settings.model)
        return LearnedRanker(model, SCREEN.load(Network.from_arrays))

    # An index of own entries never needs the shipped model, while a fault in the user's must show at once.
    ranker = loaded() if settings.model else lambda batch, pairs: loaded()(batch, pairs)
    return System(fielded_candidates, ranker, ByContext, 0.6, ranks_own_entries=settings.model is not None)


def _tfidf(settings: Settings) -> System:
    """A weighted sum of the link prior, the name match and the TF-IDF similarities."""
    return System(fielded_candidates, LearnedRanker(TFIDF_RANKER.load(RankerModel.from_arrays, settings.model)))


def _heuristic(settings: Settings) -> System:
    from linker.papers.stanford.heuristic import heuristic_candidates

    return System(heuristic_candidates)


def _supervised(settings: Settings) -> System:
    from linker.papers.stanford.supervised import supervised_ranking

    return System(dictionaries.cascade, supervised_ranking)


def _search(settings: Settings) -> System:
    if settings.search_url is None:
        return System(partial(goog, lucene_engine))
    from linker.papers.stanford.mediawiki_search import MediaWikiEngine

    return System(partial(goog, MediaWikiEngine(settings.search_url)))


def _basis(settings: Settings) -> System:
    from linker.papers.basis.inference import Basis, IncrementalClustering
    from linker.papers.basis.model import Model

    parts = Basis(BASIS.load(Model.from_arrays, settings.model), settings.no_kb)
    return System(parts.candidates, parts.rank, partial(IncrementalClustering, parts))


SYSTEMS: dict[str, Callable[[Settings], System]] = {
    "default": _default,
    "tfidf": _tfidf,
    # Stanford-UBC 2011
    "nil": lambda _: System(no_candidates),
    "cascade": lambda _: System(dictionaries.cascade),
    "heuristic": _heuristic,
    "supervised": _supervised,
    "search": _search,
    # Basis 2012
    "basis": _basis,
}


def make_system(settings: Settings) -> System:
    if settings.system not in SYSTEMS:
        raise KblinkError(f"there is no system {settings.system!r}. Choose one of {', '.join(SYSTEMS)}.")
    if settings.search_url is not None and settings.system != "search":
        raise KblinkError("--search-url is only for --system search. Add that, or leave it out.")
    return SYSTEMS[settings.system](settings)
