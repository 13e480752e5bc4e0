"""How well the document fits what is known of the candidate. Square roots spread out the many small cosines."""

from itertools import pairwise

import numpy as np

from indexer.arrays import Floats, first_highest
from indexer.store.schema import Trait, Vector
from linker.features.overlap import Side
from linker.features.view import Columns, PairView

_TOPICS = ("topic", "link_topic")
_FITTING_COSINE = 0.3


def _word_cosines(view: PairView, vector: Vector) -> Columns:
    about = view.about
    return view.with_margins(
        {
            "passage": np.sqrt(view.with_passage[:, vector] / about.passage_word_length[view.mentions]),
            "window": np.sqrt(view.with_window[:, vector] / about.window_length[view.mentions]),
        }
    ) | {
        "share in passage": np.sqrt(view.in_passage[:, vector]),
        "terms": np.log1p(view.records["vector_lengths"][:, vector].astype(np.float32)),
    }


def text_similarity(view: PairView) -> Columns:
    return _word_cosines(view, Vector.TEXT) | {"text's length": np.log1p(view.records["text_words"].astype(np.float32))}


def link_context_similarity(view: PairView) -> Columns:
    neighbours = np.sqrt(view.with_window[:, Vector.LINK_NEIGHBOURS])
    return _word_cosines(view, Vector.LINK_TEXT) | view.with_margins({"neighbours": neighbours})


def facts_and_qualifier(view: PairView) -> Columns:
    return {
        "has facts": view.has(Vector.FACTS),
        "facts in passage": np.sqrt(view.in_passage[:, Vector.FACTS]),
        "facts in window": np.sqrt(view.with_window[:, Vector.FACTS]),
        "has qualifier": view.has(Vector.QUALIFIER),
        "qualifier is a place": (view.records["traits"] & Trait.PLACE_QUALIFIER) > 0,
        **view.with_margins(
            {
                "qualifier in passage": view.in_passage[:, Vector.QUALIFIER],
                "qualifier in window": np.sqrt(view.with_window[:, Vector.QUALIFIER]),
            }
        ),
    }


def _topic_products(view: PairView, own: Floats) -> Floats:
    """Those of each of the candidate's topics with each of the mention's sides, with a column for each pair."""
    sides = view.about.topics
    products = np.empty((len(own), own.shape[1], sides.shape[1]), np.float32)
    rows, results = own.reshape(-1, own.shape[2]), products.reshape(-1, sides.shape[1])
    bounds = pairwise([*(view.starts * own.shape[1]).tolist(), len(rows)])
    for mention, (start, stop) in zip(view.mentions[view.starts].tolist(), bounds, strict=True):
        np.dot(rows[start:stop], sides[mention].T, results[start:stop])
    return np.ascontiguousarray(products.transpose(1, 2, 0)) * np.float32(1 / 127)


def _likeness_to_usual_entry(view: PairView, own: Floats) -> Floats:
    """A link target outside the KB that is just like a KB entry is probably that entry under another title."""
    topics, leaders = own[:, 0] + own[:, 1], view.spread(first_highest(view.usualness * view.in_kb, view.starts))
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", topics, topics)), np.float32(1e-9))
    return np.einsum("ij,ij->i", topics, topics.take(leaders, axis=0)) / lengths / lengths[leaders]


def topic_similarity(view: PairView) -> Columns:
    own = np.stack([view.records[source] for source in _TOPICS], axis=1).astype(np.float32)
    is_described = view.spread(view.about.topics[view.mentions[view.starts], -1].any(axis=1))
    columns: Columns = {"is described": is_described}
    for source, with_sides in zip(_TOPICS, _topic_products(view, own), strict=True):
        passage, window, neighbours, nearby, described = with_sides
        products = {"passage": passage, "window": window, "neighbours": neighbours, "nearby entities": nearby}
        columns[f"{source} and description"] = described
        columns[f"{source} against description"] = is_described * np.maximum(0, _FITTING_COSINE - described)
        products["context"] = passage + window + neighbours
        columns |= view.with_margins({f"{source} and {name}": values for name, values in products.items()})
        columns[f"{source} against the usual"] = products["context"] - view.usual(products["context"])
    return columns | {"like the usual KB entry": _likeness_to_usual_entry(view, own)}


def coherence(view: PairView) -> Columns:
    about, related = view.about, view.overlap.products(Side.RELATED)
    columns = {"named by nearby entities": np.sqrt(view.overlap.own_name[:, Side.RELATED])}
    for source, vector in (("text", Vector.TEXT_NAMES), ("links", Vector.LINK_NAMES)):
        columns |= {
            f"{source} names in passage": np.sqrt(
                view.with_passage[:, vector] / about.passage_name_length[view.mentions]
            ),
            f"{source} names in window": np.sqrt(view.with_window[:, vector]),
            f"{source} names shared": np.sqrt(related[:, vector] / view.overlap.related_length),
        }
    return view.with_margins(columns) | {"nearby entities": np.log(view.overlap.related_length)}
