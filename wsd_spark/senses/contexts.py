"""Windows of word ids around a target, and their vectors.

A context is seen in two ways. Its *topic* is the sum of the topic vectors of its words (Schütze 1998), in
which rare words, near words and words related to the target count most. Its *frame* is what the three words
on each side expect next to them, the two sides kept apart. With the *marks* of those words, a frame ends with
the sentence, and the vector also tells whether the target has a capital letter.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from wsd_spark.prefetch import prefetch_row
from wsd_spark.senses.space import WordSpace
from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP, CAPITAL, LOWER_CASE
from wsd_spark.text.tokens import BREAK

REACH = 20
NO_WORD = -1

# These were set so that a context's nearest neighbours most often share its sense, on the development sets.
_BEFORE = 0.6  # the weight of the left side: objects and particles say more than subjects and auxiliaries
_UNRELATED = 0.3  # added to a word's cosine with the target, to give its weight
_FRAME_WEIGHT = 0.7  # the frame's length beside the topic's
_FRAME_DECAY = np.array([1, 0.6, 0.3], np.float32)
FRAME_REACH = len(_FRAME_DECAY)
_MARKED_BEFORE = 0.8  # a left side that ends with the sentence says more
_PAST_PAUSE, _PAST_STOP = 0.5, 0.2  # what is left of a frame's weight beyond punctuation
_CASE_WEIGHT = 0.3
_FADING = np.arange(1, REACH + 1) ** -0.5
_TOPIC_DECAY = np.concatenate([_BEFORE * _FADING[::-1], [0], _FADING], dtype=np.float32)


def cut_windows(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
    """The int32 windows (n, 2 * REACH + 1) around ``ids[start:end]``, by default single tokens.

    The middle column has a match's last token. Places outside its context hold BREAK.
    """
    return _cut(ids, starts, starts + 1 if ends is None else ends)


def cut_marks(marks: np.ndarray, starts: np.ndarray, ends: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """The uint8 marks (n, 2 * FRAME_REACH + 1) of each match's first token, and of its window's frame."""
    places = np.hstack([starts[:, None] + np.arange(-FRAME_REACH, 1), ends[:, None] + np.arange(FRAME_REACH)])
    is_inside = windows[:, REACH - FRAME_REACH : REACH + FRAME_REACH + 1] != BREAK
    return marks.take(places, mode="clip") * is_inside


@dataclass(frozen=True)
class Contexts:
    """Windows in which every place without a vector, or outside the context, holds NO_WORD."""

    words: np.ndarray
    vectors: np.ndarray  # the topic and then the frame, together of length 1; zero without a known word
    space: WordSpace
    marks: np.ndarray  # as from `cut_marks`

    @classmethod
    def of(cls, windows: np.ndarray, space: WordSpace, marks: np.ndarray | None = None) -> "Contexts":
        """With ``marks`` the vectors have one more column, which is the target's case."""
        words, width = _visible(windows, len(space)), space.width + (marks is not None)
        vectors, targets = np.zeros((len(words), width), np.float32), words[:, REACH].copy()
        _fill_topics(vectors, words, space.weights, space.topic, space.topic, targets, _UNRELATED)
        before = _BEFORE if marks is None else _MARKED_BEFORE
        marks = np.zeros((len(words), 2 * FRAME_REACH + 1), np.uint8) if marks is None else marks.copy()
        _add_frames(vectors, words, marks, space.first, space.second, space.topic.shape[1], before)
        return cls(words, vectors, space, marks)

    @classmethod
    def around(
        cls, ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, space: WordSpace, marks: np.ndarray | None
    ) -> "Contexts":
        """Those of ``ids[start:end]`` in a stream, with the stream's `token_marks` or without."""
        windows = cut_windows(ids, starts, ends)
        return cls.of(windows, space, None if marks is None else cut_marks(marks, starts, ends, windows))

    @classmethod
    def of_sample(cls, sample: np.ndarray, space: WordSpace) -> "Contexts":
        """From records with a window and its marks."""
        return cls.of(np.ascontiguousarray(sample["window"]), space, sample["marks"])

    def __len__(self) -> int:
        return len(self.words)

    def select(self, rows: np.ndarray) -> "Contexts":
        return Contexts(self.words[rows], self.vectors[rows], self.space, self.marks[rows])

    @cached_property
    def is_known(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.vectors, self.vectors) > 0

    @property
    def topics(self) -> np.ndarray:
        return self.vectors[:, : self.space.topic.shape[1]]

    @property
    def frames(self) -> np.ndarray:
        return self.vectors[:, self.space.topic.shape[1] : self.space.width]

    @property
    def cases(self) -> np.ndarray:
        """1 where the target has a capital, -1 where it is in lower case, and 0 where that tells nothing."""
        own = self.marks[:, FRAME_REACH]
        return (own & CAPITAL > 0).astype(np.float32) - (own & LOWER_CASE > 0)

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
def _add_frames(
    vectors: np.ndarray,
    words: np.ndarray,
    marks: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    start: int,
    before: float,
) -> None:
    """Write frames from the column ``start``, and then any case, and bring the whole rows to length 1."""
    middle = start + first.shape[1]
    end = middle + second.shape[1]
    for row in range(len(words)):
        left, right = before, 1.0
        for step in range(FRAME_REACH):
            left *= _passing(marks[row, FRAME_REACH - step])
            right *= _passing(marks[row, FRAME_REACH + 1 + step])
            _add(vectors, row, start, left * _FRAME_DECAY[step], first, words[row, REACH - 1 - step])
            _add(vectors, row, middle, right * _FRAME_DECAY[step], second, words[row, REACH + 1 + step])
        _scale_to(vectors, row, start, end, _FRAME_WEIGHT)
        _scale_to(vectors, row, 0, end, 1.0)
        case = marks[row, FRAME_REACH] & (CAPITAL | LOWER_CASE)
        if case and row_product(vectors, row, vectors, row, end):
            vectors[row, end] = _CASE_WEIGHT if case == CAPITAL else -_CASE_WEIGHT
            _scale_to(vectors, row, 0, end + 1, 1.0)


@njit(forceinline=True)
def _passing(marks: int) -> float:
    """The share of a frame's weight that passes the gap before a token."""
    return _PAST_STOP if marks & AFTER_STOP else _PAST_PAUSE if marks & AFTER_PAUSE else 1.0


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
