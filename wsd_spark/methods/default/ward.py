"""Ward's clusters of a few hundred points, without SciPy's checks, which take longer than the work."""

import numpy as np
from numba import njit

_FAR = np.float32(1e30)


@njit(cache=True, fastmath=True)
def ward_groups(points: np.ndarray, n_groups: int) -> np.ndarray:
    """The group of each point, from 0, in the order of a walk through the tree."""
    pairs, costs = _merges(points)
    n = len(points)
    # As in SciPy, nodes are numbered in the order of their merging, and the lower child is walked first.
    owners, nodes, children = np.arange(n), np.arange(n), np.empty((2 * n - 1, 2), np.int64)
    for step, merge in enumerate(np.argsort(costs, kind="mergesort")):
        kept, gone = _root(owners, pairs[merge, 0]), _root(owners, pairs[merge, 1])
        children[n + step, 0], children[n + step, 1] = (
            min(nodes[kept], nodes[gone]),
            max(nodes[kept], nodes[gone]),
        )
        owners[gone], nodes[kept] = kept, n + step

    groups, group, first_cut = np.empty(n, np.int64), -1, 2 * n - min(n_groups, n)
    waiting = [(2 * n - 2, True)]
    while waiting:
        node, is_parent_cut = waiting.pop()
        group += is_parent_cut and node < first_cut
        if node < n:
            groups[node] = group
        else:
            waiting.append((children[node, 1], node >= first_cut))
            waiting.append((children[node, 0], node >= first_cut))
    return groups


@njit(forceinline=True)
def _root(owners: np.ndarray, point: int) -> int:
    while owners[point] != point:
        point = owners[point]
    return point


@njit(cache=True, fastmath=True, error_model="numpy")
def _merges(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A point from each side of every merge, and its cost, by the chain of nearest neighbours."""
    n = len(points)
    costs, sizes, gone = points @ points.T, np.ones(n, np.float32), np.zeros(n, np.float32)
    squares = np.diag(costs).copy()
    for i in range(n):
        for j in range(n):
            costs[i, j] = max(squares[i] + squares[j] - np.float32(2) * costs[i, j], np.float32(0))
        costs[i, i] = _FAR
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1, np.float32)
    chain, length = np.empty(n + 1, np.int64), 0
    for merge in range(n - 1):
        if not length:
            chain[0], length = np.argmin(gone), 1
        while True:
            last = chain[length - 1]
            nearest = _nearest(costs, last, gone)
            if length > 1 and costs[last, chain[length - 2]] <= costs[last, nearest]:
                break
            chain[length], length = nearest, length + 1
        other, length = chain[length - 2], length - 2
        height, own, others = costs[last, other], sizes[last], sizes[other]
        pairs[merge, 0], pairs[merge, 1], heights[merge] = last, other, height
        for i in range(n):  # the formula of Lance and Williams
            cost = (
                (own + sizes[i]) * costs[last, i] + (others + sizes[i]) * costs[other, i] - sizes[i] * height
            )
            squares[i] = min(max(cost / (own + others + sizes[i]), np.float32(0)), _FAR)
        sizes[last], gone[other], squares[last] = own + others, _FAR, _FAR
        for i in range(n):
            costs[last, i] = costs[i, last] = squares[i]
    return pairs, heights


@njit(fastmath=True, forceinline=True)
def _nearest(costs: np.ndarray, row: int, gone: np.ndarray) -> int:
    """Floats that are not negative are ordered as their bits are, and a minimum of integers is vectorised."""
    least = np.int64(np.iinfo(np.int64).max)
    for i in range(len(gone)):
        least = min(least, np.int64(np.float32(costs[row, i] + gone[i]).view(np.int32)) << 32 | i)
    return int(least & 0xFFFFFFFF)
