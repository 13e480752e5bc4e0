"""Rebuild the shipped screen, and the `default` and `tfidf` models: `python -m tools.train ranker`."""

from collections.abc import Sequence
from itertools import cycle

from indexer.weights.network import Network, softmax_with_none
from linker.models import DEFAULT_RANKER, SCREEN, TFIDF_RANKER
from linker.ranking.model import RankerModel
from linker.ranking.screening import have_a_chance
from linker.training.calibration import calibration, table_scores
from linker.training.fitting import fit, fresh_network
from linker.training.table import Table
from tools.train.ranker.mixture import Part, parts
from tools.train.ranker.twins import with_twins_merged

HIDDEN_UNITS, MEMBERS, EPOCHS, RATE = (64, 32), 4, 7, 0.004
SCREEN_UNITS = (32,)
# The ranker never meets hopeless candidates, and trains three times as fast without them.
_LEAST_CHANCE_IN_TRAINING = 0.001
_FIRST_TERM_FEATURE = "name match/loose spelling"
TFIDF_GROUPS = ("link prior", "name match", "fuller name", "text TF-IDF", "link context TF-IDF", "facts and qualifier")
# Wikipedia's ordinary links are easier than what users bring.
_CALIBRATING_KINDS = ("gum", "contested")


def in_groups(features: Sequence[str], groups: Sequence[str]) -> list[str]:
    return [feature for feature in features if feature.partition("/")[0] in groups]


def trained(table: Table, features: Sequence[str], members: int, hidden: Sequence[int] = HIDDEN_UNITS) -> Network:
    """Each member meets the examples in its own order. Mending labels is a guess, so every other one does without."""
    tables = zip(range(members), cycle([with_twins_merged(table), table]), strict=False)
    networks = [fit(fresh_network(own, features, hidden, 1, seed), own, EPOCHS, RATE, seed) for seed, own in tables]
    return Network.together(networks)


def shipped(data: list[Part], features: Sequence[str], members: int, hidden: Sequence[int]) -> RankerModel:
    """Calibrated on held-out documents, then fitted again to all."""
    held_out = Table.join(
        [part.held_out for part in data if part.condition == "full" and part.kind in _CALIBRATING_KINDS]
    )
    network = trained(Table.join([part.training for part in data]), features, members, hidden)
    sharpness, trust = calibration(network, with_twins_merged(held_out))
    print("sharpness and trust:", sharpness, trust)
    everything = Table.join([table for part in data for table in (part.training, part.held_out)])
    return RankerModel(trained(everything, features, members, hidden).rescaled(sharpness), trust)


def screened(screen: Network, table: Table) -> Table:
    chances = softmax_with_none(table_scores(screen, table), table.owners)
    return table.with_candidates(have_a_chance(chances, table.owners, _LEAST_CHANCE_IN_TRAINING))


def main() -> None:
    data = list(parts())
    features = data[0].training.features
    quick = features[: features.index(_FIRST_TERM_FEATURE)]
    screen = trained(Table.join([part.training for part in data]), quick, 1, SCREEN_UNITS)
    SCREEN.save(screen.to_arrays())
    likely = [
        part._replace(training=screened(screen, part.training), held_out=screened(screen, part.held_out))
        for part in data
    ]
    DEFAULT_RANKER.save(shipped(likely, features, MEMBERS, HIDDEN_UNITS).to_arrays())
    linear = [*in_groups(features, TFIDF_GROUPS), "situation/in KB"]
    TFIDF_RANKER.save(shipped([part for part in data if part.condition == "full"], linear, 1, ()).to_arrays())
