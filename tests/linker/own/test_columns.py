import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linker.own.columns import best_first, lead

ROWS = st.lists(st.tuples(st.integers(0, 3), st.floats(-1e6, 1e6, width=32) | st.sampled_from([0.0, 0.5])), min_size=1)


def arrays(rows):
    return np.array([owner for owner, _ in rows]), np.array([value for _, value in rows], np.float32)


@given(ROWS)
def test_the_best_come_first_and_ties_keep_their_order(rows):
    order, _ = best_first(*arrays(rows))
    assert order.tolist() == sorted(range(len(rows)), key=lambda at: (rows[at][0], -rows[at][1]))


@given(ROWS)
def test_a_lead_is_over_every_rival_and_zero(rows):
    owners, values = arrays(rows)
    for at, found in enumerate(lead(owners, values)):
        rivals = np.delete(values, at)[np.delete(owners, at) == owners[at]]
        assert found == max(values[at] - rivals.max(initial=0), 0)
