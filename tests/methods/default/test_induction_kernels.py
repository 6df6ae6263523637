"""The default method's kernels against naive versions."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.arrays import membership
from wsd_spark.methods.default.focus_merging import _Cued, _products
from wsd_spark.methods.default.graph import divide_graph, neighbour_graph
from wsd_spark.methods.default.instances import smooth
from wsd_spark.senses.contexts import REACH, Contexts, cut_windows
from wsd_spark.senses.labels import _is_form_of
from wsd_spark.senses.space import WordSpace, unit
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
