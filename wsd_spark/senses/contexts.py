"""Windows of word ids around a target, and their vectors.

A context is seen in two ways. Its *topic* is the sum of the topic vectors of its words (Schütze 1998), in
which rare words, near words and words related to the target count most. Its *frame* is what the three words
on each side expect next to them, the two sides kept apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from wsd_spark.prefetch import prefetch_row
from wsd_spark.senses.space import WordSpace
from wsd_spark.text.tokens import BREAK

REACH = 20
NO_WORD = -1

# These were set so that a context's nearest neighbours most often share its sense, on the development sets.
_BEFORE = 0.6  # the weight of the left side: objects and particles say more than subjects and auxiliaries
_UNRELATED = 0.3  # added to a word's cosine with the target, to give its weight
_FRAME_WEIGHT = 0.7  # the frame's length beside the topic's
_FRAME_DECAY = np.array([1, 0.6, 0.3], np.float32)
FRAME_REACH = len(_FRAME_DECAY)
_FADING = np.arange(1, REACH + 1) ** -0.5
_TOPIC_DECAY = np.concatenate([_BEFORE * _FADING[::-1], [0], _FADING], dtype=np.float32)


def cut_windows(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
    """The int32 windows (n, 2 * REACH + 1) around ``ids[start:end]``, by default single tokens.

    The middle column has a match's last token. Places outside its context hold BREAK.
    """
    return _cut(ids, starts, starts + 1 if ends is None else ends)


@dataclass(frozen=True)
class Contexts:
    """Windows in which every place without a vector, or outside the context, holds NO_WORD."""

    words: np.ndarray
    vectors: np.ndarray  # the topic and then the frame, together of length 1; zero without a known word
    space: WordSpace

    @classmethod
    def of(cls, windows: np.ndarray, space: WordSpace) -> "Contexts":
        words = _visible(windows, len(space))
        width = sum(table.shape[1] for table in (space.topic, space.first, space.second))
        vectors, targets = np.zeros((len(words), width), np.float32), words[:, REACH].copy()
        _fill_topics(vectors, words, space.weights, space.topic, space.topic, targets, _UNRELATED)
        _add_frames(vectors, words, space.first, space.second)
        return cls(words, vectors, space)

    def __len__(self) -> int:
        return len(self.words)

    def select(self, rows: np.ndarray) -> "Contexts":
        return Contexts(self.words[rows], self.vectors[rows], self.space)

    @cached_property
    def is_known(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.vectors, self.vectors) > 0

    @property
    def topics(self) -> np.ndarray:
        return self.vectors[:, : self.space.topic.shape[1]]

    @property
    def frames(self) -> np.ndarray:
        return self.vectors[:, self.space.topic.shape[1] :]

    def topics_toward(self, aim: np.ndarray, *, unrelated: float) -> np.ndarray:
        """Unit topics in which a word counts by its cosine with ``aim``, plus ``unrelated``."""
        topics, aim_rows = np.zeros((len(self), len(aim)), np.float32), np.zeros(len(self), np.int32)
        _fill_topics(topics, self.words, self.space.weights, self.space.topic, aim[None], aim_rows, unrelated)
        return topics


# These loops index their tables in place: a view of a row costs as much as the arithmetic on it.


@njit(cache=True, fastmath=True)
def _fill_topics(
    vectors: np.ndarray,
    words: np.ndarray,
    weights: np.ndarray,
    topic: np.ndarray,
    aims: np.ndarray,
    aim_rows: np.ndarray,
    unrelated: float,
) -> None:
    """Write unit topics into the first columns of ``vectors``. Context i aims at ``aims[aim_rows[i]]``."""
    width = topic.shape[1]
    counted, factors = np.empty(words.shape[1], np.uint32), np.empty(words.shape[1], np.float32)
    for row in range(len(words)):
        count = 0
        for column in range(words.shape[1]):
            word = words[row, column]
            counted[count], factors[count] = word, weights[word] * _TOPIC_DECAY[column]
            count += (factors[count] > 0) & (word != words[row, REACH])  # the target again tells no sense
        for k in range(count):
            prefetch_row(topic, counted[min(k + 2, count - 1)])
            cosine = row_product(topic, counted[k], aims, aim_rows[row], width)
            factors[k] *= max(cosine, np.float32(0)) + np.float32(unrelated)
        for k in range(count):
            _add(vectors, row, 0, factors[k], topic, counted[k])
        _scale_to(vectors, row, 0, width, 1.0)


@njit(cache=True, fastmath=True)
def _add_frames(vectors: np.ndarray, words: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
    """Write frames into the last columns of ``vectors``, and bring the whole rows to length 1."""
    end = vectors.shape[1]
    middle = end - second.shape[1]
    start = middle - first.shape[1]
    for row in range(len(words)):
        for step in range(FRAME_REACH):
            weight = _FRAME_DECAY[step]
            _add(vectors, row, start, _BEFORE * weight, first, words[row, REACH - 1 - step])
            _add(vectors, row, middle, weight, second, words[row, REACH + 1 + step])
        _scale_to(vectors, row, start, end, _FRAME_WEIGHT)
        _scale_to(vectors, row, 0, end, 1.0)


@njit(fastmath=True, forceinline=True)
def row_product(left: np.ndarray, left_row: int, right: np.ndarray, right_row: int, width: int) -> np.float32:
    """For compiled loops: the dot product of the first ``width`` columns of two rows."""
    total = np.float32(0)
    for i in range(width):
        total += left[left_row, i] * right[right_row, i]
    return total


@njit(fastmath=True, forceinline=True)
def _add(vectors: np.ndarray, row: int, start: int, weight: float, table: np.ndarray, word: int) -> None:
    for i in range(table.shape[1]):
        vectors[row, np.uint64(start + i)] += np.float32(weight) * table[word, i]


@njit(fastmath=True, forceinline=True)
def _scale_to(vectors: np.ndarray, row: int, start: int, end: int, length: float) -> None:
    square = np.float32(0)
    for i in range(np.uint64(start), np.uint64(end)):
        square += vectors[row, i] * vectors[row, i]
    factor = np.float32(length / np.sqrt(square) if square > 1e-10 else 0)
    for i in range(np.uint64(start), np.uint64(end)):
        vectors[row, i] *= factor


@njit(cache=True)
def _cut(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    windows = np.full((len(starts), 2 * REACH + 1), BREAK, np.int32)
    for row in range(len(starts)):
        start, last = np.int64(starts[row]), np.int64(ends[row]) - 1
        windows[row, REACH] = ids[last]
        for side, edge in ((-1, start), (1, last)):
            for distance in range(1, REACH + 1):
                at = edge + side * distance
                if at < 0 or at >= len(ids) or ids[at] == BREAK:
                    break
                windows[row, REACH + side * distance] = ids[at]
    return windows


@njit(cache=True)
def _visible(windows: np.ndarray, n_words: int) -> np.ndarray:
    words = np.full(windows.shape, NO_WORD, np.int32)
    for row in range(len(windows)):
        if windows[row, REACH] < n_words:
            words[row, REACH] = windows[row, REACH]
        for side in (-1, 1):
            for distance in range(1, REACH + 1):
                word = windows[row, REACH + side * distance]
                if word == BREAK:
                    break
                if word < n_words:
                    words[row, REACH + side * distance] = word
    return words
