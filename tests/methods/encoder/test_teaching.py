import numpy as np
import pytest
from sklearn.linear_model import Ridge

from wsd_spark.methods.encoder.teaching import most_doubtful, teach
from wsd_spark.senses.space import unit
from wsd_spark.senses.tagger import best_senses_of_word


def contexts(n_senses, *, apart):
    rng = np.random.default_rng(0)
    labels = rng.integers(n_senses, size=300)
    return unit((apart * np.eye(20)[labels] + rng.normal(size=(300, 20))).astype(np.float32)), labels


def ridge(vectors, labels, rows):
    importance = np.bincount(labels)[labels] ** -0.6
    members = np.eye(labels.max() + 1)[labels]
    return Ridge(2).fit(vectors[rows], members[rows], (importance / importance.mean())[rows])


@pytest.mark.parametrize("n_senses", [2, 4])
def test_the_tagger_decides_as_ridge_regression(n_senses):
    vectors, labels = contexts(n_senses, apart=2)
    given, _ = best_senses_of_word(vectors, teach(vectors, labels).weights)
    assert given.tolist() == ridge(vectors, labels, slice(None)).predict(vectors).argmax(axis=1).tolist()


def test_a_context_is_learnt_if_a_tagger_taught_without_it_is_right():
    vectors, labels = (column[:40] for column in contexts(3, apart=1))
    given = [
        ridge(vectors, labels, np.arange(40) != row).predict(vectors[[row]]).argmax() for row in range(40)
    ]
    assert teach(vectors, labels).is_learnt.tolist() == (given == labels).tolist()


def test_a_sense_of_one_context_counts_as_missed():
    vectors, labels = contexts(2, apart=12)
    labels[0] = 2
    assert np.flatnonzero(~teach(vectors, labels).is_learnt).tolist() == [0]


def test_the_most_doubtful_context_lies_between_two_senses():
    vectors, labels = contexts(2, apart=12)
    weights = teach(vectors, labels).weights
    vectors[7] = unit(np.eye(20)[:2].sum(axis=0))
    assert most_doubtful(vectors, weights, 1).tolist() == [7]
