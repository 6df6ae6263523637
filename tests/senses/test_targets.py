from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.senses import targets as module
from wsd_spark.senses.sampling import Origins, candidates
from wsd_spark.senses.sampling_stage import Sampler
from wsd_spark.senses.targets import Matcher, Target, content_words, near_spellings, spell, with_inflections
from wsd_spark.text.tokens import Tokenizer, renumber


def stream(texts, matcher):
    tokens = Tokenizer().tokenize(texts)
    return renumber(tokens.ids, tokens.words, matcher.index)


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=12), max_size=4),
    st.lists(
        st.lists(st.sampled_from("abce"), min_size=1, max_size=3).map(" ".join), min_size=1, unique=True
    ),
    st.integers(1, 9),
)
def test_matches_equal_a_naive_search(contexts, phrases, stretch):
    matcher = Matcher([Target(phrase, (phrase,)) for phrase in phrases], pa.array(["b"]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_STRETCH", stretch)
        batches = list(matcher.find(stream([" ".join(context) for context in contexts], matcher)))
    words = [word for context in contexts for word in [*context, "|"]]
    expected = [
        (phrases.index(phrase), start, end)
        for start in range(len(words))
        for end in range(start + 1, len(words))
        if (phrase := " ".join(words[start:end])) in phrases
    ]
    assert sorted(match for batch in batches for match in zip(*batch, strict=True)) == sorted(expected)


def test_targets_are_spelt_as_the_vocabulary_is():
    assert spell(["New  York", "?", "CAFE\u0301", "e-mail"], Tokenizer()) == [
        "new york",
        "",
        "café",
        "e mail",
    ]


def test_content_words_leave_out_stop_words_numbers_and_initials():
    words = pa.array(["the", "1987", "u", "bank", "水"])
    assert content_words(words, np.array([True, False, False, False, False])) == ["bank", "水"]


def test_inflections_join_their_lemma():
    words = pa.array(["mice", "mouse", "moose"])
    assert with_inflections(["mice", "mouse", "field mouse"], words, "en") == [
        Target("mouse", ("mice", "mouse")),
        Target("field mouse", ("field mice", "field mouse")),
    ]


def test_near_spellings():
    assert [near_spellings(name, pa.array(["bank", "blanket"])) for name in ("bnak", "zebra")] == [
        ["bank"],
        [],
    ]


def draw(parts, size, seed=0):
    """The word before each sampled x, and how many contexts were sent."""
    matcher, sent = Matcher([Target("x", ("x",))], pa.array([f"w{n}" for n in range(1000)])), []

    def find(quota, texts):
        ids = stream(texts, matcher)
        tokens, origins = Tokenizer().tokenize(texts), Origins.of_documents(pa.array(texts))
        sent.append(candidates(tokens, origins, ids, matcher.find(ids), quota, part=0, seed=seed))
        return sent[-1:]

    sampler = Sampler(find, parts, np.array([sum(map(len, parts))]), size)
    [[sample]] = sampler.map(InProcessEngine(), "sample", lambda _, samples: samples)
    return [int(window[window >= 0][0]) for window in sample["window"]], sum(map(len, sent))


@given(st.integers(1, 6), st.integers(0, 99))
def test_the_sample_is_bounded_and_does_not_depend_on_the_parts(n_parts, seed):
    texts = [f"w{n} x" for n in range(1000)]
    sample, n_sent = draw([texts[i::n_parts] for i in range(n_parts)], 50, seed)
    assert sample == draw([texts[::-1]], 50, seed)[0]
    assert len(set(sample)) == 50
    assert n_sent < 150


def test_the_sample_is_spread_over_the_whole_corpus():
    texts = [f"w{n} x" for n in range(1000)]
    tenths = Counter(word // 100 for seed in range(20) for word in draw([texts], 100, seed)[0])
    assert all(150 < tenths[tenth] < 250 for tenth in range(10))


@pytest.mark.parametrize("seed", range(3))
def test_boilerplate_is_drawn_once_and_never_lost(seed):
    assert draw([["w7 x"] * 5000], 10, seed) == ([7], 1)


@given(
    st.integers(1, 4), st.sampled_from([3, 49, 50, 400]), st.sampled_from([1, 300, 30_000]), st.integers(0, 9)
)
def test_copies_do_not_change_the_sample(n_parts, n_distinct, n_copies, seed):
    texts = [f"w{n} x" for n in range(n_distinct)]
    flooded = texts + ["w0 x"] * n_copies
    everything = draw([texts], 1000, seed)[0]  # in the order of their ranks
    assert draw([flooded[i::n_parts] for i in range(n_parts)], 50, seed)[0] == everything[:50]


@pytest.mark.parametrize("language", ["Norwegian", "no", "nb"])
def test_norwegian_has_inflections_by_any_of_its_names(language):
    [target] = with_inflections(["hund"], pa.array(["hund", "katt", "hundene"]), language)
    assert set(target.forms) == {"hund", "hundene"}
