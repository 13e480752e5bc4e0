import numpy as np

from linker.training.table import MENTION, Table
from tools.train.ranker.twins import with_twins_merged

FEATURES = (
    "link prior/prior without that title",
    "topic/like the usual KB entry",
    *(f"name match/{naming}" for naming in ("is title", "is name", "is alias", "is core", "core is name")),
)


def test_only_a_target_with_the_entrys_topic_and_links_is_taken_for_it():
    # For each mention: the entry's share of the other links, and the target's topic cosine and whether it is the name.
    mentions = [(0.9, 0.8, 1), (0.9, 0.1, 1), (0.3, 0.8, 1), (0.9, 0.8, 0)]
    rows = [row for share, cosine, is_title in mentions for row in ([0, cosine, is_title], [share, 1, 0])]
    in_kb, about = np.tile([False, True], 4), np.array([(2, 1, True, True)] * 4, MENTION)
    merged = with_twins_merged(Table(FEATURES, np.pad(rows, ((0, 0), (0, 4))), ~in_kb, in_kb, about))
    assert merged.mentions["nil"].tolist() == [False, True, True, True]
    assert merged.is_truth.reshape(4, 2).tolist() == [[False, True], *[[True, False]] * 3]
