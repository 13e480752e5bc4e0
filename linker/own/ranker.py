"""Scoring the user's own entries: a quick first look at every candidate, and a second at the likely ones."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from indexer.arrays import Floats
from indexer.weights.network import Network, softmax_with_none
from linker.models import OWN_RANKER, OWN_SCREEN
from linker.own.columns import Columns, as_matrix, behind_best, best_first, highest, total
from linker.own.first_look import Options, Scene
from linker.own.second_look import second_look

_MOST_LOOKED_AT, _LOOKED_AT_WHEN_SURE = 8, 3
_NEAREST_LOOKED_AT = 4
_TIE = 0.1
_SURE = 0.9
# In log odds, for each `Origin`: how far a candidate may be behind the best, and behind none.
_FARTHEST_BEHIND = np.array([9.0, 9.0, 6.0, 4.0])
_LOWEST_SCORE = np.array([-np.inf, -np.inf, -6.0, -4.5])


def scores_of(network: Network, columns: Columns) -> Floats:
    """Rounded, since the last bits vary with a row's place in the batch, and must not break a tie."""
    return network.scores(tuple(columns), as_matrix(columns)).round(3)


def shortlist(screen: Network, scene: Scene) -> Options:
    """The likely candidates, each mention's best first, with all their features."""
    options = scene.options()
    scores = scores_of(screen, options.columns)
    chances = softmax_with_none(scores, options.mentions)
    order, ranks = best_first(options.mentions, _with_ties_broken(scene, options, scores))
    mentions = options.mentions
    origins = scene.batch.origins[mentions]
    is_likely = (behind_best(mentions, scores) < _FARTHEST_BEHIND[origins]) & (scores > _LOWEST_SCORE[origins])
    count = len(scene.batch)
    is_sure = (highest(mentions, chances, count) >= _SURE)[mentions]
    is_kept = (ranks < np.where(is_sure[order], _LOOKED_AT_WHEN_SURE, _MOST_LOOKED_AT)) & is_likely[order]
    # The screen has not learnt what a KB's own vectors are worth, nor a user's examples.
    by_vector, vector_ranks = best_first(mentions, options.columns["name/taught vector of entry"])
    is_near = np.zeros(len(scores), bool)
    is_near[by_vector[vector_ranks < _NEAREST_LOOKED_AT]] = scene.roster.trust_in_vectors > 0
    is_near &= (total(mentions, is_likely, count) > 0)[mentions] & ~is_sure
    kept = order[is_kept | (is_near | (options.columns["examples/uses"] > 0))[order]]
    options = options.where(kept)
    return replace(options, columns=second_look(scene, options, chances[kept])) if len(kept) else options


def _with_ties_broken(scene: Scene, options: Options, scores: Floats) -> Floats:
    """The screen reads no description, which may be all that tells a crowd of namesakes apart."""
    mentions = options.mentions
    is_tied = behind_best(mentions, scores) < _TIE
    is_tied &= (total(mentions, is_tied, len(scene.batch)) > _MOST_LOOKED_AT)[mentions]
    return scores + scene.overlap(mentions, options.entries, is_tied)[1] if is_tied.any() else scores


class OwnModel(NamedTuple):
    screen: Network
    ranker: Network

    @classmethod
    @cache
    def load(cls, ranker: Path | None = None) -> Self:
        return cls(OWN_SCREEN.load(Network.from_arrays), OWN_RANKER.load(Network.from_arrays, ranker))
