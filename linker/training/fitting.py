"""Fitting a network by Adam, so that the truth is probable among each mention's candidates and none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from indexer.arrays import Floats, group_starts
from linker.ranking.network import Network, softmax_with_none
from linker.training.table import Table

_MENTIONS_PER_STEP = 128
_WEIGHT_DECAY = 0.3
# Which title a NIL has matters only to clustering, so it counts for less than being NIL.
_TITLE_WEIGHT = 0.5


def fresh_network(table: Table, features: Sequence[str], hidden: Sequence[int], members: int, seed: int = 0) -> Network:
    random = np.random.default_rng(seed)
    sample = table.values[:: 1 + len(table.values) // 100_000, [table.features.index(name) for name in features]]
    sizes = list(pairwise((len(features), *hidden, 1)))
    weights = (random.normal(0, (1 / size[0]) ** 0.5, (members, *size)).astype(np.float32) for size in sizes)
    biases = (np.zeros((members, 1, outputs), np.float32) for _, outputs in sizes)
    means, deviations = sample.mean(axis=0, dtype=np.float64), sample.astype(np.float64).std(axis=0)
    scales = np.maximum(deviations, 0.05).astype(np.float32)
    return Network(tuple(features), means.astype(np.float32), scales, tuple(weights), tuple(biases))


def fit(network: Network, table: Table, epochs: int, rate: float, seed: int = 0) -> Network:
    """A copy of the network, trained further."""
    network = replace(network, weights=tuple(map(np.copy, network.weights)), biases=tuple(map(np.copy, network.biases)))
    parameters = (*network.weights, *network.biases)
    momenta, squares = ([np.zeros_like(array) for array in parameters] for _ in range(2))
    for step, (progress, part) in enumerate(_steps(table, epochs, seed), 1):
        now = rate * min(1, step / 50) * (1 - progress)
        for at, (array, gradient) in enumerate(zip(parameters, _gradients(network, part), strict=True)):
            momenta[at] += 0.1 * (gradient - momenta[at])
            squares[at] += 0.01 * (gradient**2 - squares[at])
            array *= 1 - now * _WEIGHT_DECAY * (at < len(network.weights))
            array -= now * (1 - 0.99**step) ** 0.5 * momenta[at] / (np.sqrt(squares[at]) + 1e-7)
    return network


def _steps(table: Table, epochs: int, seed: int) -> Iterator[tuple[float, Table]]:
    """Mentions are drawn by weight. One whose KB entry is no candidate has no right answer, and is left out."""
    counts = table.mentions["candidates"]
    weights = table.mentions["weight"].astype(np.float64) * (counts > 0) * (table.mentions["nil"] | table.has_truth)
    if not weights.any():
        return
    steps = epochs * -(-np.count_nonzero(weights) // _MENTIONS_PER_STEP)
    drawn = np.random.default_rng(seed).choice(len(weights), (steps, _MENTIONS_PER_STEP), p=weights / weights.sum())
    for step, mentions in enumerate(drawn):
        yield step / steps, table.take(mentions)


def _gradients(network: Network, part: Table) -> list[Floats]:
    """Those of the weights, then those of the biases. Each member has its own loss."""
    layers = network.activations(network.select(part.features, part.values.astype(np.float32)))
    probabilities = softmax_with_none(layers[-1][..., 0], part.owners)
    error = ((probabilities - _targets(probabilities, part)) / len(part.mentions)).astype(np.float32)[..., None]
    weights, biases = [], []
    for depth in reversed(range(len(network.weights))):
        weights.append(layers[depth].swapaxes(-1, -2) @ error)
        biases.append(error.sum(axis=1, keepdims=True))
        if depth:
            error = error @ network.weights[depth].swapaxes(1, 2)
            error *= layers[depth] > 0
    return [*weights[::-1], *biases[::-1]]


def _targets(probabilities: Floats, part: Table) -> Floats:
    """A NIL is any target outside the KB or none, in the shares that the network gives them."""
    owners, about = part.owners, part.mentions
    linked = np.add.reduceat(probabilities * part.in_kb, group_starts(owners), axis=-1)
    any_nil = probabilities * ~part.in_kb / np.maximum(1 - linked, 1e-6)[:, owners]
    exact = np.where(about["nil"], _TITLE_WEIGHT * about["has_row"], 1)[owners]
    return exact * part.is_truth + (1 - exact) * np.minimum(any_nil, 1)
