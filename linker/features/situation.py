"""What kind of thing the mention and the candidate are, and how much there is to go on."""

import numpy as np

from indexer.arrays import Flags
from indexer.records import ENTITY_TYPES
from linker.batch import Batch
from linker.features.view import Columns, PairView
from linker.mentions.forms import Form


def type_agreement(view: PairView) -> Columns:
    entity, mention = view.records["types"] * np.float32(1 / 255), view.batch.type_views[view.mentions]
    agreement = np.log(np.einsum("ik,ivk->vi", entity, mention) + 0.02)
    columns = view.with_margins(dict(zip(("agreement", "context agrees", "head agrees"), agreement, strict=True)))
    for at, name in enumerate(ENTITY_TYPES):
        columns |= {f"entity is {name}": entity[:, at], f"mention is {name}": mention[:, 0, at]}
    return columns | {
        "head is PER": mention[:, 2, 0],
        "head is alike": np.einsum("ik,ik->i", mention[:, 0], mention[:, 2]),
    }


def _at(flags: Flags, positions: np.ndarray) -> Flags:
    """False past either end."""
    return np.append(flags, False)[np.minimum(positions, len(flags))]


def _about_mentions(batch: Batch) -> Columns:
    runs, lengths = batch.runs, batch.stop - batch.first
    continues = runs.name_like & runs.joined & np.roll(runs.name_like, 1)
    common = np.append(0, runs.common.cumsum())
    caseless = _at(runs.caseless, batch.first)
    return {
        "one word": lengths == 1,
        "words": np.log1p(lengths),
        "common words": (common[batch.stop] - common[batch.first]) / np.maximum(lengths, 1),
        "letters": np.log1p([len(key) for key in batch.forms.keys[:: len(Form)]]),
        "lower case": np.array([name.islower() for name in batch.names]) & ~caseless,
        "upper case": np.array([name.isupper() for name in batch.names]) & ~caseless,
        "caseless text": caseless,
        "continues a name": _at(continues, batch.first),
        "name goes on": _at(continues, batch.stop),
        "has affixes": np.array([bool(key) for key in batch.forms.keys[Form.CORE :: len(Form)]]),
    }


def situation(view: PairView) -> Columns:
    about, counts = view.about, view.batch.index.manifest.counts
    in_kb = view.in_kb
    if about.description is None:
        about.description = _about_mentions(view.batch) | {
            "rarity": np.log1p(about.name_rarity),
            "introduced earlier": about.around.introductions[0] < view.batch.first,
            "passage length": np.log1p(about.around.passage_lengths[about.around.passages]),
        }
    return {name: values[view.mentions] for name, values in about.description.items()} | {
        "in KB": in_kb,
        "candidates": np.log(view.total(np.ones(len(in_kb)))),
        # Clipped to the range that the shipped model was trained on.
        "KB size": np.full(len(in_kb), np.log(np.clip(counts["entities"], 300, 350_000))),
        "KB has links": np.full(len(in_kb), min(1.0, counts.get("links", 0) / max(1, counts["entities"]))),
    }
