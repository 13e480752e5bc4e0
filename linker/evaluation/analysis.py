"""How hard a query set is, by the two measures of the Basis paper."""

from collections.abc import Iterable
from typing import NamedTuple

from linker.evaluation.measures import ratio
from linker.evaluation.scores import Answers
from linker.formats.tac_queries import Query


class Difficulty(NamedTuple):
    """As §2 of the paper defines the two words. Its §5.2 swaps them."""

    ambiguity: float
    """The mean number of entities that a name stands for."""
    variety: float
    """The mean number of names that an entity goes by."""


def difficulty(queries: Iterable[Query], gold: Answers) -> Difficulty:
    """Names are compared as written. A bare `NIL` tells no entity, so it counts as one for each name."""
    senses = set()
    for query in queries:
        if answer := gold.get(query.id):
            senses.add((query.name, (answer.cluster, query.name if answer.link == "NIL" else "")))
    names, entities = {name for name, _ in senses}, {entity for _, entity in senses}
    return Difficulty(ratio(len(senses), len(names)), ratio(len(senses), len(entities)))
