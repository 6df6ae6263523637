"""The words that could stand in the target's place, in each group of its contexts."""

from itertools import islice

import numpy as np
from numba import njit

from wsd_spark.prefetch import prefetch_row
from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.space import unit

_LISTED, _CANDIDATES = 6, 1500
_TOPIC_WEIGHT = 2.4  # beside four cosines of frames; more gives words that are related but do not fit
_LOOK_AHEAD = 4  # rows


def substitute_fits(groups: Groups) -> tuple[np.ndarray, np.ndarray]:
    """The topics of words that are used like the target, and how well each fits each group."""
    space, wanted = groups.contexts.space, _wanted(groups)
    rows = space.common_vectors.take(_candidates(groups, wanted.mean(axis=0)), axis=0)
    return rows[:, : space.topic.shape[1]], wanted @ rows.T


def substitutes(groups: Groups) -> list[np.ndarray]:
    """For each sense, words that fit its frames and topic, and that are no forms of the target."""
    space, forms, found = groups.contexts.space, np.unique(groups.contexts.words[:, REACH]), []
    spellings = [space.spellings[form] for form in forms[forms >= 0]]
    for wanted in _wanted(groups):
        words = _candidates(groups, wanted)
        words = words[np.argsort(-_products(space.common_vectors, words, wanted))[: 3 * _LISTED]]
        others = (word for word in words.tolist() if not _is_form_of(space.spellings[word], spellings))
        found.append(np.fromiter(islice(others, _LISTED), np.int32))
    return found


def _wanted(groups: Groups) -> np.ndarray:
    """For each group, the `common_vectors` that a word in the target's place should have.

    The target's own vectors are those of its main sense, so they do little more than fix the kind of word.
    """
    space = groups.contexts.space
    forms, counts = np.unique(groups.contexts.words[groups.rows, REACH], return_counts=True)
    shares = (counts / len(groups.rows)).astype(np.float32)
    # A word fits after its left neighbours if it is the second word that they expect, and the reverse.
    before, after = map(unit, np.split(groups.frame_sums, [space.first.shape[1]], axis=1))
    sides = shares @ space.first[forms] + after, shares @ space.second[forms] + before
    return np.hstack([_TOPIC_WEIGHT * groups.topics, *sides])


def _candidates(groups: Groups, wanted: np.ndarray) -> np.ndarray:
    """The common words whose frames fit best, in rising order."""
    frames = groups.contexts.space.rough_frames
    fits, is_other = _rough_products(frames, wanted[-len(frames) :]), groups.is_other_word[: frames.shape[1]]
    fits[~is_other] = -np.inf
    least = np.partition(fits, -_CANDIDATES)[-_CANDIDATES] if len(fits) > _CANDIDATES else -np.inf
    return np.flatnonzero((fits >= least) & is_other)


@njit(cache=True, fastmath=True)
def _rough_products(columns: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """``vector @ columns``, without turning the columns into floats first."""
    products, last = np.zeros(columns.shape[1], np.float32), len(columns) - 1
    for row in range(0, len(columns), 2):
        other = min(row + 1, last)
        first, second = vector[row], vector[other] * np.float32(other > row)
        for i in range(len(products)):
            products[i] += first * np.float32(columns[row, i]) + second * np.float32(columns[other, i])
    return products


@njit(cache=True, fastmath=True)
def _products(table: np.ndarray, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """``table[rows] @ vector``, without the copy."""
    products = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        prefetch_row(table, rows[min(place + _LOOK_AHEAD, len(rows) - 1)])
        total = np.float32(0)
        for i in range(len(vector)):
            total += table[row, i] * vector[i]
        products[place] = total
    return products


def _is_form_of(word: str, forms: list[str]) -> bool:
    """Whether the word is one of ``forms`` with at most a short ending more or less."""
    pairs = (sorted((word, form), key=len) for form in forms)
    return any(
        long.startswith(short) and len(long) - len(short) < min(len(short), 4) for short, long in pairs
    )
