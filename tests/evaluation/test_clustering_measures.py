from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from wsd_spark.errors import InputError
from wsd_spark.evaluation import measures
from wsd_spark.evaluation.comparison import paired_t_test
from wsd_spark.evaluation.confusion import Confusion
from wsd_spark.evaluation.gold import frequent_senses, single_senses
from wsd_spark.evaluation.report import confusion_report
from wsd_spark.evaluation.supervised import seeded_folds, supervised_hits

labelled = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz")), min_size=1, max_size=25)


def published(rows, unclustered):
    counts = np.array([row.split() for row in rows.split("/")], dtype=int)
    clusters = tuple(f"C{n}" for n in range(len(counts)))
    return Confusion(counts, np.array([unclustered, 0, 0, 0]), clusters, ("S0", "S1", "S2", "S3"))


def confusion_of(pairs):
    clusters, senses = zip(*pairs, strict=True)
    return Confusion.of(dict(enumerate(clusters)), dict(enumerate(senses)))


@pytest.mark.parametrize(
    ("rows", "unclustered", "precision", "recall"),
    [
        ("10 3 2 0 / 1 7 1 1 / 2 1 6 1 / 2 1 2 15", 2, 38 / 55, 38 / 57),
        ("556 89 119 25 / 16 5 9 4 / 3 1 8 4 / 97 422 205 145", 44, 991 / 1708, 991 / 1752),
        ("556 89 119 25 / 116 428 222 153", 44, 984 / 1708, 984 / 1752),
        (
            "401 23 42 9 / 16 5 9 4 / 3 1 8 4 / 21 8 23 9 / 147 66 75 15 / 8 0 2 1 / 0 2 1 2 / 0 3 8 3 / "
            "9 16 12 7 / 67 393 161 124",
            44,
            878 / 1584,
            878 / 1752,
        ),
    ],
)
def test_precision_and_recall_of_the_thesis(rows, unclustered, precision, recall):
    assert measures.mapped_precision_recall(published(rows, unclustered)) == (precision, recall)


def test_entropy_and_purity_of_the_thesis():
    counts = published("10 3 2 0 / 1 7 1 1 / 2 1 6 1 / 2 1 2 15", 2).counts
    assert measures.entropy(counts) == pytest.approx(0.6522, abs=5e-5)
    assert measures.purity(counts) == pytest.approx(0.691, abs=5e-4)


@given(labelled)
def test_standard_measures_equal_scikit_learns(pairs):
    table = confusion_of(pairs).counts
    clusters, senses = zip(*pairs, strict=True)
    assert measures.v_measure(table) == pytest.approx(metrics.v_measure_score(senses, clusters), abs=1e-9)
    assert measures.adjusted_rand(table) == pytest.approx(metrics.adjusted_rand_score(senses, clusters))


@given(labelled)
def test_paired_f_and_b_cubed_equal_naive_versions(pairs):
    def groups(side):
        return [{j for j, other in enumerate(pairs) if other[side] == own[side]} for own in pairs]

    def links(side):
        return {link for group in groups(side) for link in combinations(sorted(group), min(2, len(group)))}

    table = confusion_of(pairs).counts
    assert measures.paired_f(table) == pytest.approx(
        2 * len(links(0) & links(1)) / (len(links(0)) + len(links(1)))
    )
    shares = [(len(c & s) / len(c), len(c & s) / len(s)) for c, s in zip(groups(0), groups(1), strict=True)]
    assert measures.b_cubed_precision_recall(table) == pytest.approx(np.mean(shares, axis=0))


@given(labelled)
def test_mapping_is_the_best_whatever_the_clusters_are_called(pairs):
    best = max(
        sum(pairs.count(link) for link in zip("abcd", order, strict=True)) for order in permutations("wxyz")
    )
    precision, recall = measures.mapped_precision_recall(confusion_of(pairs))
    assert recall == best / len(pairs)
    renamed = [(str(ord("z") - ord(cluster)), sense) for cluster, sense in pairs]
    assert measures.mapped_precision_recall(confusion_of(renamed)) == (precision, recall)


def test_report_has_the_mapping_on_its_diagonal():
    pairs = [("a", "y")] * 3 + [("b", "y")] + [("c", "x")] * 4
    assert [line.split() for line in confusion_report(confusion_of(pairs)).splitlines()] == [
        ["y", "x", "total", "%"],
        ["a", "3", "0", "3", "37.50"],
        ["c", "0", "4", "4", "50.00"],
        ["b*", "1", "0", "1", "12.50"],
        ["total", "4", "4", "8"],
        ["%", "50.00", "50.00"],
        ["precision", "7/7,", "recall", "7/8"],
    ]
    report = confusion_report(published("556 89 119 25 / 116 428 222 153", 44))
    assert report.split()[:4] == ["S0", "S1", "S2#", "S3#"]
    assert report.endswith("precision 984/1708, recall 984/1752")


def test_report_of_a_word_with_nothing_clustered():
    assert confusion_report(Confusion.of({}, {"1": "x"})).endswith("precision 0/0, recall 0/1")


def test_a_table_beyond_the_limit_is_refused():
    own = {str(n): str(n) for n in range(5001)}
    with pytest.raises(InputError, match="5,001 clusters"):
        Confusion.of(own, own)


def test_an_instance_keeps_its_most_frequent_tag():
    assert single_senses({"1": ["a", "b"], "2": ["b"], "3": ["c"]}) == {"1": "b", "2": "b", "3": "c"}


def test_sense_filters():
    senses = "aaaaabbccd"
    assert frequent_senses(senses, rank=1) == {"a"}
    assert frequent_senses(senses, rank=2) == frequent_senses(senses, percent=20) == {"a", "b", "c"}
    assert frequent_senses(senses, rank=9, percent=10) == set(senses)


def test_supervised_mapping_never_sees_the_held_out_senses():
    clusters = {"1": {"a": 1}, "2": {"a": 1}, "3": {"b": 1}, "4": {"a": 0.2, "b": 0.8}, "5": {"c": 1}}
    senses = {"1": "x", "2": "x", "3": "y", "4": "y", "5": "z", "6": "x"}
    assert supervised_hits(clusters, senses, [{"2", "4"}]) == (2, 2)
    assert supervised_hits(clusters, senses, [{"5"}, {"6"}]) == (0, 2)


def test_folds_divide_the_instances_whatever_their_order():
    ids = [str(n) for n in range(23)]
    folds = seeded_folds(ids, seed=1)
    assert sorted(i for fold in folds for i in fold) == sorted(ids)
    assert folds == seeded_folds(ids[::-1], seed=1) != seeded_folds(ids, seed=2)


def test_paired_t_test():
    first, second = [0.5, 0.7, 0.4, 0.9], [0.4, 0.7, 0.5, 0.6]
    test, reference = paired_t_test(first, second), stats.ttest_rel(first, second)
    assert (test.t, test.p, test.wins, test.losses) == pytest.approx((*reference, 2, 1))
    assert paired_t_test(first, first).p is None
    assert paired_t_test([1], [0]).p is None
