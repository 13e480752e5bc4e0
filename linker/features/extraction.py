"""All features of a batch's candidates, by group. None names a word or an entity, so a model fits any KB."""

from collections.abc import Callable, Iterator

import numpy as np

from indexer.arrays import Floats, group_starts
from linker.batch import Batch
from linker.candidates.pairs import Pairs
from linker.features import context, naming, situation
from linker.features.view import Columns, MentionView, PairView

GROUPS: dict[str, Callable[[PairView], Columns]] = {
    "link prior": naming.link_prior,
    "name match": naming.name_match,
    "fuller name": naming.fuller_name,
    "text TF-IDF": context.text_similarity,
    "link context TF-IDF": context.link_context_similarity,
    "facts and qualifier": context.facts_and_qualifier,
    "topic": context.topic_similarity,
    "other names": context.coherence,
    "type": situation.type_agreement,
    "situation": situation.situation,
}
# Small enough that the arrays of shared terms stay in the processor's cache.
_PAIRS_AT_ONCE = 3_000


def extract(batch: Batch, pairs: Pairs) -> Iterator[tuple[list[str], Floats]]:
    """The features' names, each as `group/feature`, and their values, with a row for each pair, in parts."""
    mentions = MentionView(batch)
    starts = group_starts(pairs.mentions)
    cuts = starts[group_starts(starts // _PAIRS_AT_ONCE)].tolist()
    for start, stop in zip(cuts, [*cuts[1:], len(pairs)], strict=False):
        view = PairView(mentions, pairs.where(slice(start, stop)))
        columns = {f"{group}/{name}": column for group, part in GROUPS.items() for name, column in part(view).items()}
        values = np.empty((len(columns), stop - start), np.float32)
        for row, column in zip(values, columns.values(), strict=True):
            row[:] = column
        yield list(columns), values.T
