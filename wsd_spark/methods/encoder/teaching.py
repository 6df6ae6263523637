"""Teaches the default method's tagger, which reads only counts, to give the encoder's senses."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from wsd_spark.senses.tagger import SHARPNESS, best_senses_of_word, fit_weights

_INVERSE_PENALTY = 10
_FOLDS = 5


def teach(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Weights for `Tagger`, from the count vectors of contexts and their senses, which run from 0.

    Logistic regression tells the senses apart. All share the word's own centre, so that a context unlike
    any of the word's gets a low confidence, as in the default method.
    """
    weights = fit_weights(vectors, np.ones((len(vectors), 1), np.float32)).repeat(labels.max() + 1, axis=0)
    if len(weights) > 1:
        fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(vectors, labels)
        logits = np.column_stack([fitted.coef_, fitted.intercept_])
        if len(weights) == 2:  # it gives only the second's odds against the first
            logits = np.vstack([-logits, logits]) / 2
        weights[:, :-1] += logits / SHARPNESS
    return weights


def agreement(vectors: np.ndarray, labels: np.ndarray) -> float:
    """The share of contexts that get their label from a tagger taught without them, over five folds."""
    if not labels.any():
        return 1.0
    folds, hits = np.arange(len(labels)) % _FOLDS, 0
    for fold in np.unique(folds):
        seen, unseen = folds != fold, folds == fold
        senses, numbered = np.unique(labels[seen], return_inverse=True)
        given, _ = best_senses_of_word(vectors[unseen], teach(vectors[seen], numbered))
        hits += int((senses[given] == labels[unseen]).sum())
    return hits / len(labels)
