"""The six criteria of Zhao and Karypis, and the two greedy searches that optimise them.

"Criterion functions for document clustering" (2001). With D_r the sum of the n_r unit vectors of cluster r
and D the sum of all:

    I1 = Σ ‖D_r‖² / n_r    E1 = Σ n_r (D_r · D) / ‖D_r‖        H1 = I1 / E1
    I2 = Σ ‖D_r‖           G1 = Σ D_r · (D − D_r) / ‖D_r‖²     H2 = I2 / E1

Each is a sum of *cohesion* over clusters, a sum of *overlap*, or their ratio. The searches are compiled,
and share this file because Numba's cache sees changes in one file only.
"""

import numpy as np
from numba import njit

from wsd_spark.clustering.space import Space
from wsd_spark.settings.clustering import CriterionName

I1, I2, E1, G1, H1, H2 = range(6)
_CODES = {"i1": I1, "i2": I2, "e1": E1, "g1": G1, "h1": H1, "h2": H2}
_MAX_PASSES = 10
_TINY = 1e-12
_MIN_GAIN = 1e-10  # relative; less is rounding error, which could move a point back and forth


def direction(criterion: CriterionName) -> int:
    """1 for a criterion to maximise, -1 for one to minimise."""
    return -1 if criterion in ("e1", "g1") else 1


def merit(summary: np.ndarray, criterion: CriterionName) -> float:
    """The criterion times its direction, for the clusters of ``Space.summarise``. More is better."""
    code = _CODES[criterion]
    return _merit(code, *_totals(code, summary))


def refine(
    space: Space, labels: np.ndarray, criterion: CriterionName, rng: np.random.Generator
) -> np.ndarray:
    """``labels`` after moving points, one at a time in random order, to where they most raise the merit."""
    labels = labels.astype(np.int64)
    left, right = ((rows.indptr, rows.indices, rows.data) for rows in (space.left, space.right))
    state = labels, space.summarise(labels), space.composites(labels)
    for _ in range(_MAX_PASSES):
        order = rng.permutation(len(space))
        if not _move_points(_CODES[criterion], order, left, right, space.to_self, space.to_all, *state):
            break
    return labels


def merge_greedily(pairwise: np.ndarray, criterion: CriterionName) -> tuple[np.ndarray, np.ndarray]:
    """The n - 1 merges that each keep the merit highest, as pairs of nodes, and the criterion after each.

    A cluster's best partner is sought again only when a merge touches either. That is exact for the sums,
    and close for the ratios H1 and H2, where every merge shifts the balance a little.
    """
    children, merits = _merge_all(_CODES[criterion], pairwise.astype(np.float64))
    return children, direction(criterion) * merits


@njit(cache=True)
def _terms(code: int, size: float, inner: float, to_all: float) -> tuple[float, float]:
    """One cluster's cohesion and overlap."""
    inner = max(inner, _TINY)
    cohesion = inner / size if code in (I1, H1) else np.sqrt(inner)
    overlap = (to_all - inner) / inner if code == G1 else size * to_all / np.sqrt(inner)
    return cohesion, overlap


@njit(cache=True)
def _merit(code: int, cohesion: float, overlap: float) -> float:
    if code in (I1, I2):
        return cohesion
    return -overlap if code in (E1, G1) else cohesion / max(overlap, _TINY)


@njit(cache=True)
def _totals(code: int, summary: np.ndarray) -> tuple[float, float]:
    cohesion = overlap = 0.0
    for size, inner, to_all in summary:
        own = _terms(code, size, inner, to_all)
        cohesion, overlap = cohesion + own[0], overlap + own[1]
    return cohesion, overlap


@njit(cache=True)
def _change(code: int, cluster: np.ndarray, size: float, inner: float, to_all: float) -> tuple[float, float]:
    """How a cluster's cohesion and overlap change when its summary grows by the three amounts."""
    before = _terms(code, cluster[0], cluster[1], cluster[2])
    after = _terms(code, cluster[0] + size, cluster[1] + inner, cluster[2] + to_all)
    return after[0] - before[0], after[1] - before[1]


@njit(cache=True)
def _move_points(
    code: int,
    order: np.ndarray,
    left: tuple[np.ndarray, ...],
    right: tuple[np.ndarray, ...],
    to_self: np.ndarray,
    to_all: np.ndarray,
    labels: np.ndarray,
    summary: np.ndarray,
    composites: np.ndarray,
) -> bool:
    """One pass of ``refine``, in place; whether any point moved. No cluster is emptied."""
    moved = False
    links = np.empty(len(summary))
    cohesion, overlap = _totals(code, summary)
    for point in order:
        source = target = labels[point]
        if summary[source, 0] == 1:
            continue
        for cluster in range(len(summary)):
            link = 0.0
            for entry in range(left[0][point], left[0][point + 1]):
                link += left[2][entry] * composites[cluster, left[1][entry]]
            links[cluster] = link
        loss = _change(code, summary[source], -1, to_self[point] - 2 * links[source], -to_all[point])
        best = _merit(code, cohesion, overlap)
        best += _MIN_GAIN * abs(best)
        for cluster in range(len(summary)):
            gain = _change(code, summary[cluster], 1, to_self[point] + 2 * links[cluster], to_all[point])
            candidate = _merit(code, cohesion + loss[0] + gain[0], overlap + loss[1] + gain[1])
            if cluster != source and candidate > best:
                best, target = candidate, cluster
        if target == source:
            continue
        for cluster, sign in ((source, -1), (target, 1)):
            summary[cluster, 0] += sign
            summary[cluster, 1] += to_self[point] + sign * 2 * links[cluster]
            summary[cluster, 2] += sign * to_all[point]
            for entry in range(right[0][point], right[0][point + 1]):
                composites[cluster, right[1][entry]] += sign * right[2][entry]
        labels[point], moved = target, True
        cohesion, overlap = _totals(code, summary)
    return moved


@njit(cache=True)
def _merge_all(code: int, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``links`` holds the summed similarity between clusters, and is overwritten as they merge."""
    n = len(links)
    summary = np.column_stack((np.ones(n), np.diag(links), links.sum(axis=1)))
    cohesion, overlap = _totals(code, summary)
    nodes, alive = np.arange(n), np.arange(n)
    partners, changes = np.full(n, -1), np.zeros((n, 2))
    children, merits = np.empty((n - 1, 2), np.int64), np.empty(n - 1)

    def consider(a: int, b: int) -> None:
        lost = _terms(code, summary[b, 0], summary[b, 1], summary[b, 2])
        grown = _change(code, summary[a], summary[b, 0], summary[b, 1] + 2 * links[a, b], summary[b, 2])
        candidate = _merit(code, cohesion + grown[0] - lost[0], overlap + grown[1] - lost[1])
        if partners[a] < 0 or candidate > _merit(code, cohesion + changes[a, 0], overlap + changes[a, 1]):
            partners[a], changes[a, 0], changes[a, 1] = b, grown[0] - lost[0], grown[1] - lost[1]

    for step in range(n - 1):
        best, kept = -np.inf, -1
        for a in alive:
            if partners[a] < 0:
                for b in alive:
                    if b != a:
                        consider(int(a), int(b))
            candidate = _merit(code, cohesion + changes[a, 0], overlap + changes[a, 1])
            if candidate > best:
                best, kept = candidate, int(a)
        gone = partners[kept]
        children[step, 0], children[step, 1], merits[step] = nodes[kept], nodes[gone], best
        cohesion, overlap = cohesion + changes[kept, 0], overlap + changes[kept, 1]
        summary[kept] += summary[gone]
        summary[kept, 1] += 2 * links[kept, gone]
        nodes[kept], alive = n + step, alive[alive != gone]
        for a in alive:
            links[a, kept] = links[kept, a] = links[kept, a] + links[gone, a]
            if partners[a] in (kept, gone):
                partners[a] = -1
            elif a != kept:
                consider(int(a), kept)
    return children, merits
