import numpy as np
import pytest

from indexer.weights.files import fingerprint_of
from tools.train.steps import STEPS, changed_since

SHIPPED = [weights for step in STEPS.values() for weights in step.writes]


def test_every_shipped_file_is_rebuilt_after_those_that_it_depends_on(pytestconfig):
    on_disk = {path for package in ("indexer", "linker") for path in (pytestconfig.rootpath / package).rglob("*.npz")}
    assert {weights.path for weights in SHIPPED} == on_disk
    for at, weights in enumerate(SHIPPED):
        assert {*weights.needs, *weights.trained_after} <= {*SHIPPED[:at]}, weights.name


@pytest.mark.parametrize("weights", SHIPPED, ids=lambda weights: weights.name)
def test_a_shipped_file_is_current_and_made_with_the_other_shipped_weights(weights):
    with np.load(weights.path) as stored:
        assert stored["format_version"] == len(weights.migrations) + 1 and stored["inputs"].size
        assert weights.fingerprint == fingerprint_of(dict(stored))
    assert not changed_since(weights)
