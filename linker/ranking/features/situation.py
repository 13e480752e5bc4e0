"""What kind of thing the mention and the candidate are, and how much there is to go on."""

import numpy as np

from indexer.records import ENTITY_TYPES
from linker.ranking.features.view import Columns, PairView
from linker.ranking.features.wording import town_topic


def type_agreement(view: PairView) -> Columns:
    entity, mention = view.records["types"] * np.float32(1 / 255), view.batch.type_views[view.mentions]
    agreement = np.log(np.einsum("ik,ivk->vi", entity, mention) + 0.02)
    columns = view.with_margins(dict(zip(("agreement", "context agrees", "head agrees"), agreement, strict=True)))
    for at, name in enumerate(ENTITY_TYPES):
        columns |= {f"entity is {name}": entity[:, at], f"mention is {name}": mention[:, 0, at]}
    is_in_dateline = view.about.circumstances["in a dateline"][view.mentions]
    return columns | {
        "town in a dateline": is_in_dateline * (view.records["topic"] @ town_topic()) / 127,
        "head is PER": mention[:, 2, 0],
        "head is alike": np.einsum("ik,ik->i", mention[:, 0], mention[:, 2]),
    }


def situation(view: PairView) -> Columns:
    counts, in_kb = view.batch.index.manifest.counts, view.in_kb
    return {name: values.take(view.mentions) for name, values in view.about.circumstances.items()} | {
        "in KB": in_kb,
        "candidates": np.log(view.total(np.ones(len(in_kb)))),
        # Clipped to the range that the shipped model was trained on.
        "KB size": np.full(len(in_kb), np.log(np.clip(counts["entities"], 300, 350_000))),
        "KB has links": np.full(len(in_kb), min(1.0, counts.get("links", 0) / max(1, counts["entities"]))),
    }
