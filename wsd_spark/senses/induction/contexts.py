"""Windows of word ids around a target, and their vectors.

A context is seen in two ways. Its *topic* is the weighted sum of the topic vectors of its words (Schütze
1998). Its *frame* is what the three words on each side expect next to them, the two sides kept apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from wsd_spark.senses.induction.space import WordSpace
from wsd_spark.text.tokens import BREAK

REACH = 20
NO_WORD = -1

_DISTANCES = np.abs(np.arange(-REACH, REACH + 1))
_TOPIC_DECAY = ((_DISTANCES > 0) / np.sqrt(np.maximum(_DISTANCES, 1))).astype(np.float32)
_FRAME_DECAY = np.array([1, 0.6, 0.3], np.float32)
FRAME_REACH = len(_FRAME_DECAY)
_FRAME_WEIGHT = 0.75  # the frame's length beside the topic's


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
        return cls(words, _vectors(words, space.weights, space.topic, space.first, space.second), space)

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

    def topics_by(self, weights: np.ndarray) -> np.ndarray:
        """Unit topics in which the words count by ``weights``, one for each id, instead of the space's."""
        return _topics(self.words, weights, self.space.topic)


@njit(cache=True)
def _vectors(
    words: np.ndarray, weights: np.ndarray, topic: np.ndarray, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    frame_start = topic.shape[1]
    frame_middle = frame_start + first.shape[1]
    vectors = np.zeros((len(words), frame_middle + second.shape[1]), np.float32)
    for row in range(len(words)):
        window, vector = words[row], vectors[row]
        _fill_topic(vector[:frame_start], window, weights, topic)
        for step in range(FRAME_REACH):
            _add(vector[frame_start:frame_middle], _FRAME_DECAY[step], first[window[REACH - 1 - step]])
            _add(vector[frame_middle:], _FRAME_DECAY[step], second[window[REACH + 1 + step]])
        _scale_to(vector[frame_start:], _FRAME_WEIGHT)
        _scale_to(vector, 1.0)
    return vectors


@njit(cache=True)
def _topics(words: np.ndarray, weights: np.ndarray, topic: np.ndarray) -> np.ndarray:
    topics = np.zeros((len(words), topic.shape[1]), np.float32)
    for row in range(len(words)):
        _fill_topic(topics[row], words[row], weights, topic)
    return topics


@njit(cache=True, fastmath=True)
def _fill_topic(total: np.ndarray, window: np.ndarray, weights: np.ndarray, topic: np.ndarray) -> None:
    for column in range(len(window)):
        weight = weights[window[column]] * _TOPIC_DECAY[column]
        if weight and window[column] != window[REACH]:  # the target again says nothing of its sense
            _add(total, weight, topic[window[column]])
    _scale_to(total, 1.0)


@njit(cache=True, fastmath=True, inline="always")
def _add(total: np.ndarray, weight: np.float32, vector: np.ndarray) -> None:
    for i in range(len(total)):
        total[i] += weight * vector[i]


@njit(cache=True, fastmath=True)
def _scale_to(vector: np.ndarray, length: float) -> None:
    square = np.float32(0)
    for i in range(len(vector)):
        square += vector[i] * vector[i]
    factor = np.float32(length / np.sqrt(square) if square > 1e-10 else 0)
    for i in range(len(vector)):
        vector[i] *= factor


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
