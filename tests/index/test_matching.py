import fnmatch

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.index.matching import Slot, find_phrase, is_near, side_keys

WORDS = ["a", "ab", "b", "ba", "bab", "c.d", "cxd", "é", "银行"]
OPTIONS = [*WORDS, "absent", "*", "a*", "?", "*b", "b?b", "c.*", "银?"]

contexts = st.lists(st.lists(st.sampled_from(WORDS), max_size=8), min_size=1, max_size=5)
queries = st.lists(st.lists(st.sampled_from(OPTIONS), min_size=1, max_size=3), min_size=1, max_size=3)


def stream(lines):
    tokens = [word for line in lines for word in [*line, None]]
    return tokens, np.array([-1 if word is None else WORDS.index(word) for word in tokens], np.int32)


def slot(options):
    return Slot(tuple(options), tuple(option for option in options if {"*", "?"} & set(option)))


def beside(tokens, position, side, count):
    words = tokens[position + 1 :] if side > 0 else [*tokens[:position][::-1], None]
    return words[: words.index(None)][:count]


@given(contexts, queries)
def test_phrases_are_found_as_a_loop_finds_them(lines, query):
    tokens, ids = stream(lines)
    expected = [
        first
        for first in range(len(tokens) - len(query))
        if all(
            word and any(fnmatch.fnmatchcase(word, option) for option in options)
            for word, options in zip(tokens[first:], query, strict=False)
        )
    ]
    assert find_phrase(ids, pa.array(WORDS), list(map(slot, query))).tolist() == expected


@given(contexts, st.integers(1, 4))
def test_a_nearby_word_is_within_reach_and_within_the_context(lines, within):
    tokens, ids = stream(lines)
    positions = np.flatnonzero(ids >= 0)
    expected = [any("b" in beside(tokens, at, side, within) for side in (-1, 1)) for at in positions]
    assert (
        is_near(ids, slot(["b"]).admits(pa.array(WORDS)), positions, positions, within).tolist() == expected
    )


@given(contexts, st.sampled_from([-1, 1]), st.integers(0, 5) | st.none())
def test_matches_sort_by_their_nearest_words(lines, side, most):
    tokens, ids = stream(lines)
    positions = np.flatnonzero(ids >= 0)
    chosen, keys = side_keys(ids, pa.array(WORDS), positions, side, most)
    assert positions[chosen].tolist() == sorted(positions, key=lambda at: beside(tokens, at, side, 3))[:most]
    assert keys.to_pylist() == sorted(keys.to_pylist())
