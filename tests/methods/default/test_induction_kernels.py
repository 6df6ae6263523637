"""The default method's kernels against naive versions."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, ward

from wsd_spark.arrays import membership
from wsd_spark.methods.default.focus_merging import _Cued, _products
from wsd_spark.methods.default.graph import _diffusion_map, divide_graph, neighbour_graph
from wsd_spark.methods.default.instances import smooth
from wsd_spark.methods.default.merging import _MeanOdds
from wsd_spark.methods.default.usages import _are_copies
from wsd_spark.methods.default.ward import ward_groups
from wsd_spark.senses.agglomeration import Sums
from wsd_spark.senses.contexts import REACH, Contexts, cut_windows
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.space import WordSpace, unit
from wsd_spark.senses.substitutes import _is_form_of, substitute_fits
from wsd_spark.senses.tagger import fit_weights, reassign

WORDS = ["the", "1987", "j", "river", "loan", "water", "money", "bank"]
streams = st.lists(st.integers(-1, len(WORDS) + 1), min_size=1, max_size=60).map(lambda s: np.int32(s))


def make_space():
    rng = np.random.default_rng(0)
    vectors = {
        name: rng.standard_normal((len(WORDS), 5), np.float32) for name in ("topic", "first", "second")
    }
    return WordSpace.build(pa.array(WORDS), np.arange(80, 0, -10), 10_000, np.array(WORDS) == "the", vectors)


SPACE = make_space()


def neighbours(ids, edge, side):
    """Distances and words on one side, as far as the context goes."""
    for distance in range(1, REACH + 1):
        if not 0 <= edge + side * distance < len(ids) or ids[edge + side * distance] == -1:
            return
        yield distance, ids[edge + side * distance]


def scaled(vector):
    return vector / (np.linalg.norm(vector) or 1)


def test_stop_words_numbers_and_initials_add_nothing_to_a_topic():
    assert SPACE.weights == pytest.approx([0, 0, 0, 1 / 6, 1 / 5, 1 / 4, 1 / 3, 1 / 2, 0])


@given(streams, st.data())
def test_a_window_ends_where_its_context_does(ids, data):
    start = data.draw(st.integers(0, len(ids) - 1))
    last = data.draw(st.integers(start, len(ids) - 1))
    expected = np.full(2 * REACH + 1, -1)
    expected[REACH] = ids[last]
    for edge, side in (start, -1), (last, 1):
        for distance, word in neighbours(ids, edge, side):
            expected[REACH + side * distance] = word
    assert cut_windows(ids, np.array([start]), np.array([last + 1])).tolist() == [expected.tolist()]


@given(st.lists(st.integers(-1, len(WORDS) + 1), min_size=2 * REACH + 1, max_size=2 * REACH + 1))
def test_context_vectors_equal_a_naive_sum(window):
    topic, frame = np.zeros(5), {-1: np.zeros(5), 1: np.zeros(5)}
    target = SPACE.topic[min(window[REACH], len(WORDS))]
    for side, by_side, vectors in (-1, 0.6, SPACE.first), (1, 1, SPACE.second):
        for distance, word in neighbours(window, REACH, side):
            if word < len(WORDS):
                weight = (word != window[REACH]) * SPACE.weights[word] / distance**0.5
                topic += by_side * weight * (max(SPACE.topic[word] @ target, 0) + 0.3) * SPACE.topic[word]
                frame[side] += by_side * {1: 1, 2: 0.6, 3: 0.3}.get(distance, 0) * vectors[word]
    expected = scaled(np.append(scaled(topic), 0.7 * scaled(np.append(frame[-1], frame[1]))))
    np.testing.assert_allclose(Contexts.of(np.int32([window]), SPACE).vectors[0], expected, atol=1e-5)


@given(st.integers(2, 60))
def test_the_graph_joins_the_nearest(size):
    similarities = np.random.default_rng(size).random((size, size), np.float32)
    others = np.argsort(np.eye(size) * 2 - similarities, axis=1)
    expected = np.zeros((size, size))
    degree = min(size - 1, max(4, int(1.2 * size**0.5)))
    np.put_along_axis(expected, others[:, :degree], 1 - np.arange(degree) / degree, axis=1)
    np.testing.assert_allclose(neighbour_graph(similarities).toarray(), expected + expected.T, atol=1e-6)


@given(st.integers(0, 1000))
def test_each_vector_is_reassigned_by_a_tagger_fitted_without_it(seed):
    vectors, labels = unit(np.random.default_rng(seed).random((20, 6), np.float32) - 0.3), np.arange(20) % 3
    expected = []
    for row, vector in enumerate(vectors):
        weights = fit_weights(np.delete(vectors, row, axis=0), membership(np.delete(labels, row)))
        expected.append((weights[:, :-2] @ vector + weights[:, -2]).argmax())
    assert reassign(vectors, labels).tolist() == np.unique(expected, return_inverse=True)[1].tolist()


@given(st.integers(1, 30), st.integers(1, 30))
def test_smoothing_adds_the_nearest_others(n_vectors, n_others):
    pool = unit(np.random.default_rng(n_others).standard_normal((n_vectors + n_others, 8), np.float32))
    for row, found in enumerate(smooth(pool[:n_vectors], pool[n_vectors:])):
        nearest = sorted(np.delete(pool, row, axis=0), key=lambda other: -other @ pool[row])[:15]
        np.testing.assert_allclose(found, scaled(pool[row] + 0.5 * scaled(sum(nearest))), atol=1e-5)


@pytest.mark.parametrize(
    ("word", "form", "expected"),
    [
        ("banks", "bank", True),
        ("note", "noted", True),
        ("bankruptcy", "bank", False),
        ("carpet", "car", False),
    ],
)
def test_a_short_ending_makes_a_form_and_no_substitute(word, form, expected):
    assert _is_form_of(word, ["river", form]) == expected


@given(st.integers(2, 80), st.integers(1, 20))
def test_wards_groups_equal_scipys(size, n_groups):
    points = 3 * np.random.default_rng(size).standard_normal((size, 6), np.float32)
    ours, theirs = ward_groups(points, n_groups), fcluster(ward(points), n_groups, "maxclust")
    assert len(set(zip(ours, theirs, strict=True))) == ours.max() + 1 == theirs.max()


@given(st.integers(3, 16))
def test_the_diffusion_map_of_a_small_graph_is_that_of_its_eigenvectors(size):
    graph = neighbour_graph(np.random.default_rng(size).random((size, size), np.float32))
    roots = np.sqrt(graph.toarray().sum(axis=1))
    values, vectors = np.linalg.eigh(graph.toarray() / np.outer(roots, roots))
    expected, found = unit(vectors[:, :-1] * values[:-1].clip(0) ** 4), _diffusion_map(graph, 18)
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=0.01)


@given(st.integers(0, 1000))
def test_copies_are_found_as_by_comparing_whole_vectors(seed):
    rng = np.random.default_rng(seed)
    others = unit(rng.standard_normal((20, 50), np.float32))
    vectors = unit(
        others + np.linspace(0, 0.1, 20, dtype="f4")[:, None] * rng.standard_normal((20, 50), "f4")
    )
    assert _are_copies(vectors, others).tolist() == (vectors @ others.T > 0.95).any(axis=1).tolist()


@given(st.integers(1, 12), st.integers(0, 30))
def test_the_compiled_merges_equal_the_general_ones(size, min_size):
    rng = np.random.default_rng(size)
    odds = rng.standard_normal((size, size))
    sums = _MeanOdds(rng.integers(1, 40, size).astype(float), (odds + odds.T)[None])
    np.testing.assert_allclose(list(sums.merges(min_size)), list(Sums.merges(sums, min_size)))


@given(st.integers(0, 1000), st.integers(1, 12))
def test_sums_over_groups_equal_naive_ones(seed, least):
    rng = np.random.default_rng(seed)
    windows, labels = rng.integers(-1, 30, (20, 2 * REACH + 1), np.int32), np.arange(20) % 3 - 1
    windows[:, REACH] = WORDS.index("bank")
    contexts = Contexts.of(windows, SPACE)
    groups, members = Groups.of(contexts, labels), membership(labels)
    np.testing.assert_allclose(groups.sums, members.T @ contexts.vectors, atol=1e-5)
    np.testing.assert_allclose(groups.unit_sums(5, 15)[0], members.T @ unit(contexts.frames), atol=1e-5)
    held = np.array([[word in window for word in range(3, 7)] for window in contexts.words.tolist()])
    counts, (words, found) = members.T @ held, groups.word_counts(least=least)
    assert words.tolist() == (3 + np.flatnonzero(counts.sum(axis=0) >= least)).tolist()
    assert found.tolist() == counts[:, words - 3].tolist()
    np.testing.assert_array_equal(substitute_fits(groups)[0], SPACE.topic[3:7])


def test_no_usage_spans_two_clouds():
    clouds = np.arange(150) % 3
    points = (np.eye(20)[clouds] + 0.1 * np.random.default_rng(0).standard_normal((150, 20))).astype("f4")
    usages = divide_graph(neighbour_graph(points @ points.T), 16, 12)
    assert len(set(zip(usages, clouds, strict=True))) == usages.max() + 1 > 3


def test_merged_sums_equal_those_over_pairs_of_different_contexts():
    vectors, labels = np.random.default_rng(0).random((30, 4)), np.arange(30) % 4
    sums = _Cued(np.bincount(labels), _products(vectors, membership(labels))[None])
    sums.merge(0, 2)
    merged, expected = np.array([0, 1, 0, 2])[labels], np.zeros((3, 3))
    for i, j in np.argwhere(~np.eye(30, dtype=bool)):
        expected[merged[i], merged[j]] += vectors[i] @ vectors[j]
    np.testing.assert_allclose(sums.tables[0], expected)
    assert sums.sizes.tolist() == np.bincount(merged).tolist()
