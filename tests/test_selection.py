import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.selection import among_lowest, count_below, lowest

NUMBERS = st.lists(st.integers(0, 50))
ITEMS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)))


@given(NUMBERS, NUMBERS)
def test_count_below_equals_numpys_search(values, wanted):
    values, wanted = np.sort(np.array(values, np.int64)), np.array(wanted, np.int64)
    for own in wanted, np.sort(wanted):
        assert count_below(values, own).tolist() == np.searchsorted(values, own).tolist()


@given(ITEMS, st.lists(st.integers(0, 4), min_size=5, max_size=5))
def test_lowest_equals_a_stable_sort(items, counts):
    groups, ranks = np.array(items, np.int64).reshape(-1, 2).T
    order = sorted(range(len(items)), key=items.__getitem__)
    kept = [[at for at in order if groups[at] == group][:count] for group, count in enumerate(counts)]
    assert lowest(groups, ranks, np.array(counts)).tolist() == [at for own in kept for at in own]


@given(ITEMS, st.integers(1, 4))
def test_an_item_is_among_the_lowest_unless_enough_others_beat_it(items, count):
    expected = [
        sum(other == group and lower < rank for other, lower in items) < count for group, rank in items
    ]
    assert among_lowest(*np.array(items, np.int64).reshape(-1, 2).T, count).tolist() == expected
