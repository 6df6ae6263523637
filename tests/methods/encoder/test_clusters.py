import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from wsd_spark.methods.encoder.clusters import cluster_vectors
from wsd_spark.senses.space import unit
from wsd_spark.settings.induction import InductionSettings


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
    assert adjusted_rand_score(senses, cluster_vectors(vectors, InductionSettings()).labels) == 1


def test_granularity_cuts_one_tree():
    vectors, _ = around([[2, 1, 0, 0], [2, 0, 1, 0], [0, 0, 0, 1]], [40, 30, 20])
    coarse, fine = (cluster_vectors(vectors, InductionSettings(granularity=g)) for g in (0.56, 0.9))
    assert sorted(coarse.branches) == ["1", "2"]
    assert [fine.branches[label] for label in fine.labels[[0, 40, 70]]] == ["1.1", "1.2", "2"]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_every_sense_has_members_even_among_copies(kinds):
    found = cluster_vectors(np.eye(6, dtype=np.float32)[kinds], InductionSettings())
    assert sorted(set(found.labels)) == list(range(len(found.branches)))
