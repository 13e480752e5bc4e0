"""Fitting and measuring a `HashedLinear`."""

import numpy as np
from scipy import sparse

from indexer.entity_types.linear import Features, HashedLinear, softmax
from indexer.records import ENTITY_TYPES

_BATCH_ROWS = 1024
_RATE = 0.15


def as_matrix(features: Features, bits: int) -> sparse.csr_array:
    rows, columns = features.cells(bits)
    cells = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=(features.count, 1 << bits))


def fit(matrix: sparse.csr_array, labels: np.ndarray, epochs: int, dropout: float = 0.2) -> HashedLinear:
    """Softmax regression by AdaGrad. Dropping features at random keeps it from leaning on any one."""
    random = np.random.default_rng(0)
    weights = np.zeros((matrix.shape[1], len(ENTITY_TYPES)), np.float32)
    squares = np.full_like(weights, 0.5)
    for _ in range(epochs):
        for rows in np.array_split(random.permutation(len(labels)), len(labels) // _BATCH_ROWS + 1):
            batch = matrix[rows]
            used, columns = np.unique(batch.indices, return_inverse=True)
            kept = batch.data * (random.random(batch.nnz, np.float32) >= dropout) / np.float32(1 - dropout)
            batch = sparse.csr_array((kept, columns, batch.indptr), shape=(len(rows), len(used)))
            errors = softmax(batch @ weights[used])
            errors[np.arange(len(rows)), labels[rows]] -= 1
            gradient = batch.T @ errors
            squares[used] += gradient**2
            weights[used] -= _RATE * gradient / np.sqrt(squares[used])
    return HashedLinear(np.ascontiguousarray(weights.T))


def predict(model: HashedLinear, matrix: sparse.csr_array) -> np.ndarray:
    return softmax(matrix @ model.weights.T)


def calibration(model: HashedLinear, matrix: sparse.csr_array, labels: np.ndarray) -> float:
    """The factor on the weights that gives held-out examples the greatest likelihood."""
    scores = matrix @ model.weights.T
    factors = np.arange(0.4, 2, 0.05, dtype=np.float32)
    return max(
        factors, key=lambda factor: np.log(softmax(scores * factor)[np.arange(len(labels)), labels] + 1e-9).sum()
    )


def report(title: str, probabilities: np.ndarray, labels: np.ndarray) -> None:
    right = probabilities.argmax(axis=1) == labels
    recalls = [f"{name} {right[labels == at].mean():.3f}" for at, name in enumerate(ENTITY_TYPES) if at in labels]
    confidence = probabilities.max(axis=1).mean()
    print(f"{title}: {len(labels):,}, accuracy {right.mean():.3f}, confidence {confidence:.3f};", *recalls, flush=True)
