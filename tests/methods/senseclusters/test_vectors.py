import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wsd_spark.counts.pairs import count_pairs
from wsd_spark.errors import InputError
from wsd_spark.instances import Instance
from wsd_spark.methods.senseclusters import scaling
from wsd_spark.methods.senseclusters.association import significant_pairs
from wsd_spark.methods.senseclusters.contexts import NO_HEAD, read_contexts
from wsd_spark.methods.senseclusters.discriminator import Discriminator
from wsd_spark.methods.senseclusters.matching import merge_spellings
from wsd_spark.methods.senseclusters.method import Method
from wsd_spark.methods.senseclusters.training import GlobalTraining, LocalTraining
from wsd_spark.methods.senseclusters.vectors import REPRESENTATIONS, Vectorizer, mean_vectors
from wsd_spark.methods.senseclusters.windows import window_contexts
from wsd_spark.senses.contexts import cut_windows
from wsd_spark.settings.discrimination import DiscriminationSettings, VectorSettings
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer

LOWER_CASE_STOPS = StopWords(patterns=("^[a-z]+$",))
TWINKLE = [
    "TWINKLE TWINKLE LITTLE STAR",
    "how i WONDER what you are",
    "up above the WORLD so HIGH",
    "like a DIAMOND in the SKY",
]
SHELLS = ["she SELLS SEA SHELLS on the SEA SHORE", "SHELLS she SELLS on SALES SMELL"]


def contexts_of(*texts):
    """Lower-case words are stop words, and brackets mark the head."""
    heads = [re.search(r"(?<=\[).*(?=\])", text) for text in texts]
    instances = [
        Instance("w", "id", text, head and head.span()) for text, head in zip(texts, heads, strict=True)
    ]
    return read_contexts(instances, Tokenizer(keep_case=True), LOWER_CASE_STOPS)


def vectorizer_for(contexts, **settings):
    settings = VectorSettings(**{"min_frequency": 1} | settings)
    return Vectorizer(LocalTraining(contexts, settings), settings)


def feature_totals(texts, **settings):
    contexts = contexts_of(*texts)
    return vectorizer_for(contexts, **settings).feature_counts(contexts).sum(axis=1).tolist()


def word_matrix(texts, **settings):
    contexts = contexts_of(*texts)
    words = contexts.vocabulary.words.to_pylist()
    matrix = vectorizer_for(contexts, **settings).word_matrix(np.arange(len(words))).todok()
    return {(words[row], words[column]): value for (row, column), value in matrix.items()}


def spelled(contexts):
    words = contexts.vocabulary.words.to_pylist()
    return " ".join("|" if word == BREAK else words[word] for word in contexts.ids)


def test_distances_count_words_from_either_end_of_the_head():
    contexts = contexts_of("é, a [ON the LINE] b", "", "NO HEAD")
    assert contexts.distances.tolist() == [2, 1, 0, 0, 0, 1, *[NO_HEAD] * 5]
    assert len(contexts) == 3
    assert spelled(contexts.within(1)) == "a ON the LINE b | | NO HEAD |"
    assert contexts.vocabulary.words.filter(contexts.vocabulary.is_target).to_pylist() == ["ON", "LINE"]


def test_sampled_windows_become_contexts_in_which_rare_words_keep_their_places():
    words = pa.array(["the", "BANK", "RIVER"])
    windows = cut_windows(np.array([0, 1, 3, 2, BREAK, 7, 2, BREAK], np.int32), np.array([1, 5]))
    reader = Discriminator(Method(DiscriminationSettings()), Tokenizer(keep_case=True), LOWER_CASE_STOPS)
    contexts = window_contexts(windows, words, reader)
    assert spelled(contexts) == "the BANK a rare word RIVER | a rare target RIVER |"
    assert contexts.distances.tolist() == [1, 0, 1, 2, NO_HEAD, 0, 1, NO_HEAD]
    assert contexts.is_content.nonzero()[0].tolist() == [3, 6]


def test_a_target_on_the_stop_list_is_not_stopped():
    assert contexts_of("a TIN [can]").vocabulary.is_stop.tolist() == [True, False, False]


def test_the_bigram_matrix_holds_the_worked_scores():
    expected = {
        ("TWINKLE", "TWINKLE"): 1.0243, ("TWINKLE", "LITTLE"): 2.2672, ("TWINKLE", "STAR"): 0.0358,
        ("LITTLE", "STAR"): 2.2092, ("WORLD", "HIGH"): 6.0283, ("DIAMOND", "SKY"): 6.0283,
    }  # fmt: skip
    assert word_matrix(TWINKLE, feature_window=5, association="ll") == pytest.approx(expected, abs=5e-5)


def test_the_cooccurrence_matrix_is_symmetric_and_holds_the_worked_scores():
    upper = {
        ("SELLS", "SEA"): 1.2429, ("SELLS", "SHELLS"): 0.1965, ("SEA", "SHELLS"): 0.1965,
        ("SEA", "SHORE"): 1.9225, ("SELLS", "SALES"): 0.0580, ("SALES", "SMELL"): 2.9690,
    }  # fmt: skip
    matrix = word_matrix(SHELLS, features="cooccurrences", feature_window=3, association="ll")
    assert matrix == pytest.approx(upper | {(b, a): score for (a, b), score in upper.items()}, abs=5e-5)


@pytest.mark.parametrize(
    ("cutoffs", "first_words"),
    [
        ({"min_score": 3.841}, ["DIAMOND", "WORLD"]),
        ({"max_rank": 2}, ["DIAMOND", "TWINKLE", "WORLD"]),
        ({"min_frequency": 2}, ["TWINKLE", "TWINKLE"]),
    ],
)
def test_cutoffs_on_score_rank_and_frequency(cutoffs, first_words):
    matrix = word_matrix(TWINKLE, feature_window=5, association="ll", **cutoffs)
    assert sorted(first for first, _ in matrix) == first_words


def test_pairs_that_avoid_each_other_can_be_dropped():
    settings = {"features": "cooccurrences", "feature_window": 3, "association": "ll"}
    dropped = (
        word_matrix(SHELLS, **settings).keys() - word_matrix(SHELLS, attracted_only=True, **settings).keys()
    )
    assert {pair for pair in dropped if pair[0] < pair[1]} == {
        ("SEA", "SELLS"),
        ("SEA", "SHELLS"),
        ("SALES", "SELLS"),
    }


@given(
    st.lists(st.lists(st.sampled_from("ABCx"), max_size=8), min_size=1, max_size=5),
    st.integers(2, 10),
    st.sampled_from(["bigrams", "cooccurrences"]),
)
def test_pair_features_are_counted_as_a_naive_loop_counts_them(texts, window, features):
    arrange = tuple if features == "bigrams" else lambda pair: tuple(sorted(pair))
    pairs = [
        Counter(
            arrange((a, b)) for i, a in enumerate(text) for b in text[i + 1 : i + window] if "x" not in (a, b)
        )
        for text in texts
    ]
    frequent = [pair for pair, count in sum(pairs, Counter()).items() if count >= 2]
    contexts = contexts_of(*map(" ".join, texts))
    counts = vectorizer_for(
        contexts, features=features, feature_window=window, min_frequency=2
    ).feature_counts(contexts)
    assert sorted(counts.toarray().T.tolist()) == sorted([own[pair] for own in pairs] for pair in frequent)


def test_a_target_cooccurrence_counts_only_near_the_head():
    texts = ["NEAR [T] x NEAR", "NEAR x x [T] x x FAR", "NEAR x [T]"]
    assert feature_totals(texts, features="target-cooccurrences", feature_window=3) == [2, 0, 1]


@pytest.mark.parametrize(
    ("order", "totals"), [(1, [1, 1, 0, 0]), (2, [0, 1, 1, 0]), (3, [0, 0, 1, 1]), (4, [0] * 4)]
)
def test_kth_order_words_are_k_steps_from_the_target(order, totals):
    assert (
        feature_totals(["[T] A", "A B", "B C", "C"], features="kth-order", cooccurrence_order=order) == totals
    )


def test_mix_counts_a_word_once_beside_the_bigrams():
    assert feature_totals(["[T] A", "A B"], features="mix") == [3, 3]


def test_features_that_need_a_target_say_so():
    with pytest.raises(InputError, match="need a target"):
        feature_totals(["A B"], features="target-cooccurrences")


def test_unigrams_and_their_limits():
    texts = ["A A B C [T] x", "A B [T]", "A [T]"]
    assert feature_totals(texts, features="unigrams", min_frequency=2) == [4, 3, 2]
    assert feature_totals(texts, features="unigrams", exclude_target=True) == [4, 2, 1]
    assert feature_totals(texts, features="unigrams", min_contexts=2, max_contexts=2) == [1, 1, 0]


def test_stop_mode_and_keeps_pairs_with_one_stop_word():
    assert feature_totals(["A of the B"]) == [0]
    assert feature_totals(["A of the B"], stop_mode="and") == [2]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_worked_second_order_vector(form):
    unix, commands = [0, 0, 116.6942, 109.1895, 0, 0], [0, 0, 0, 31.1924, 90.2884, 0]
    system, unknown = [0, 6858.3415, 1.7013, 14.5221, 116.1319, 0], [0] * 6
    mean = mean_vectors(sparse.csr_array([[2, 2, 1, 3]]), form([unix, commands, system, unknown]))
    expected = [[0, 1371.6683, 47.01794, 59.05718, 59.34174, 0]]
    np.testing.assert_allclose(sparse.csr_array(mean).toarray(), expected)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("first-order", [[2, 1], [1, 0], [0, 0]]),
        ("second-order", [[2, 1 / 3], [3, 0], [3, 0]]),
        ("union", [[1, 1], [1, 0], [1, 0]]),
        ("lsa", [[5 / 3, 2 / 3], [2, 1], [0, 0]]),
    ],
)
def test_each_representation_by_hand(kind, expected):
    # The bigrams are A B, three times, and C D once.
    contexts = contexts_of("A B x A B x C D", "A B", "A")
    vectors = REPRESENTATIONS[kind](vectorizer_for(contexts), contexts)
    np.testing.assert_allclose(vectors.toarray(), expected, rtol=1e-6)


def test_joined_vectors_give_both_orders_the_same_length():
    contexts = contexts_of("A B x A B x C D", "A")
    joined = vectorizer_for(contexts).joined(contexts).toarray()
    np.testing.assert_allclose(np.linalg.norm(joined.reshape(2, 2, 2), axis=2), [[1, 1], [0, 1]], rtol=1e-6)


@pytest.mark.parametrize(
    ("settings", "first_row"),
    [
        ({"binary": True}, [1, 1]),
        ({"row_model": "maxtf"}, [1, 0.625]),
        ({"row_model": "sqrt"}, [2, 1]),
        ({"row_model": "log"}, [np.log2(5), 1]),
        ({"column_model": "idf"}, [0, 1]),
    ],
)
def test_row_and_column_models(settings, first_row):
    scaled = scaling.scale(sparse.csr_array([[4, 0, 1], [2, 0, 0]]), VectorSettings(**settings), seed=0)
    np.testing.assert_allclose(scaled.toarray()[0], first_row, rtol=1e-6)


@pytest.mark.parametrize(("columns", "rank"), [(99, 0), (100, 10), (1234, 123), (200_000, 300)])
def test_the_rank_is_a_tenth_of_the_columns_from_10_to_300(columns, rank):
    assert scaling.svd_rank(columns, VectorSettings(svd=True)) == rank


def test_reduced_rows_keep_their_products_and_empty_rows_stay_zero():
    rows = np.random.default_rng(0).poisson(1, (8, 30)) * (np.arange(8) != 3)[:, None]
    reduced = scaling.reduce(sparse.csr_array(rows), 20, seed=0)
    np.testing.assert_allclose(reduced @ reduced.T, rows @ rows.T, atol=1e-3)
    assert not reduced[3].any()


@pytest.mark.parametrize(
    ("matching", "expected"),
    [
        ("stem", "mice mouse connect connect connect colour color |"),
        ("lemma", "mice mice connect connect connection colour color |"),
        ("fuzzy", "mice mouse connect connect connection colour colour |"),
    ],
)
def test_spellings_merge_into_the_most_frequent(matching, expected):
    text = "mice mouse connect connected connection colour color"
    contexts = read_contexts([Instance("w", "id", text, None)], Tokenizer(), StopWords())
    assert spelled(merge_spellings(contexts, VectorSettings(matching=matching))) == expected


@pytest.mark.parametrize("ordered", [True, False])
def test_global_training_scores_pairs_as_the_corpus_does(ordered):
    corpus = contexts_of(*SHELLS)

    class Counts:
        words = corpus.vocabulary.words

        def pair_tables(self, *, ordered):
            return [count_pairs(corpus.ids, corpus.vocabulary.pair_rule(window=3, ordered=ordered))]

    training = GlobalTraining(Counts(), contexts_of("UNSEEN SHORE SMELL").vocabulary)
    pairs = significant_pairs(
        training.pairs(np.arange(3), ordered=ordered), VectorSettings(association="ll", min_frequency=1)
    )
    words = training.words.to_pylist()
    found = {(words[a], words[b]): score for (a, b), score in pairs.matrix(len(words)).todok().items()}
    whole = word_matrix(
        SHELLS, features="bigrams" if ordered else "cooccurrences", feature_window=3, association="ll"
    )
    assert found == pytest.approx(
        {pair: score for pair, score in whole.items() if {"SHORE", "SMELL"} & {*pair}}
    )
