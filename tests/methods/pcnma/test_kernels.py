from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.stats import entropy
from sklearn.decomposition import PCA

from wsd_spark.linalg.nmf import update_rows
from wsd_spark.methods.pcnma.assignment import Folded, LatentSpace, Topics
from wsd_spark.methods.pcnma.factors import interleaved_nmf
from wsd_spark.methods.pcnma.inventory import Inventory, principal_components
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stream import REACH
from wsd_spark.methods.pcnma.usage import observe


class InMemory(NamedTuple):
    counts: np.ndarray

    @property
    def shape(self):
        return self.counts.shape

    def update(self, rows, other):
        return update_rows(sparse.csr_array(self.counts, dtype=np.float32), rows, other)


def summing_to_one(rows):
    return rows / rows.sum(axis=1, keepdims=True)


def test_rounds_equal_the_dense_interleaving():
    rng = np.random.default_rng(1)
    a, b, c, d = (rng.poisson(2, shape).astype(float) for shape in [(9, 12), (9, 7), (7, 12), (9, 4)])
    start = np.random.default_rng(5)
    left, o, m, s = (summing_to_one(start.random((n, 3), np.float32).T) for n in (9, 7, 12, 4))
    left = left.T
    for _ in range(4):
        left = summing_to_one(left * ((a / (left @ m)) @ m.T))
        o, s = (summing_to_one(h * (left.T @ (x / (left @ h)))) for x, h in [(b, o), (d, s)])
        m = summing_to_one(m * (o @ (c / (o.T @ m))))
    losses = {}
    matrices = InMemory(a), InMemory(b.T), InMemory(c.T), d
    found = interleaved_nmf(*matrices, dimensions=3, rounds=4, seed=5, on_round=losses.__setitem__)
    for factor, expected in zip(found, (left, o.T, m.T, s.T), strict=True):
        assert factor == pytest.approx(expected, rel=1e-4)
    assert list(losses) == [1, 2, 3, 4]


def test_pca_equals_scikit_learns():
    rows = np.random.default_rng(0).dirichlet(np.linspace(0.05, 1, 12), 80)
    reduced, _ = principal_components(rows, 0.9)
    assert np.abs(reduced) == pytest.approx(np.abs(PCA(0.9).fit_transform(rows)))
    assert principal_components(rows, 1)[0] is rows


def three_clusters(word):
    """Two words on each axis, and ``word`` in the first cluster."""
    return Inventory(
        np.vstack([word, np.repeat(np.eye(3), 2, axis=0)]), np.eye(3), np.array([0, 0, 0, 1, 1, 2, 2])
    )


@pytest.mark.parametrize(
    ("word", "rule", "cosine", "senses"),
    [
        ([1, 0, 0], "liberal", 0.1, [0]),
        ([0.6, 0.1, 0.3], "liberal", 0.9, [0, 2, 1]),  # what is left has the cosines 0.949 and 1
        ([0.6, 0.1, 0.3], "liberal", 0.95, [0]),
        ([0.6, 0, 0.4], "conservative", 0.1, [0, 2]),
        ([1, 0, 0], "conservative", 0.1, [0]),
    ],
)
def test_further_senses(word, rule, cosine, senses):
    settings = PcnmaSettings(sense_rule=rule, sense_cosine=cosine)
    assert three_clusters(word).senses(np.array([0]), settings) == [senses]


def test_the_conservative_rule_wants_a_better_cluster_than_the_last():
    vectors = np.array([[0.55, 0.4, 0.05], [0.6, 0.4, 0], [0, 0.1, 0.9]])
    inventory = Inventory(vectors, np.eye(3), np.array([0, 0, 1]))
    for rule, senses in ("liberal", [0, 1]), ("conservative", [0]):
        assert inventory.senses(np.array([0]), PcnmaSettings(sense_rule=rule)) == [senses]


def test_a_word_alone_in_its_cluster_starts_from_the_nearest_other():
    inventory = Inventory(np.array([[0.1, 0.9], [1, 0], [0, 1]]), np.eye(2), np.arange(3))
    assert inventory.senses(np.array([0]), PcnmaSettings()) == [[2, 1]]


@pytest.mark.parametrize("variance", [0.9, 1])
def test_clusters_shrink_with_the_data_and_are_named_by_their_dimension(variance):
    dimensions = np.repeat([2, 0, 3], 8)
    words = summing_to_one(np.eye(5)[dimensions] + 0.05 * np.random.default_rng(0).random((24, 5)))
    inventory = Inventory.of(words, variance=variance, most_clusters=500, seed=0)
    assert len(inventory.dominant_dimensions) == 3
    assert np.array_equal(inventory.dominant_dimensions[inventory.clusters], dimensions)


@pytest.mark.filterwarnings("error")
def test_words_that_are_all_alike_have_one_sense():
    inventory = Inventory.of(np.full((40, 4), 0.25), variance=0.9, most_clusters=500, seed=0)
    assert inventory.senses(np.arange(2), PcnmaSettings()) == [[0], [0]]


# Terms 0 to 2 are context words, and 3 is the target. Its one edge leads to term 0.
TOPICS = Topics(
    np.float32([[0.9, 0.1], [0.2, 0.8], [1, 0]]), np.float32([[1, 0], [1, 0], [1, 0], [0.3, 0.7]])
)
EDGES = sparse.csr_array(([True, True], ([0, 3], [3, 0])), shape=(4, 4))
SPACE = LatentSpace(pa.array(["loan.n", "river.n", "cash.n", "bank.n"]), {"n": TOPICS}, EDGES, 0.75)
SENSES = Folded(np.float32([[0.8, 0.2], [0.3, 0.7]]), np.float32([[0.5, 0.5], [0.1, 0.9]]))


def windows(*contexts):
    """From the terms at each distance from the target."""
    found = np.full((len(contexts), 2 * REACH + 1), -1, np.int32)
    for window, context in zip(found, contexts, strict=True):
        window[REACH + np.array([0, *context])] = [3, *context.values()]
    return found


def test_divergences_follow_the_formula():
    folded = SPACE.fold_in(windows({-1: 0, 4: 1}), np.float32([1, 3, 1]))
    x = summing_to_one(np.array([[1, 3 / 2]]) @ TOPICS.of_context_words[:2])[0]
    expected = [0.75 * entropy(c, x) + 0.25 * entropy(g, [0.3, 0.7]) for c, g in zip(*SENSES, strict=True)]
    assert SPACE.divergences(folded, SENSES)[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.filterwarnings("error")
def test_zero_probabilities_and_empty_contexts_have_a_sense():
    folded = SPACE.fold_in(windows({1: 2}, {}, {1: 1}), np.ones(3, np.float32))
    assert np.isfinite(SPACE.divergences(folded, SENSES._replace(topics=np.eye(2, dtype=np.float32)))).all()
    senses, confidences = SPACE.assign(folded, SENSES, np.array([0.6, 0.4]))
    assert senses.tolist() == [0, 0, 1]
    assert confidences[1] == pytest.approx(0.6)


def test_senses_are_ordered_by_use_and_rare_ones_dropped():
    sample, frequencies = windows(*[{1: 2}] * 2, *[{1: 1}] * 7, {}), np.array([50, 50, 50])
    word, usage = observe(sample, SENSES, SPACE, frequencies, min_share=0.1, rounds=0)
    assert usage.candidates.tolist() == [1, 0]
    assert word.shares == pytest.approx([7 / 9, 2 / 9])
    assert [own.tolist() for own in usage.markers] == [[1], [2]]
    assert usage.examples[1].tolist() == [0, 1]
    assert observe(sample, SENSES, SPACE, frequencies, min_share=0.3, rounds=0)[0].shares.tolist() == [1]
    refined, _ = observe(sample, SENSES, SPACE, frequencies, min_share=0.1, rounds=1)
    assert refined.senses.topics == pytest.approx(TOPICS.of_context_words[1:])
