import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from wsd_spark.methods.encoder.clusters import cluster_vectors, has_one_sense
from wsd_spark.methods.encoder.manners import MANNERS
from wsd_spark.senses.space import unit
from wsd_spark.settings.induction import InductionSettings

FAST = MANNERS["fast"]


def around(centres, sizes):
    """Vectors whose cosine is about half that of their centres."""
    senses = np.repeat(np.arange(len(sizes)), sizes)
    noise = unit(np.random.default_rng(0).normal(size=(len(senses), 200)))
    return unit((unit(np.array(centres, float)) @ np.eye(len(centres[0]), 200))[senses] + noise).astype(
        "f"
    ), senses


@pytest.mark.parametrize("sizes", [[90], [60, 30], [50, 30, 8]])
def test_it_finds_as_many_senses_as_there_are(sizes):
    vectors, senses = around(np.eye(3)[: len(sizes)], sizes)
    assert adjusted_rand_score(senses, cluster_vectors(vectors, InductionSettings(), FAST).labels) == 1


def test_granularity_cuts_one_tree():
    vectors, _ = around([[2, 1, 0, 0], [2, 0, 1, 0], [0, 0, 0, 1]], [40, 30, 20])
    coarse, fine = (cluster_vectors(vectors, InductionSettings(granularity=g), FAST) for g in (0.56, 0.85))
    assert sorted(coarse.branches) == ["1", "2"]
    assert [fine.branches[label] for label in fine.labels[[0, 40, 70]]] == ["1.1", "1.2", "2"]


def test_usages_are_senses_only_beside_another_meaning():
    usages = [[2, 1, 0, 0], [2, 0, 1, 0], [0, 0, 0, 1]]
    for sizes, n_senses in ([70, 70], 1), ([70, 70, 20], 3):
        assert len(cluster_vectors(around(usages, sizes)[0], InductionSettings(), FAST).branches) == n_senses


def test_given_instances_are_divided_though_one_sense_is_far_the_commonest():
    vectors, _ = around([[3, 1], [1, 3]], [130, 10])
    for manner, n_senses in (FAST, 1), (FAST.for_instances(), 2):
        assert len(cluster_vectors(vectors, InductionSettings(), manner).branches) == n_senses


def test_a_first_look_settles_only_a_word_without_a_distant_group():
    assert has_one_sense(around(np.eye(1), [40])[0], InductionSettings(), FAST)
    assert not has_one_sense(around(np.eye(2), [38, 2])[0], InductionSettings(), FAST)
    assert not has_one_sense(around(np.eye(1), [40])[0], InductionSettings(granularity=1), FAST)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_every_sense_has_members_even_among_copies(kinds):
    found = cluster_vectors(np.eye(6, dtype=np.float32)[kinds], InductionSettings(), FAST)
    assert sorted(set(found.labels)) == list(range(len(found.branches)))
