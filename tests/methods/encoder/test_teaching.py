import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from wsd_spark.methods.encoder.teaching import agreement, teach
from wsd_spark.senses.space import unit
from wsd_spark.senses.tagger import best_senses_of_word


def contexts(n_senses, *, apart):
    rng = np.random.default_rng(0)
    labels = rng.integers(n_senses, size=300)
    return unit((apart * np.eye(20)[labels] + rng.normal(size=(300, 20))).astype(np.float32)), labels


@pytest.mark.parametrize("n_senses", [2, 4])
def test_the_tagger_decides_as_logistic_regression(n_senses):
    vectors, labels = contexts(n_senses, apart=2)
    given, _ = best_senses_of_word(vectors, teach(vectors, labels))
    assert (
        given.tolist()
        == LogisticRegression(C=10, max_iter=500).fit(vectors, labels).predict(vectors).tolist()
    )


def test_agreement_is_measured_on_unseen_contexts():
    assert agreement(*contexts(2, apart=8)) > 0.99
    assert agreement(*contexts(2, apart=0)) < 0.57
    assert agreement(*contexts(1, apart=0)) == 1


def test_a_sense_of_one_context_counts_as_missed():
    vectors, labels = contexts(2, apart=12)
    labels[0] = 2
    assert agreement(vectors, labels) == pytest.approx(299 / 300)
