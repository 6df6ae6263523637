"""Teaches the default method's tagger, which reads only counts, to give the encoder's senses.

Ridge regression kept more of them than nearest centres or logistic regression did, and it tells at no cost
how each context would be tagged if it were left out.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from wsd_spark.arrays import membership
from wsd_spark.senses.tagger import SHARPNESS, fit_weights

# These were set on the development sets.
_PENALTY = 2
_BALANCE = 0.6  # a context counts by its sense's size to minus this power, or small senses would vanish
_LOGITS = 7  # turns the regression's scores into log-odds


class TaughtTagger(NamedTuple):
    weights: np.ndarray  # for `Tagger`
    is_learnt: np.ndarray  # whether a context gets its label from a tagger that was taught without it


def teach(vectors: np.ndarray, labels: np.ndarray) -> TaughtTagger:
    """From the count vectors of contexts and their senses, which run from 0.

    All senses share the word's own centre, so that a context unlike any of the word's gets a low confidence.
    """
    weights = fit_weights(vectors, np.ones((len(vectors), 1), np.float32)).repeat(labels.max() + 1, axis=0)
    if len(weights) == 1:
        return TaughtTagger(weights, np.ones(len(labels), bool))
    members, importance = membership(labels), np.bincount(labels)[labels] ** -_BALANCE
    rows = np.column_stack([vectors, np.ones(len(vectors))])
    weighted = rows.T * (importance / importance.mean())
    penalties = np.diag(np.append(np.full(vectors.shape[1], _PENALTY), 0))
    solver = linalg.solve(weighted @ rows + penalties, weighted, assume_a="pos")
    slopes, leverages = solver @ members, np.einsum("ij,ji->i", rows, solver)
    left_out = rows @ slopes - leverages[:, None] * members  # but for a positive factor in each row
    weights[:, :-1] += (slopes - slopes.mean(axis=1, keepdims=True)).T * (_LOGITS / SHARPNESS)
    return TaughtTagger(weights, left_out.argmax(axis=1) == labels)


def most_doubtful(vectors: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """The rows in which the best of several senses is least ahead of the next."""
    scores = np.sort(vectors @ weights[:, :-2].T + weights[:, -2], axis=1)
    return np.argsort(scores[:, -1] - scores[:, -2], kind="stable")[:count]
