"""How far a run's confidences can be trusted. An answer is right with the gold's KB id, or NIL on both sides."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from linker.evaluation.scores import Answers

BINS = 10


class Outcome(NamedTuple):
    confidence: float
    right: bool


class CoveragePoint(NamedTuple):
    """The share of answers at or above a confidence, and how many of those are right."""

    confidence: float
    coverage: float
    precision: float


def outcomes(gold: Answers, run: Answers) -> list[Outcome]:
    """One for each gold query, or none unless all of them have a confidence from 0 to 1."""
    found = []
    for query_id, truth in gold.items():
        answer = run[query_id]
        if answer.confidence is None or not 0 <= answer.confidence <= 1:
            return []
        found.append(Outcome(answer.confidence, answer.kb_id == truth.kb_id))
    return found


def expected_calibration_error(gold: Answers, run: Answers) -> float | None:
    """None when the run has no confidences."""
    found = outcomes(gold, run)
    return calibration_error(found) if found else None


def calibration_error(results: Iterable[tuple[float, bool]], bins: int = BINS) -> float:
    """The mean gap between confidence and accuracy, over bins of equal count."""
    # Equal confidences share their accuracy, or the order of the queries would decide which bin gets the errors.
    gaps = [confidence - right / count for confidence, count, right in _levels(results) for _ in range(count)]
    edges = [len(gaps) * number // bins for number in range(bins + 1)]
    return sum(abs(sum(gaps[start:end])) for start, end in pairwise(edges)) / max(len(gaps), 1)


def precision_coverage(results: Iterable[tuple[float, bool]]) -> list[CoveragePoint]:
    """A point for each confidence that occurs, from the highest down."""
    levels = _levels(results)
    total = sum(count for _, count, _ in levels)
    points = []
    kept = kept_right = 0
    for confidence, count, right in reversed(levels):
        kept, kept_right = kept + count, kept_right + right
        points.append(CoveragePoint(confidence, kept / total, kept_right / kept))
    return points


def _levels(results: Iterable[tuple[float, bool]]) -> list[tuple[float, int, int]]:
    """Each confidence, rising, with its number of answers and of right ones."""
    levels = []
    for confidence, tied in groupby(sorted(results), key=lambda result: result[0]):
        rights = [right for _, right in tied]
        levels.append((confidence, len(rights), sum(rights)))
    return levels
