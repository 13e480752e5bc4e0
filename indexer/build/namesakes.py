"""Telling a table's row from an article that only shares its name, as the firm Apple does the fruit's."""

from collections.abc import Sequence

import numpy as np

from indexer.arrays import Flags
from indexer.build.description import type_probabilities
from indexer.records import Entry

_LEAST_AGREEMENT = 0.15


def are_namesakes(entries: Sequence[Entry], articles: Sequence[Entry]) -> Flags:
    """Whether the types of each pair clash. Where either is a bare name, nothing says that they differ."""
    agreement = np.einsum("ik,ik->i", type_probabilities(entries, {}), type_probabilities(articles, {}))
    described = [all(one.type or one.text for one in pair) for pair in zip(entries, articles, strict=True)]
    return (agreement < _LEAST_AGREEMENT) & np.array(described, bool)
