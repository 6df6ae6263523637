"""Gives a context the sense with the nearest centre, with a slight leaning to the larger senses.

A sense's weights are one float32 row: its centre, of length 1, its leaning, and the score of "no sense".
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from wsd_spark.prefetch import prefetch_row
from wsd_spark.senses.contexts import Contexts, row_product
from wsd_spark.senses.groups import group_sums
from wsd_spark.senses.space import WordSpace, unit

NO_SENSE = -1

_LEANING = 0.015  # times the log of a sense's share
_UNFIT = 0.55  # a context this fraction as near a centre as its members are may as well have no sense
SHARPNESS = 11  # turns scores into odds; set so that confidence matches accuracy on the development sets
_BATCH = 512  # occurrences at a time, so that their vectors stay in the cache


def fit_weights(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Weights (senses, d + 2) from the vectors (n, d) of contexts and their `membership` (n, senses)."""
    return weights_from_sums(members.T @ vectors, members.sum(axis=0))


def weights_from_sums(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    leanings = np.where(sizes > 0, _LEANING * np.log(sizes.clip(1) / sizes.sum()), -np.inf)
    # The mean cosine of two members, over that of a member and the centre: what a new context can expect.
    squares = np.einsum("ij,ij->i", sums, sums)
    nearness = (squares - sizes).clip(0) / (sizes - 1).clip(1) / np.sqrt(squares).clip(1)
    return np.column_stack([unit(sums), leanings, leanings + _UNFIT * nearness]).astype(np.float32)


def reassign(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each unit vector, the label from a tagger fitted to all the others, numbered anew from 0.

    A vector that helped to make a small group's centre would always find that centre near.
    """
    labels = labels.astype(np.int64)
    sums = group_sums(vectors, labels, labels.max() + 1)
    best = _best_without_self(vectors @ sums.T, labels, np.einsum("ij,ij->i", sums, sums))
    return (np.cumsum(np.bincount(best) > 0) - 1)[best]


@njit(cache=True, error_model="numpy")
def _best_without_self(products: np.ndarray, labels: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """From each vector's products with the groups' sums, and the squares of those sums."""
    sizes = np.bincount(labels[labels >= 0])
    scales, leanings = 1 / np.sqrt(np.maximum(squares, 1)), _LEANING * np.log(np.maximum(sizes, 1))
    leanings_without = _LEANING * np.log(np.maximum(sizes - 1, 1))
    best = np.zeros(len(labels), np.int64)
    for row, own in enumerate(labels):
        highest, found = -np.inf, 0
        for group in range(len(squares)):
            score = products[row, group] * scales[group] + leanings[group]
            if group == own:
                product = products[row, own] - 1
                score = product / np.sqrt(max(squares[own] - 2 * product - 1, 1)) + leanings_without[own]
            highest, found = (score, group) if score > highest else (highest, found)
        best[row] = found
    return best


@dataclass(frozen=True)
class Tagger:
    """Tags many targets. Target t has the senses ``weights[offsets[t]:offsets[t + 1]]``, largest first."""

    weights: np.ndarray
    offsets: np.ndarray
    space: WordSpace

    @property
    def reads_marks(self) -> bool:
        """Whether its weights were fitted to contexts with marks. Those of the first releases were not."""
        return self.weights.shape[1] > self.space.width + 2

    def tag(
        self,
        ids: np.ndarray,
        positions: np.ndarray,
        targets: np.ndarray,
        *,
        ends: np.ndarray | None = None,
        marks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The int32 sense, from 0 within its target, and the float32 confidence of each occurrence.

        ``ids`` is a stream of word ids, with its `token_marks` if the tagger `reads_marks`. A phrase covers
        ``ids[position:end]``.
        """
        ends = positions + 1 if ends is None else ends
        senses, confidences = np.empty(len(positions), np.int32), np.empty(len(positions), np.float32)
        for start in range(0, len(positions), _BATCH):
            batch = slice(start, start + _BATCH)
            contexts = Contexts.around(ids, positions[batch], ends[batch], self.space, marks)
            senses[batch], confidences[batch] = self.tag_contexts(contexts, targets[batch])
        return senses, confidences

    def tag_contexts(self, contexts: Contexts, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `tag`. A context without a known word gets the largest sense, with no confidence."""
        if contexts.vectors.shape[1] != self.weights.shape[1] - 2:
            raise ValueError("contexts must have marks if, and only if, the tagger reads them")
        return _best_senses(contexts.vectors, targets, self.weights, self.offsets)


def best_senses_of_word(vectors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The int32 sense and the float32 confidence of each vector, given the weights of one target."""
    return _best_senses(vectors, np.zeros(len(vectors), np.int32), weights, np.array([0, len(weights)]))


@njit(cache=True)
def _best_senses(
    vectors: np.ndarray, targets: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Confidence is the best sense's share of the odds of all senses and of having none."""
    senses, confidences = np.zeros(len(vectors), np.int32), np.zeros(len(vectors), np.float32)
    width = vectors.shape[1]
    for row in range(len(vectors)):
        following = targets[min(row + 1, len(vectors) - 1)]
        for sense in range(offsets[following], offsets[following + 1]):
            prefetch_row(weights, sense)
        first, end = offsets[targets[row]], offsets[targets[row] + 1]
        if first == end:
            senses[row] = NO_SENSE
        elif row_product(vectors, row, vectors, row, width):
            best = total = 0.0
            for sense in range(first, end):
                odds = np.exp(
                    SHARPNESS * (row_product(vectors, row, weights, sense, width) + weights[sense, -2])
                )
                total += odds
                if odds > best:
                    best, senses[row] = odds, sense - first
            confidences[row] = best / (total + np.exp(SHARPNESS * weights[first + senses[row], -1]))
    return senses, confidences
