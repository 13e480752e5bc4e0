import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indexer.arrays import first_highest, offsets_of, stable_order, sums_before
from indexer.store.name_table import look_up
from indexer.store.schema import NAME
from indexer.text.bags import Bags
from indexer.text.hashing import HashSet, string_hashes

_HASHES = st.integers(0, 2**64 - 1)
_PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)))


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**63 - 1)))
def test_the_order_is_stable_for_keys_of_any_size(keys):
    assert stable_order(np.array(keys, np.int64)).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


@given(st.lists(st.lists(st.sampled_from([-np.inf, 0.0, 0.5, 1.0]), min_size=1), min_size=1))
def test_the_first_of_each_runs_highest_values_is_chosen(runs):
    starts = offsets_of(np.array(list(map(len, runs))))[:-1]
    assert (first_highest(np.concatenate(runs), starts) - starts).tolist() == [run.index(max(run)) for run in runs]


@given(st.sets(_HASHES, min_size=1), st.lists(_HASHES))
def test_a_hash_set_finds_its_members_and_nothing_else(members, others):
    crowd = np.random.default_rng(0).integers(0, 2**64, 500, np.uint64).tolist()
    known = np.array(sorted({*members, *crowd}), np.uint64)
    asked = np.array([*known.tolist(), *others], np.uint64)
    places, found = HashSet(known).find(asked)
    assert found.tolist() == np.isin(asked, known).tolist()
    assert known[places[found]].tolist() == asked[found].tolist()


@given(st.text(max_size=8), st.integers(0, 3_000))
def test_a_hash_does_not_depend_on_what_stands_before_it(word, padding):
    base = 0x9E3779B97F4A7C15
    expected = sum(ord(letter) * pow(base, place, 2**64) for place, letter in enumerate(word, 1)) % 2**64
    assert string_hashes(["x" * padding, word])[1] == expected


@given(_PAIRS, _PAIRS)
def test_a_bag_loses_only_the_terms_of_its_own_counterpart(own, unwanted):
    first, second = (Bags.count(*np.array(pairs, np.int64).reshape(-1, 2).T) for pairs in (own, unwanted))
    left = first.without(second)
    assert list(zip(left.owners.tolist(), left.terms.tolist(), strict=True)) == sorted(set(own) - set(unwanted))


@given(st.lists(st.sampled_from([0, 1, 5, 9, 2**64 - 1])), st.integers(1, 60))
def test_a_lookup_finds_every_row_of_a_hash_in_small_and_large_batches(stored, repeats):
    names = np.zeros(len(stored), NAME)
    names["row"], stored = range(len(stored)), sorted(stored)
    asked = [0, 1, 2, 5, 9, 10, 2**64 - 1] * repeats
    matches = look_up([{"name_hashes": np.array(stored, np.uint64), "names": names}], np.array(asked, np.uint64), False)
    expected = [(at, row) for at, wanted in enumerate(asked) for row, known in enumerate(stored) if known == wanted]
    assert list(zip(matches.owners.tolist(), matches.rows.tolist(), strict=True)) == expected


@given(st.lists(st.lists(st.integers(0, 99), min_size=1)))
def test_each_run_sums_its_own_earlier_values(runs):
    values, sizes = (np.array(some, np.int64) for some in ([one for run in runs for one in run], list(map(len, runs))))
    expected = [sum(run[:at]) for run in runs for at in range(len(run))]
    assert sums_before(values, offsets_of(sizes)[:-1]).tolist() == expected
