"""Compiled searches, for arrays as long as a part's text. `arrays` has those that need no Numba."""

import numpy as np
from numba import njit


def count_below(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`numpy.searchsorted` for integers, several times as fast where ``wanted`` mostly rises."""
    return _count_below(values, wanted.astype(np.int64, copy=False))


def lowest(groups: np.ndarray, ranks: np.ndarray, count: int | np.ndarray) -> np.ndarray:
    """The places of the ``count`` lowest ranks of each group, by group, rank and place.

    Groups are numbered from 0, and an array has a count for each. Counts should be small.
    """
    sizes = np.minimum(np.bincount(groups, minlength=np.size(count)), count)
    return _lowest(groups.astype(np.int64), ranks.astype(np.float64), np.append(0, np.cumsum(sizes)))


def among_lowest(groups: np.ndarray, ranks: np.ndarray, count: int) -> np.ndarray:
    """Which items are among the `lowest`, or tie with one, so that their order does not matter."""
    kept, limits = lowest(groups, ranks, count), np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(limits, groups[kept], ranks[kept])
    return ranks <= limits[groups]


@njit(cache=True)
def _count_below(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Gallops on from the last answer."""
    counts, low = np.empty(len(wanted), np.int64), 0
    for i, bound in enumerate(wanted):
        if low and values[low - 1] >= bound:
            low = 0
        high, step = low, 1
        while high < len(values) and values[high] < bound:
            low, high, step = high + 1, high + step, 2 * step
        high = min(high, len(values))
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if values[middle] < bound else (low, middle)
        counts[i] = low
    return counts


@njit(cache=True)
def _lowest(groups: np.ndarray, ranks: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """By insertion, since few items of a large group ever get in."""
    places, kept, ends = np.empty(bounds[-1], np.int64), np.empty(bounds[-1]), bounds[:-1].copy()
    for item in range(len(groups)):
        group, rank = groups[item], ranks[item]
        first, at = bounds[group], ends[group]
        if at < bounds[group + 1]:
            ends[group] += 1
        elif at > first and rank < kept[at - 1]:
            at -= 1
        else:
            continue
        while at > first and rank < kept[at - 1]:
            places[at], kept[at] = places[at - 1], kept[at - 1]
            at -= 1
        places[at], kept[at] = item, rank
    return places
