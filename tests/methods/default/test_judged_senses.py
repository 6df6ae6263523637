"""The way of a large corpus: cues, judges, merging and kinds."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.arrays import membership
from wsd_spark.instances import Instance
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.methods.default.cues import PairCues, _discourse, _mean_cosines, _meetings
from wsd_spark.methods.default.instances import InstanceClusterer
from wsd_spark.methods.default.judges import Judge, fitted_judges
from wsd_spark.methods.default.kinds import sense_kinds
from wsd_spark.methods.default.merging import WordCues, merge_usages
from wsd_spark.methods.default.training import train_space
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.sampling import CONTEXT, estimated_count
from wsd_spark.senses.space import unit
from wsd_spark.settings.induction import CORPUS_SENSE_SHARE, InductionSettings
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import Tokenizer

SETTINGS = InductionSettings(min_sense_share=CORPUS_SENSE_SHARE)


def halves(rng, topic):
    words = [f"{topic if rng.random() < 0.75 else 'any'}{rng.integers(40)}" for _ in range(16)]
    return " ".join(words[:8]), " ".join(words[8:])


@pytest.fixture(scope="module")
def toy():
    """A toy language whose corpus claims to be large."""
    rng = np.random.default_rng(0)
    texts = [" ".join(halves(rng, topic)) for topic in ("money", "river", "sport", "law", "food") * 400]
    texts += [" west bank ".join(halves(rng, topic)) for topic in ("money", "river") * 20]
    space = replace(train_space(texts, Tokenizer(), StopWords()), total_tokens=50_000_000)
    return InstanceClusterer(space, Tokenizer(), SETTINGS)


def contexts_of(toy, uses):
    """A use is a topic, and how the target is written, with any word before it."""
    rng, listed = np.random.default_rng(1), []
    for topic, written in uses:
        left, right = halves(rng, topic)
        end = len(f"{left} {written}")
        listed.append(Instance("bank", "", f"{left} {written} {right}", (end - len("bank"), end)))
    return toy.contexts(listed)


def induce(toy, topics):
    topics = np.random.default_rng(0).permutation(topics)
    contexts, sample = contexts_of(toy, [(topic, "bank") for topic in topics]), np.zeros(len(topics), CONTEXT)
    sample["window"], sample["marks"] = contexts.words, contexts.marks
    sample["rank"] = np.linspace(0.001, 1, len(sample))
    sample["document"] = 1000 * np.unique(topics, return_inverse=True)[1] + np.arange(len(sample)) % 100
    return induce_senses(sample, toy.space, SETTINGS)[0]


def test_one_meaning_stays_whole(toy):
    assert len(induce(toy, ["money"] * 600)) == 1


def test_a_clear_sense_is_found_at_little_more_than_one_percent(toy):
    senses = induce(toy, ["money"] * 1000 + ["river"] * 480 + ["law"] * 20)
    assert senses.shares * 1500 == pytest.approx([1000, 480, 20], abs=2)


@pytest.mark.parametrize("size", [1, 15, 16, 40])
def test_a_few_contexts_make_one_sense(toy, size):
    assert len(induce(toy, ["money"] * size)) == 1


@pytest.mark.parametrize(
    ("written", "kinds"),
    [
        (["bank", "Bank", "west bank", "West Bank"], [None, "name", "phrase", "name"]),
        (["bank", "west, bank"], [None, None]),
        (["Bank", "West Bank"], [None, "name"]),  # as in German, where every noun has a capital
    ],
)
def test_names_and_phrases_are_marked(toy, written, kinds):
    contexts = contexts_of(toy, [("money", each) for each in written * 20])
    assert sense_kinds(Groups.of(contexts, np.arange(len(contexts)) % len(written))) == kinds


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), max_size=30))
def test_a_context_shares_one_meeting_among_the_others_of_its_document(rows):
    usages, documents = np.array([*rows, (2, 9)]).T
    expected = np.zeros((3, 3))
    for i, j in permutations(range(len(usages)), 2):
        if documents[i] == documents[j]:
            expected[usages[i], usages[j]] += 1 / (np.sum(documents == documents[i]) - 1)
    np.testing.assert_allclose(_meetings(usages, documents), expected, atol=1e-6)


def test_discourse_joins_usages_that_meet_and_says_nothing_without_documents():
    shares = np.full(3, 1 / 3)
    overlap = _discourse(np.array([[50.0, 50, 0], [50, 50, 0], [0, 0, 100]]), shares)
    assert overlap[0, 1] > 0.99 > 0.5 > overlap[0, 2]
    np.testing.assert_allclose(_discourse(np.zeros((3, 3)), shares), 1)


@given(st.integers(0, 1000))
def test_the_length_of_a_mean_leaves_out_each_vector_with_itself(seed):
    vectors, labels = unit(np.random.default_rng(seed).random((12, 5))), np.arange(12) % 2
    lengths = _mean_cosines(membership(labels).T @ vectors, np.full(2, 6), np.full(2, 6))[1]
    for label in range(2):
        products = [first @ second for first, second in permutations(vectors[labels == label], 2)]
        assert lengths[label] ** 2 == pytest.approx(np.mean(products))


def test_a_small_sense_must_be_clearer_than_a_large_one():
    def n_senses(sizes, odds):
        found = merge_usages(
            np.arange(2), np.array(sizes), np.full((2, 2), odds), granularity=0.56, min_size=10
        )
        return len(found.branches)

    assert [n_senses([500, 500], odds) for odds in (0.1, -0.1)] == [1, 2]
    assert [n_senses([980, 20], odds) for odds in (-0.1, -2.0)] == [1, 2]
    assert n_senses([995, 5], -9.0) == 1


def test_a_judge_is_a_layer_of_tanh_units():
    judge = Judge({"a": [1, 0], "b": [2, -1]}, [0, 0.5], [3, 1], -1)
    odds = judge.log_odds({"b": np.array([0.25]), "a": np.array([0.5]), "unread": None})
    assert odds == pytest.approx([3 * np.tanh(1) + np.tanh(0.25) - 1])


def test_the_shipped_judges_read_every_cue():
    judges = fitted_judges()
    assert tuple(judges.pairs.cue_weights) == PairCues._fields
    assert tuple(judges.word.cue_weights) == WordCues._fields


def test_the_ranks_of_a_sample_tell_the_size_of_its_population():
    sample = np.zeros(1500, CONTEXT)
    sample["rank"] = np.sort(np.random.default_rng(0).random(100_000))[:1500]
    assert estimated_count(sample) == pytest.approx(100_000, rel=0.1)
