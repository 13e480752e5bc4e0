"""The reranker: a network over the candidates' features."""

from functools import cached_property
from pathlib import Path

import numpy as np

from indexer.arrays import Floats
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.features.extraction import extract
from linker.ranking.network import Network, softmax_with_none
from linker.ranking.ranking import NO_PAIR, Evidence, Ranking, grouped_evidence, in_kb, likeliest_answer

SHIPPED_MODELS = Path(__file__).parent.parent / "models"
_PATH_STEPS = 8


class LearnedRanker:
    def __init__(self, model: Path) -> None:
        self._network = Network.load(model)

    def __call__(self, batch: Batch, pairs: Pairs) -> Ranking:
        network = self._network
        parts = [network.select(names, values) for names, values in extract(batch, pairs)] if len(pairs) else []
        scores = np.concatenate([np.zeros(0, np.float32), *map(network.scores, parts)])
        probabilities, inside = softmax_with_none(scores, pairs.mentions), in_kb(batch, pairs)
        choices, confidences = likeliest_answer(pairs.mentions, probabilities, inside, len(batch))
        trust = network.trust
        confidences *= np.where(np.append(inside, False)[choices], trust.link, trust.nil)
        confidences[np.diff(pairs.bounds(len(batch))) == 0] = trust.unknown_name
        probabilities *= np.where(inside, trust.link, trust.nil)
        return Ranking(probabilities, choices, confidences, _Explainer(network, parts))


class _Explainer:
    """Splits the difference between two scores among the feature groups, by integrated gradients."""

    def __init__(self, network: Network, parts: list[Floats]) -> None:
        self._network, self._parts = network, parts

    @cached_property
    def _inputs(self) -> Floats:
        """The last row, which `NO_PAIR` picks, is an average candidate."""
        return np.vstack([*self._parts, np.zeros(len(self._network.features), np.float32)])

    def __call__(self, winner: int, rival: int) -> Evidence:
        if winner == rival == NO_PAIR:
            return ()
        network, start, change = self._network, self._inputs[rival], self._inputs[winner] - self._inputs[rival]
        path = start + change * ((np.arange(_PATH_STEPS, dtype=np.float32) + 0.5) / _PATH_STEPS)[:, None]
        layers = network.activations(path)
        gradient = np.ones_like(layers[-1])
        for depth in reversed(range(len(network.weights))):
            gradient = gradient @ network.weights[depth].swapaxes(1, 2) * (layers[depth] > 0 if depth else 1)
        return grouped_evidence(network.features, gradient.mean(axis=(0, 1)) * change)
