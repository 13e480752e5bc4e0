"""What stands around mentions, as rectangular arrays, which NumPy weighs and sorts far faster than ragged ones.

The axes are (mention, column). The columns go outwards: just before the mention, just after it, two before, and so on.
"""

from functools import lru_cache

import numpy as np

from indexer.arrays import Flags, Floats, Ints


def around(first: Ints, stop: Ints, lowest: Ints, end: Ints, reach: int) -> tuple[Ints, Flags]:
    """The positions within reach of each span, and which of them lie from `lowest` up to `end`."""
    steps = np.arange(reach)
    positions = np.empty((len(first), 2 * reach), np.int64)
    positions[:, ::2], positions[:, 1::2] = first[:, None] - 1 - steps, stop[:, None] + steps
    return positions, (positions >= lowest[:, None]) & (positions < end[:, None])


@lru_cache(1 << 10)
def nearness(columns: int, half_weight: float) -> Floats:
    """A weight for each column: 1 beside the mention, and a half at the distance `half_weight`. Read only."""
    return (half_weight / (half_weight + np.arange(columns) // 2)).astype(np.float32)
