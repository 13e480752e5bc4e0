"""A first, quick look at the candidates, which leaves the few that have a chance for the reranker."""

import numpy as np

from indexer.arrays import Flags, Floats, Ints, ranks
from indexer.weights.network import Network, softmax_with_none
from linker.ranking.features.extraction import Features

# On held-out documents this keeps a fifth of the candidates, and loses no more right answers than it gains.
_LEAST_CHANCE = 0.005
# An explanation needs a rival.
_ALWAYS_KEPT = 2


def have_a_chance(chances: Floats, mentions: Ints, least: float = _LEAST_CHANCE) -> Flags:
    kept = chances >= least
    kept[np.argsort(2 * mentions - chances.astype(np.float64))[ranks(mentions) < _ALWAYS_KEPT]] = True
    return kept


class Screening:
    """That of one batch's pairs. It is a `Screen` for `extract`."""

    def __init__(self, network: Network, pair_count: int) -> None:
        self._network = network
        self.left_out: Floats = np.zeros(pair_count, np.float32)
        """The chance of each pair that was left out, and zero for the others."""

    def __call__(self, quick: Features, mentions: Ints) -> Flags:
        chances = softmax_with_none(self._network.scores(quick.names, quick.values), mentions)
        kept = have_a_chance(chances, mentions)
        self.left_out[quick.places] = chances * ~kept
        return kept
