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
_WITH_CASE = (1 + _CASE_WEIGHT**2) ** -0.5
_AT_ONCE = 4  # words that are added to a topic in one loop
_FADING = np.arange(1, REACH + 1) ** -0.5
_TOPIC_DECAY = np.concatenate([_BEFORE * _FADING[::-1], [0], _FADING], dtype=np.float32)


def cut_windows(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
    """The int32 windows (n, 2 * REACH + 1) around ``ids[start:end]``, by default single tokens.

    The middle column has a match's last token. Places outside its context hold BREAK.
    """
    return _cut(ids, starts, starts + 1 if ends is None else ends)


def cut_marks(marks: np.ndarray, starts: np.ndarray, ends: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """The uint8 marks (n, 2 * FRAME_REACH + 1) of each match's first token, and of its window's frame."""
    return _cut_marks(marks, starts.astype(np.int64), ends.astype(np.int64), windows)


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
    room, nothing = words.shape[1] + 2 * _AT_ONCE, len(topic) - 1
    counted, factors = np.empty(room, np.uint32), np.empty(room, np.float32)
    for row in range(len(words)):
        count, aim = np.uint64(0), aim_rows[row]
        for column in range(words.shape[1]):
            word = min(np.uint32(words[row, column]), np.uint32(nothing))
            counted[count], factors[count] = word, weights[word] * _TOPIC_DECAY[column]
            # The target again tells no sense.
            count += np.uint64((factors[count] > 0) & (words[row, column] != words[row, REACH]))
        for spare in range(2 * _AT_ONCE):
            counted[count + np.uint64(spare)], factors[count + np.uint64(spare)] = nothing, 0
        for k in range(0, np.int64(count), _AT_ONCE):
            for ahead in range(_AT_ONCE, 2 * _AT_ONCE):
                prefetch_row(topic, counted[k + ahead])
            a, b, c, d = counted[k], counted[k + 1], counted[k + 2], counted[k + 3]
            of_a = of_b = of_c = of_d = np.float32(0)
            for i in range(width):
                of_a += topic[a, i] * aims[aim, i]
                of_b += topic[b, i] * aims[aim, i]
                of_c += topic[c, i] * aims[aim, i]
                of_d += topic[d, i] * aims[aim, i]
            of_a, of_b = factors[k] * _weight(of_a, unrelated), factors[k + 1] * _weight(of_b, unrelated)
            of_c, of_d = factors[k + 2] * _weight(of_c, unrelated), factors[k + 3] * _weight(of_d, unrelated)
            for i in range(width):
                vectors[row, i] += (
                    of_a * topic[a, i] + of_b * topic[b, i] + of_c * topic[c, i] + of_d * topic[d, i]
                )
        _scale(vectors, row, 0, width, _inverse_root(row_product(vectors, row, vectors, row, width)))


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
        following = min(row + 1, len(words) - 1)
        for step in range(1, FRAME_REACH + 1):
            prefetch_row(first, max(words[following, REACH - step], 0))
            prefetch_row(second, max(words[following, REACH + step], 0))
        square = _write_side(vectors, row, start, words, marks, first, -1, before)
        square += _write_side(vectors, row, middle, words, marks, second, 1, 1.0)
        to_frame = np.float32(_FRAME_WEIGHT) * _inverse_root(square)
        whole = _inverse_root(row_product(vectors, row, vectors, row, start) + square * to_frame * to_frame)
        case = marks[row, FRAME_REACH] & (CAPITAL | LOWER_CASE)
        if case and whole:
            whole *= np.float32(_WITH_CASE)
            vectors[row, end] = _WITH_CASE * (_CASE_WEIGHT if case == CAPITAL else -_CASE_WEIGHT)
        _scale(vectors, row, 0, start, whole)
        _scale(vectors, row, start, end, whole * to_frame)


@njit(fastmath=True, forceinline=True)
def _write_side(
    vectors: np.ndarray,
    row: int,
    start: int,
    words: np.ndarray,
    marks: np.ndarray,
    table: np.ndarray,
    side: int,
    weight: float,
) -> np.float32:
    """Write what the three words on one side expect, and return its squared length."""
    gap = FRAME_REACH + (side > 0)
    of_a = np.float32(weight) * _passing(marks[row, gap])
    of_b = of_a * _passing(marks[row, gap + side])
    of_c = of_b * _passing(marks[row, gap + 2 * side])
    of_a, of_b, of_c = of_a * _FRAME_DECAY[0], of_b * _FRAME_DECAY[1], of_c * _FRAME_DECAY[2]
    a, b, c = words[row, REACH + side], words[row, REACH + 2 * side], words[row, REACH + 3 * side]
    square = np.float32(0)
    for i in range(table.shape[1]):
        value = of_a * table[a, i] + of_b * table[b, i] + of_c * table[c, i]
        vectors[row, np.uint64(start + i)] = value
        square += value * value
    return square


@njit(forceinline=True)
def _passing(marks: int) -> np.float32:
    """The share of a frame's weight that passes the gap before a token."""
    return np.float32(_PAST_STOP if marks & AFTER_STOP else _PAST_PAUSE if marks & AFTER_PAUSE else 1.0)


@njit(fastmath=True, forceinline=True)
def _weight(cosine: np.float32, unrelated: float) -> np.float32:
    return max(cosine, np.float32(0)) + np.float32(unrelated)


@njit(fastmath=True, forceinline=True)
def row_product(left: np.ndarray, left_row: int, right: np.ndarray, right_row: int, width: int) -> np.float32:
    """For compiled loops: the dot product of the first ``width`` columns of two rows."""
    total = np.float32(0)
    for i in range(width):
        total += left[left_row, i] * right[right_row, i]
    return total


@njit(fastmath=True, forceinline=True, error_model="numpy")
def _inverse_root(square: np.float32) -> np.float32:
    """0 for what is zero but for rounding."""
    return np.float32(1) / np.sqrt(square) if square > 1e-10 else np.float32(0)


@njit(fastmath=True, forceinline=True)
def _scale(vectors: np.ndarray, row: int, start: int, end: int, factor: np.float32) -> None:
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


@njit(cache=True)
def _cut_marks(marks: np.ndarray, starts: np.ndarray, ends: np.ndarray, windows: np.ndarray) -> np.ndarray:
    found = np.empty((len(starts), 2 * FRAME_REACH + 1), np.uint8)
    for row in range(len(starts)):
        for step in range(-FRAME_REACH, FRAME_REACH + 1):
            at = min(max(ends[row] - 1 + step if step > 0 else starts[row] + step, 0), len(marks) - 1)
            found[row, FRAME_REACH + step] = marks[at] * (windows[row, REACH + step] != BREAK)
    return found
