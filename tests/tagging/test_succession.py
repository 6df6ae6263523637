import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wsd_spark.tagging.succession import Event, heirs, succeed

COUNTS = st.sampled_from([0, 0, 1, 5, 40, 300])
OVERLAPS = arrays(np.int64, st.tuples(st.just(2), st.integers(1, 6), st.integers(1, 6)), elements=COUNTS)
OLD_IDS = [4, 2, 9, 1, 6]


def follow(known, added=None):
    """With no occurrence that lacks a sense. The old ids count from 1, and the next is 10."""
    known = np.pad(known, (0, 1))
    added = np.zeros_like(known) if added is None else np.pad(added, (0, 1))
    return succeed(known, added, range(1, len(known)), 10)


@given(OVERLAPS)
def test_every_id_is_accounted_for_and_none_is_reused(overlaps):
    old = OLD_IDS[: overlaps.shape[1] - 1]
    ids, events = succeed(*overlaps, old, 12)
    assert len(set(ids)) == len(ids) == overlaps.shape[2] - 1
    begun = [event for event in events if event.event in ("new", "split")]
    ended = [event for event in events if event.event in ("merged", "retired")]
    assert (
        [event.sense for event in begun] == [i for i in ids if i not in old] == [*range(12, 12 + len(begun))]
    )
    assert [event.sense for event in ended] == [i for i in old if i not in ids]
    assert all(event.other_sense in (old if event.event == "split" else [None]) for event in begun)
    assert all(event.other_sense in (ids if event.event == "merged" else [None]) for event in ended)


@given(st.permutations(range(5)), arrays(np.int64, (5, 5), elements=st.integers(0, 3)), st.data())
def test_senses_that_only_change_places_keep_their_ids_whatever_is_added(order, strays, data):
    known = np.pad((np.diag([900, 400, 100, 60, 30]) + strays)[:, order], (0, 1))
    added = data.draw(arrays(np.int64, (6, 6), elements=st.integers(0, 5000)))
    assert succeed(known, added, OLD_IDS, 12) == ([OLD_IDS[old] for old in order], [])


@given(OVERLAPS)
def test_no_pair_would_rather_have_each_other(overlaps):
    overlap, old = overlaps[0], OLD_IDS[: overlaps.shape[1] - 1]
    ids, _ = succeed(overlap, np.zeros_like(overlap), old, 12)
    dice = {
        (i, j): 2 * overlap[i, j] / max(1, overlap[i].sum() + overlap[:, j].sum())
        for i in range(len(old))
        for j in range(len(ids))
    }
    kept = [(i, j) for i, j in dice if old[i] == ids[j]]
    assert all(dice[pair] >= 0.4 for pair in kept)
    for (i, j), score in dice.items():
        assert score < 0.4 or any(dice[k, m] >= score for k, m in kept if k == i or m == j)


def test_the_larger_part_of_a_split_sense_keeps_the_id():
    assert follow([[30, 70]]) == ([10, 1], [Event(10, "split", 1, 1.0)])


def test_the_larger_of_merged_senses_keeps_its_id():
    assert follow([[30], [70]]) == ([2], [Event(1, "merged", 2, 1.0)])


def test_a_small_sense_keeps_its_id_when_it_gains_from_a_large_one():
    assert follow([[78, 12], [0, 10]]) == ([1, 2], [])


def test_a_swallowed_sense_does_not_lend_its_id_to_a_part_of_another():
    assert follow([[60, 40], [0, 4]]) == (
        [1, 10],
        [Event(10, "split", 1, 40 / 44), Event(2, "merged", 10, 1.0)],
    )


def test_a_scattered_sense_is_retired():
    assert follow([[90, 0], [0, 90], [5, 5]]) == ([1, 2], [Event(3, "retired")])


def test_a_new_use_does_not_take_the_id_of_the_sense_that_it_was_tagged_with():
    known, added = [[200, 0, 1], [0, 20, 1]], [[200, 0, 0], [0, 20, 150]]
    assert follow(known, added) == ([1, 2, 10], [Event(10, "new")])


def test_added_text_decides_once_the_known_text_is_forgotten():
    assert follow([[0, 0], [0, 0]], [[0, 50], [40, 0]]) == ([2, 1], [])


def test_uses_that_had_no_sense_make_a_new_one():
    known = np.array([[80, 5, 0], [0, 30, 0]])
    assert succeed(known, np.zeros_like(known), [1], 2) == ([1, 2], [Event(2, "new")])


def test_an_heir_has_most_of_a_sense_and_consists_mostly_of_its_group():
    shared = {(1, 7): 90, (1, 8): 10, (2, 7): 20, (3, 8): 30, (3, 9): 30}
    assert heirs(shared, {1: 1, 2: 2, 3: 3}) == {1: 7}
    assert heirs(shared, {1: 1, 2: 1, 3: 3}) == {1: 7, 2: 7}
