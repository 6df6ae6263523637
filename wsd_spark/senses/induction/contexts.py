"""Windows of word ids around a target, and their vectors.

A context is seen in two ways. Its *topic* is the weighted sum of the topic vectors of its words (Schütze
1998). Its *frame* is what the three words on each side expect next to them, the two sides kept apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from wsd_spark.senses.induction.space import WordSpace, unit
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
    space: WordSpace

    @classmethod
    def of(cls, windows: np.ndarray, space: WordSpace) -> "Contexts":
        return cls(_visible(windows, len(space)), space)

    def __len__(self) -> int:
        return len(self.words)

    def select(self, rows: np.ndarray) -> "Contexts":
        return Contexts(self.words[rows], self.space)

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each place adds to the topic."""
        return self.space.weights[self.words] * _TOPIC_DECAY

    @cached_property
    def vectors(self) -> np.ndarray:
        """The topic, of length 1, and then the frame; either is zero if the context has no word for it."""
        before = self.words[:, REACH - FRAME_REACH : REACH][:, ::-1]
        after = self.words[:, REACH + 1 : REACH + 1 + FRAME_REACH]
        decay = np.broadcast_to(_FRAME_DECAY, before.shape)
        frame = np.hstack([pool(before, decay, self.space.first), pool(after, decay, self.space.second)])
        return np.hstack(
            [unit(pool(self.words, self.weights, self.space.topic)), _FRAME_WEIGHT * unit(frame)]
        )

    @property
    def topics(self) -> np.ndarray:
        return self.vectors[:, : self.space.topic.shape[1]]

    @property
    def frames(self) -> np.ndarray:
        return self.vectors[:, self.space.topic.shape[1] :]


@njit(cache=True, fastmath=True)
def pool(words: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each row of ``words``, the sum of their ``vectors`` times their ``weights``."""
    sums = np.zeros((len(words), vectors.shape[1]), np.float32)
    for row in range(len(words)):
        total = sums[row]
        for column in range(words.shape[1]):
            weight, vector = weights[row, column], vectors[words[row, column]]
            if weight:
                for i in range(len(total)):
                    total[i] += weight * vector[i]
    return sums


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
