import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linker.own import recent
from linker.own.recent import RecentSearches

BATCHES = st.lists(st.lists(st.tuples(st.text("abc", max_size=3), st.booleans()), min_size=1), max_size=4)


def letters_found(searches, texts, is_asked, searched):
    """A text finds its letters, and the search gives them last text first."""

    def search(flags):
        searched.extend(texts[at] for at in np.flatnonzero(flags))
        pairs = [(at, ord(letter)) for at in np.flatnonzero(flags)[::-1] for letter in texts[at]]
        return tuple(np.array(pairs, np.int64).reshape(-1, 2).T)

    return list(zip(*searches.found(texts, np.array(is_asked), search), strict=True))


@given(BATCHES)
def test_a_text_gets_what_a_search_finds_but_is_searched_for_in_one_batch_only(batches):
    searches, earlier = RecentSearches(), set()
    for batch in batches:
        searched = []
        found = letters_found(searches, *zip(*batch, strict=True), searched)
        assert found == [(at, ord(letter)) for at, (text, asked) in enumerate(batch) if asked for letter in text]
        assert earlier.isdisjoint(searched)
        earlier.update(searched)


def test_old_searches_are_forgotten(monkeypatch):
    monkeypatch.setattr(recent, "MOST_TEXTS", 1)
    searches, searched = RecentSearches(), []
    for text in "aba":
        assert letters_found(searches, [text], [True], searched) == [(0, ord(text))]
    assert searched == ["a", "b", "a"]
