"""A linear model for each sense, fitted to the clusters, and the tagging of text with it.

A sense's weights are one float32 row: a coefficient for each entry of a context's vector, and an intercept.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import linalg

from wsd_spark.senses.induction.contexts import Contexts, cut_windows
from wsd_spark.senses.induction.space import WordSpace
from wsd_spark.senses.induction.usages import membership

NO_SENSE = -1

_RIDGE = 3.0
_SHARPNESS = 5.0
_BATCH = 512  # occurrences at a time, so that their vectors stay in the cache


def fit_weights(contexts: Contexts, labels: np.ndarray) -> np.ndarray:
    """Weights (senses, width) by ridge regression on the contexts whose label is not negative."""
    vectors, members = contexts.vectors[labels >= 0], membership(labels[labels >= 0])
    if members.shape[1] < 2:
        return np.zeros((1, vectors.shape[1] + 1), np.float32)
    centre = vectors.mean(axis=0)
    centred = vectors - centre
    gram = centred.T @ centred + _RIDGE * np.eye(len(centre), dtype=np.float32)
    coefficients = linalg.cho_solve(linalg.cho_factor(gram, check_finite=False), centred.T @ members).T
    return _SHARPNESS * np.column_stack([coefficients, members.mean(axis=0) - coefficients @ centre])


@dataclass(frozen=True)
class Tagger:
    """Tags many targets. Target t has the senses ``weights[offsets[t]:offsets[t + 1]]``, largest first."""

    weights: np.ndarray
    offsets: np.ndarray
    space: WordSpace
    min_confidence: float = 0.0

    def tag(
        self, ids: np.ndarray, positions: np.ndarray, targets: np.ndarray, *, ends: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The int32 sense, from 0 within its target, and the float32 confidence of each occurrence.

        ``ids`` is a stream of word ids. A phrase covers ``ids[position:end]``.
        """
        ends = positions + 1 if ends is None else ends
        senses, confidences = np.empty(len(positions), np.int32), np.empty(len(positions), np.float32)
        for start in range(0, len(positions), _BATCH):
            batch = slice(start, start + _BATCH)
            contexts = Contexts.of(cut_windows(ids, positions[batch], ends[batch]), self.space)
            senses[batch], confidences[batch] = self.tag_contexts(contexts, targets[batch])
        return senses, confidences

    def tag_contexts(self, contexts: Contexts, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `tag`. A context without a known word gets the largest sense, with no confidence."""
        senses, confidences = _best_senses(contexts.vectors, targets, self.weights, self.offsets)
        senses[confidences < self.min_confidence] = NO_SENSE
        return senses, confidences


@njit(cache=True, fastmath=True)
def _best_senses(
    vectors: np.ndarray, targets: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    senses, confidences = np.zeros(len(vectors), np.int32), np.zeros(len(vectors), np.float32)
    for row, vector in enumerate(vectors):
        candidates = weights[offsets[targets[row]] : offsets[targets[row] + 1]]
        if not len(candidates):
            senses[row] = NO_SENSE
        elif vector.any():
            best, total = np.float32(0), np.float32(0)
            for sense, model in enumerate(candidates):
                odds = np.exp(_dot(vector, model) + model[len(vector)])
                total += odds
                if odds > best:
                    best, senses[row] = odds, sense
            confidences[row] = best / total
    return senses, confidences


@njit(cache=True, fastmath=True)
def _dot(vector: np.ndarray, model: np.ndarray) -> np.float32:
    total = np.float32(0)
    for i in range(len(vector)):
        total += vector[i] * model[i]
    return total
