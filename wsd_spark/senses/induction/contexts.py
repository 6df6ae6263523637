"""Windows of word ids around a target, and their vectors.

A context is seen in two ways. Its *topic* is the sum of the topic vectors of its words (Schütze 1998), in
which rare words, near words and words related to the target count most. Its *frame* is what the three words
on each side expect next to them, the two sides kept apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from wsd_spark.senses.induction.space import WordSpace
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

    def topics_toward(self, aim: np.ndarray, *, unrelated: float) -> np.ndarray:
        """Unit topics in which a word counts by its cosine with ``aim``, plus ``unrelated``."""
        return _topics(self.words, self.space.weights, self.space.topic, aim, unrelated)


@njit(cache=True)
def _vectors(
    words: np.ndarray, weights: np.ndarray, topic: np.ndarray, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    frame_start = topic.shape[1]
    frame_middle = frame_start + first.shape[1]
    vectors = np.zeros((len(words), frame_middle + second.shape[1]), np.float32)
    for row in range(len(words)):
        window, vector = words[row], vectors[row]
        _fill_topic(vector[:frame_start], window, weights, topic, topic[window[REACH]], _UNRELATED)
        for step in range(FRAME_REACH):
            weight = _FRAME_DECAY[step]
            _add(vector[frame_start:frame_middle], _BEFORE * weight, first[window[REACH - 1 - step]])
            _add(vector[frame_middle:], weight, second[window[REACH + 1 + step]])
        _scale_to(vector[frame_start:], _FRAME_WEIGHT)
        _scale_to(vector, 1.0)
    return vectors


@njit(cache=True)
def _topics(
    words: np.ndarray, weights: np.ndarray, topic: np.ndarray, aim: np.ndarray, unrelated: float
) -> np.ndarray:
    topics = np.zeros((len(words), topic.shape[1]), np.float32)
    for row in range(len(words)):
        _fill_topic(topics[row], words[row], weights, topic, aim, unrelated)
    return topics


@njit(cache=True, fastmath=True)
def _fill_topic(
    total: np.ndarray,
    window: np.ndarray,
    weights: np.ndarray,
    topic: np.ndarray,
    aim: np.ndarray,
    unrelated: float,
) -> None:
    for column in range(len(window)):
        weight = weights[window[column]] * _TOPIC_DECAY[column]
        if weight and window[column] != window[REACH]:  # the target again says nothing of its sense
            vector = topic[window[column]]
            _add(total, weight * (max(float(dot(vector, aim)), 0) + unrelated), vector)
    _scale_to(total, 1.0)


@njit(cache=True, fastmath=True, inline="always")
def _add(total: np.ndarray, weight: float, vector: np.ndarray) -> None:
    factor = np.float32(weight)
    for i in range(len(total)):
        total[i] += factor * vector[i]


@njit(cache=True, fastmath=True)
def dot(vector: np.ndarray, other: np.ndarray) -> np.float32:
    """For compiled loops. ``other`` may be longer."""
    total = np.float32(0)
    for i in range(len(vector)):
        total += vector[i] * other[i]
    return total


@njit(cache=True, fastmath=True)
def _scale_to(vector: np.ndarray, length: float) -> None:
    square = dot(vector, vector)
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
