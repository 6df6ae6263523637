from itertools import combinations

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from wsd_spark.clustering import MAX_PAIRWISE, UNCLUSTERED, cluster, stopping
from wsd_spark.clustering.criteria import direction, merge_greedily, merit, refine
from wsd_spark.clustering.methods import METHODS
from wsd_spark.clustering.space import Space
from wsd_spark.errors import InputError
from wsd_spark.settings.clustering import ClusteringSettings

CRITERIA = ["i1", "i2", "e1", "g1", "h1", "h2"]
LINKS = ["single", "complete", "average", "weighted"]


def planted(sizes=(30, 20, 14), seed=0):
    """Word counts of groups that each favour eight columns of their own."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    rates = 0.1 + 4 * np.repeat(np.eye(len(sizes)), 8, axis=1)[truth]
    return np.random.default_rng(seed).poisson(rates).astype(float), truth


def labels_of(vectors, **settings):
    return cluster(vectors, ClusteringSettings(**settings)).labels


def by_definition(vectors, labels, criterion):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    total = unit.sum(axis=0)
    parts = [((labels == c).sum(), unit[labels == c].sum(axis=0)) for c in np.unique(labels)]
    i1 = sum(d @ d / n for n, d in parts)
    i2 = sum(np.linalg.norm(d) for _, d in parts)
    e1 = sum(n * (d @ total) / np.linalg.norm(d) for n, d in parts)
    g1 = sum(d @ (total - d) / (d @ d) for _, d in parts)
    return {"i1": i1, "i2": i2, "e1": e1, "g1": g1, "h1": i1 / e1, "h2": i2 / e1}[criterion]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_planted_groups_and_numbers_them_by_size(method, form):
    vectors, truth = planted()
    assert labels_of(form(vectors), clustering=method, clusters=3).tolist() == truth.tolist()


@pytest.mark.parametrize("space", ["vector", "similarity"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_criterion_equals_its_definition_and_finds_the_groups(criterion, space):
    vectors, truth = planted((20, 20, 20))
    settings = ClusteringSettings(clustering="rbr", clusters=3, criterion=criterion, space=space)
    value = direction(criterion) * merit(Space.of(vectors, settings).summarise(truth), criterion)
    assert value == pytest.approx(by_definition(vectors, truth, criterion), rel=1e-5)
    assert adjusted_rand_score(truth, cluster(vectors, settings).labels) == 1


@pytest.mark.parametrize("measure", ["correlation", "euclidean", "match", "dice", "jaccard", "overlap"])
def test_bisections_work_with_every_similarity(measure):
    vectors, truth = planted()
    assert labels_of(vectors, clusters=3, space="similarity", similarity=measure).tolist() == truth.tolist()


def test_vector_space_holds_correlations_in_sparse_factors():
    vectors, _ = planted()
    space = Space.of(sparse.csr_array(vectors), ClusteringSettings(similarity="correlation"))
    np.testing.assert_allclose((space.left @ space.right.T).toarray(), np.corrcoef(vectors), atol=1e-5)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_after_refinement_no_single_move_helps(criterion):
    rng = np.random.default_rng(1)
    vectors, sign = rng.random((15, 6)) ** 3, direction(criterion)
    labels = refine(Space.of(vectors, ClusteringSettings()), np.arange(15) % 3, criterion, rng)
    reached = sign * by_definition(vectors, labels, criterion)
    for point in np.flatnonzero(np.bincount(labels)[labels] > 1):
        for target in range(3):
            moved = np.where(np.arange(15) == point, target, labels)
            assert sign * by_definition(vectors, moved, criterion) <= reached + 1e-6


@pytest.mark.parametrize("criterion", ["i1", "i2", "e1", "g1"])
def test_merging_by_a_criterion_equals_trying_every_pair(criterion):
    vectors = np.random.default_rng(2).random((10, 5)) ** 3
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    labels = np.arange(10)
    for value in merge_greedily(unit @ unit.T, criterion)[1]:
        options = [np.where(labels == b, a, labels) for a, b in combinations(np.unique(labels), 2)]
        labels = max(options, key=lambda o: direction(criterion) * by_definition(vectors, o, criterion))
        assert value == pytest.approx(by_definition(vectors, labels, criterion), abs=1e-9)


@pytest.mark.parametrize("link", LINKS)
def test_link_rules_equal_scipys_on_cosine_distance(link):
    vectors = np.random.default_rng(3).random((40, 6))
    expected = fcluster(linkage(vectors, link, metric="cosine"), 5, "maxclust")
    found = labels_of(vectors, clustering="agglomerative", link=link, clusters=5, min_cluster_size=1)
    assert adjusted_rand_score(expected, found) == 1


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(("method", "clusters"), [("agglomerative", 1), ("divisive", 6)])
def test_a_cutoff_stops_short_of_k(method, clusters, link):
    vectors = np.array([[1, 1, 0, 0], [1, 2, 0, 0], [2, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 2], [0, 0, 2, 1]])
    found = labels_of(vectors, clustering=method, link=link, clusters=clusters, similarity_cutoff=0.5)
    # By its nearest pair, the whole is already tighter than the cutoff.
    assert found.tolist() == ([0] * 6 if (method, link) == ("divisive", "single") else [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("method", METHODS)
def test_zero_rows_are_left_unclustered(method):
    vectors, truth = planted()
    vectors[[0, 40]], truth[[0, 40]] = 0, UNCLUSTERED
    assert labels_of(sparse.csr_array(vectors), clustering=method, clusters=3).tolist() == truth.tolist()


def test_small_clusters_are_left_unclustered():
    vectors = np.eye(3)[[0] * 7 + [1] * 2 + [2]]
    assert labels_of(vectors, clusters=3).tolist() == [0] * 7 + [1, 1, -1]
    assert labels_of(vectors, clusters=3, min_cluster_share=0.25).tolist() == [0] * 7 + [-1] * 3


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_fewer_rows_than_clusters_form_one(method, rows):
    assert labels_of(np.eye(3)[:rows] + 0.1, clustering=method, clusters=7).tolist() == [0] * rows


@pytest.mark.parametrize("rule", ["pk1", "pk2", "pk3", "gap"])
@pytest.mark.parametrize("method", METHODS)
def test_identical_rows_form_one_cluster_by_every_rule(method, rule):
    assert labels_of(np.ones((6, 3)), clustering=method, stopping=rule).tolist() == [0] * 6


def test_the_dendrogram_names_rows_of_the_input():
    vectors = np.array([[0, 0], [1, 0], [0, 1], [1, 0.1]])
    tree = cluster(vectors, ClusteringSettings(clustering="agglomerative")).dendrogram
    assert tree.leaves[tree.children[0]].tolist() == [1, 3]
    assert tree.similarities[0] == pytest.approx(1 / np.hypot(1, 0.1))


def test_too_many_rows_for_a_pairwise_method_are_refused():
    with pytest.raises(InputError, match="use --clustering rbr"):
        labels_of(np.ones((MAX_PAIRWISE + 1, 1)), clustering="agglomerative")


@pytest.mark.parametrize("settings", [{"similarity": "dice"}, {"similarity_cutoff": 0}])
def test_settings_that_would_be_ignored_are_refused(settings):
    with pytest.raises(ValidationError, match="needs"):
        ClusteringSettings(**settings)


def test_stopping_rules_on_a_curve_that_bends_at_three():
    curve = np.array([10, 15, 21, 21.5, 22, 22.4, 22.7, 22.9])
    assert stopping.pk1(curve) == 2  # z is -1.08 at 2 and 0.30 at 3
    assert stopping.pk2(curve) == stopping.pk2(1 / curve, sign=-1) == 3
    assert stopping.pk3(curve) == 3
    assert stopping.gap(curve, np.array([10 + np.arange(8)])) == 3
    assert stopping.gap(-curve, -np.array([10 + np.arange(8)]), sign=-1) == 3


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("rule", ["pk2", "pk3", "gap"])
def test_stopping_rules_count_planted_groups(rule, form):
    vectors, truth = planted((20, 20, 20))
    assert adjusted_rand_score(truth, labels_of(form(vectors), stopping=rule, stopping_delta=0.001)) == 1


def test_a_random_reference_keeps_the_sums_of_a_binary_matrix():
    binary = sparse.csr_array(planted()[0] > 0).astype(float)
    reference = stopping.random_like(binary, np.random.default_rng(0))
    assert (reference != binary).nnz > 0
    for axis in (0, 1):
        assert reference.sum(axis=axis).tolist() == binary.sum(axis=axis).tolist()
