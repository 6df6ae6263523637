"""Contexts in groups, such as a word's usages or its senses, and sums over each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numba import njit

from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import ROUNDING, unit


@dataclass(frozen=True)
class Groups:
    """``labels`` number the groups from 0, and are negative for a context that is in none."""

    contexts: Contexts
    labels: np.ndarray
    count: int

    @classmethod
    def of(cls, contexts: Contexts, labels: np.ndarray) -> Self:
        return cls(contexts, labels.astype(np.int64), labels.max(initial=-1) + 1)

    @cached_property
    def rows(self) -> np.ndarray:
        """Those of the contexts that are in a group."""
        return np.flatnonzero(self.labels >= 0)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.totals(np.ones(len(self.labels)))

    @cached_property
    def sums(self) -> np.ndarray:
        """Of the contexts' vectors."""
        return group_sums(self.contexts.vectors, self.labels, self.count)

    @cached_property
    def topics(self) -> np.ndarray:
        """The direction of each group's topic."""
        return unit(self.sums[:, : self.contexts.space.topic.shape[1]])

    @property
    def frame_sums(self) -> np.ndarray:
        return self.sums[:, self.contexts.space.topic.shape[1] : self.contexts.space.width]

    @cached_property
    def is_other_word(self) -> np.ndarray:
        """For each word of the space, whether it is a content word and no form of the target."""
        is_other = self.contexts.space.weights > 0
        is_other[self.contexts.words[:, REACH]] = False
        return is_other

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Of a value for each context."""
        return np.bincount(self.labels[self.rows], values[self.rows], minlength=self.count)

    def unit_sums(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The sums of these columns of the vectors, each scaled to length 1, and how many were not zero."""
        return _unit_sums(self.contexts.vectors, self.labels, self.count, start, end)

    def word_counts(self, *, least: int) -> tuple[np.ndarray, np.ndarray]:
        """The other words that at least so many contexts hold, and how many of each group hold them."""
        return _count_words(self.contexts.words, self.labels, self.count, self.is_other_word, least)


@njit(cache=True, fastmath=True)
def group_sums(vectors: np.ndarray, labels: np.ndarray, n_groups: int) -> np.ndarray:
    sums = np.zeros((n_groups, vectors.shape[1]), vectors.dtype)
    for row, group in enumerate(labels):
        if group >= 0:
            for i in range(vectors.shape[1]):
                sums[group, i] += vectors[row, i]
    return sums


@njit(cache=True, fastmath=True)
def _unit_sums(
    vectors: np.ndarray, labels: np.ndarray, n_groups: int, start: int, end: int
) -> tuple[np.ndarray, np.ndarray]:
    sums, counts = np.zeros((n_groups, end - start), np.float32), np.zeros(n_groups, np.float32)
    first, width = np.uint64(start), np.uint64(end - start)
    for row, group in enumerate(labels):
        square = np.float32(0)
        for i in range(width):
            square += vectors[row, first + i] * vectors[row, first + i]
        if group >= 0 and square > ROUNDING**2:
            counts[group] += 1
            factor = np.float32(1) / np.sqrt(square)
            for i in range(width):
                sums[group, i] += factor * vectors[row, first + i]
    return sums, counts


@njit(cache=True)
def _count_words(
    windows: np.ndarray, labels: np.ndarray, n_groups: int, is_counted: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """Everything is written and only what is wanted is kept, which is faster than a branch."""
    n_words = len(is_counted)
    last_rows = np.where(is_counted, np.int32(-1), np.int32(len(windows)))
    found, ends, size = np.empty(windows.size + 1, np.uint32), np.empty(len(windows), np.int64), 0
    for row in range(len(windows)):
        for column in range(windows.shape[1] if labels[row] >= 0 else 0):
            found[size] = word = min(np.uint32(windows[row, column]), np.uint32(n_words - 1))
            size += last_rows[word] < row  # a word counts once in a context
            last_rows[word] = max(last_rows[word], row)
        ends[row] = size

    columns = np.zeros(n_words, np.int32)
    for at in range(size):
        columns[found[at]] += 1
    words, n_kept = np.empty(n_words, np.int64), 0
    for other in range(n_words):
        is_kept = columns[other] >= least
        words[n_kept] = other
        n_kept += is_kept
        columns[other] = n_kept * is_kept  # the first column takes the others
    counts = np.zeros((n_groups, n_kept + 1), np.float32)
    for row in range(len(windows)):
        for at in range(ends[row - 1] if row else 0, ends[row]):
            counts[labels[row], np.uint32(columns[found[at]])] += 1
    return words[:n_kept], counts[:, 1:]
