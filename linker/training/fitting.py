"""Fitting a network, so that the truth is probable among each mention's candidates and none."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from indexer.arrays import Floats, group_starts
from indexer.weights.fitting import LossGradient, fit_network
from indexer.weights.network import Network, softmax_with_none
from linker.training.table import Table

_MENTIONS_PER_STEP = 128
# Which title a NIL has matters only to clustering, so it counts for less than being NIL.
_TITLE_WEIGHT = 0.5


def fresh_network(table: Table, features: Sequence[str], hidden: Sequence[int], members: int, seed: int = 0) -> Network:
    sample = table.values[:: 1 + len(table.values) // 100_000, [table.features.index(name) for name in features]]
    return Network.untrained(features, sample, hidden, members, seed)


def fit(network: Network, table: Table, epochs: int, rate: float, seed: int = 0, dropout: float = 0) -> Network:
    """Mentions are drawn by weight. One whose KB entry is no candidate has no right answer, and is left out.

    Each step hides the share `dropout` of the features.
    """
    counts = table.mentions["candidates"]
    weights = table.mentions["weight"].astype(np.float64) * (counts > 0) * (table.mentions["nil"] | table.has_truth)
    if not weights.any():
        return network
    count = epochs * -(-int(np.count_nonzero(weights)) // _MENTIONS_PER_STEP)
    random = np.random.default_rng(seed)
    drawn = random.choice(len(weights), (count, _MENTIONS_PER_STEP), p=weights / weights.sum())

    def step(part: Table) -> tuple[Floats, LossGradient]:
        shown = (random.random(len(network.features)) >= dropout) / np.float32(1 - dropout)
        return network.select(part.features, part.values.astype(np.float32)) * shown, partial(_loss_gradient, part)

    return fit_network(network, map(step, map(table.take, drawn)), count, rate)


def _loss_gradient(part: Table, scores: Floats) -> Floats:
    probabilities = softmax_with_none(scores, part.owners)
    return (probabilities - _targets(probabilities, part)) / len(part.mentions)


def _targets(probabilities: Floats, part: Table) -> Floats:
    """A NIL is any target outside the KB or none, in the shares that the network gives them."""
    owners, about = part.owners, part.mentions
    linked = np.add.reduceat(probabilities * part.in_kb, group_starts(owners), axis=-1)
    any_nil = probabilities * ~part.in_kb / np.maximum(1 - linked, 1e-6)[:, owners]
    exact = np.where(about["nil"], _TITLE_WEIGHT * about["has_row"], 1)[owners]
    return exact * part.is_truth + (1 - exact) * np.minimum(any_nil, 1)
