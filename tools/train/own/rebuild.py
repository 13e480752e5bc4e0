"""Trains the two networks that rank a user's own entries, and those that leave one domain out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from indexer.weights.network import Network
from linker.models import OWN_RANKER, OWN_SCREEN
from linker.own.first_look import Scene
from linker.own.ranker import shortlist
from linker.training.fitting import fit, fresh_network
from linker.training.table import Table
from tools.data.own_sets import DOMAINS, model_without
from tools.train.own import from_sets, from_wikipedia
from tools.train.own.scenario import Scenario, table_of

# The screen sees no domain that is measured, so one screen serves for every domain that is left out.
SCREEN_DOMAINS = (from_wikipedia.DOMAIN, "papers")
_LEAST_SCALE = 0.15
_WIKIPEDIA_WEIGHT = 0.5
# A ranker that leans on a few features does badly where a new domain misleads them.
_DROPOUT = 0.08
# Where the entry is in the KB but no candidate, every link is wrong, but so is NIL.
_MISSED_WEIGHT = 0.4


def weighted(scenarios: Sequence[Scenario], tables: Iterable[Table]) -> Table:
    """A scenario counts by the root of its size, so that no large one decides alone."""
    parts = []
    for scenario, table in zip(scenarios, tables, strict=True):
        if table.features:
            mentions = table.mentions.copy()
            weight = scenario.weight * (_WIKIPEDIA_WEIGHT if scenario.domain == from_wikipedia.DOMAIN else 1)
            mentions["weight"] *= weight / np.sqrt((mentions["weight"] * (mentions["candidates"] > 0)).sum() + 100)
            mentions["weight"] *= np.where(mentions["nil"] & mentions["has_row"], _MISSED_WEIGHT, 1)
            mentions["has_row"] = False
            parts.append(replace(table, mentions=mentions))
    return Table.join(parts)


def _fresh(table: Table, features: Sequence[str], hidden: Sequence[int], members: int) -> Network:
    """A feature that is rare in training may be common in a user's KB, so its scale must not magnify it."""
    network = fresh_network(table, features, hidden, members)
    return replace(network, scales=np.maximum(network.scales, np.float32(_LEAST_SCALE)))


def train_screen(scenarios: Sequence[Scenario]) -> Network:
    chosen = [one for one in scenarios if one.domain in SCREEN_DOMAINS]
    table = weighted(chosen, (table_of(one, Scene.options) for one in chosen))
    features = [name for name in table.features if not name.startswith("examples/")]
    return fit(_fresh(table, features, (32,), 1), table, epochs=3, rate=0.004)


def train_ranker(scenarios: Sequence[Scenario], tables: Mapping[str, Table], left_out: str = "") -> Network:
    chosen = [one for one in scenarios if one.domain != left_out]
    table = weighted(chosen, (tables[one.name] for one in chosen))
    return fit(_fresh(table, table.features, (64, 32), 3), table, epochs=4, rate=0.003, dropout=_DROPOUT)


def main() -> None:
    scenarios = [*from_wikipedia.scenarios(), *from_sets.scenarios()]
    screen = train_screen(scenarios)
    OWN_SCREEN.save(screen.to_arrays())
    tables = {one.name: table_of(one, partial(shortlist, screen)) for one in scenarios}
    OWN_RANKER.save(train_ranker(scenarios, tables).to_arrays())
    for domain in sorted(set(DOMAINS.values()) - set(SCREEN_DOMAINS)):
        OWN_RANKER.save(train_ranker(scenarios, tables, domain).to_arrays(), model_without(domain))
