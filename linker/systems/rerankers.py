"""The fielded query's candidates, reranked."""

from linker.candidates.fielded import fielded_candidates
from linker.nil.by_name import ByString
from linker.nil.context import ByContext
from linker.ranking.learned import SHIPPED_MODELS, LearnedRanker
from linker.settings import Settings
from linker.systems.system import System


def default(settings: Settings) -> System:
    """A network over all features."""
    ranker = LearnedRanker(settings.model or SHIPPED_MODELS / "default.npz")
    return System(fielded_candidates, ranker, ByContext, min_confidence_when_found=0.6)


def tfidf(settings: Settings) -> System:
    """A weighted sum of the link prior, the name match and the TF-IDF similarities."""
    return System(fielded_candidates, LearnedRanker(settings.model or SHIPPED_MODELS / "tfidf.npz"), ByString)
