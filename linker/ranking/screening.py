"""A first, quick look at the candidates, which leaves the few that have a chance for the reranker."""

from functools import partial

import numpy as np

from indexer.arrays import Flags, Ints, ranks
from linker.features.extraction import Features, Screen
from linker.ranking.model_files import SHIPPED_MODELS
from linker.ranking.network import Network, softmax_with_none

SCREEN_FILE = SHIPPED_MODELS / "screen.npz"
# On held-out documents this keeps a fifth of the candidates, and loses no more right answers than it gains.
_LEAST_CHANCE = 0.005
# An explanation needs a rival.
_ALWAYS_KEPT = 2


def screen_by(network: Network, quick: Features, mentions: Ints) -> Flags:
    chances = softmax_with_none(network.scores(quick.names, quick.values), mentions)
    kept = chances >= _LEAST_CHANCE
    kept[np.argsort(2 * mentions - chances.astype(np.float64))[ranks(mentions) < _ALWAYS_KEPT]] = True
    return kept


def shipped_screen() -> Screen:
    return partial(screen_by, Network.load(SCREEN_FILE))
