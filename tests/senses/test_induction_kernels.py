"""The default method's kernels against naive versions."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.senses.induction import REACH, WordSpace, cut_windows
from wsd_spark.senses.induction.contexts import Contexts
from wsd_spark.senses.induction.merging import _products, _Sums
from wsd_spark.senses.induction.usages import find_usages, membership, neighbour_graph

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
    for side, vectors in (-1, SPACE.first), (1, SPACE.second):
        for distance, word in neighbours(window, REACH, side):
            if word < len(WORDS):
                topic += (word != window[REACH]) * SPACE.weights[word] * SPACE.topic[word] / distance**0.5
                frame[side] += {1: 1, 2: 0.6, 3: 0.3}.get(distance, 0) * vectors[word]
    expected = scaled(np.append(scaled(topic), 0.75 * scaled(np.append(frame[-1], frame[1]))))
    np.testing.assert_allclose(Contexts.of(np.int32([window]), SPACE).vectors[0], expected, atol=1e-5)


@given(st.integers(2, 60))
def test_the_graph_joins_the_nearest(size):
    similarities = np.random.default_rng(size).random((size, size), np.float32)
    others = np.argsort(np.eye(size) * 2 - similarities, axis=1)
    expected = np.zeros((size, size))
    np.put_along_axis(expected, others[:, : min(size - 1, max(4, int(0.8 * size**0.5)))], 1, axis=1)
    np.testing.assert_array_equal(neighbour_graph(similarities).toarray(), expected + expected.T)


def test_no_usage_spans_two_clouds():
    clouds = np.arange(150) % 3
    points = (np.eye(20)[clouds] + 0.1 * np.random.default_rng(0).standard_normal((150, 20))).astype("f4")
    usages = find_usages(neighbour_graph(points @ points.T))
    assert len(set(zip(usages, clouds, strict=True))) == usages.max() + 1 > 3


def test_merged_sums_equal_those_over_pairs_of_different_contexts():
    vectors, labels = np.random.default_rng(0).random((30, 4)), np.arange(30) % 4
    sums = _Sums(np.bincount(labels), _products(vectors, membership(labels))[None], corpus_tokens=1)
    sums.merge(0, 2)
    merged, expected = np.array([0, 1, 0, 2])[labels], np.zeros((3, 3))
    for i, j in np.argwhere(~np.eye(30, dtype=bool)):
        expected[merged[i], merged[j]] += vectors[i] @ vectors[j]
    np.testing.assert_allclose(sums.tables[0], expected)
    assert sums.sizes.tolist() == np.bincount(merged).tolist()
