"""Rules that choose the number of clusters from the criterion at k = 1, 2, ..., K.

PK1 to PK3 are from Pedersen and Kulkarni (2006); the gap rule is their form of Tibshirani, Walther and
Hastie's (2001). ``values[k - 1]`` is the criterion at k, and ``sign`` is -1 if it is one to minimise.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from wsd_spark.clustering.criteria import direction, merit
from wsd_spark.clustering.result import Clusterer, StoppingCurve
from wsd_spark.clustering.similarity import Matrix
from wsd_spark.clustering.space import Space


def stopping_curve(method: Clusterer) -> StoppingCurve:
    """The criterion for each number of clusters, and the one that the rule of ``method``'s settings picks."""
    settings = method.settings
    values = _until_flat(islice(_criterion_by_k(method), settings.stopping_limit), settings.stopping_delta)
    return StoppingCurve(f"criterion {settings.criterion.upper()}", values, _choose_k(method, values))


def _choose_k(method: Clusterer, values: np.ndarray) -> int:
    settings, sign = method.settings, direction(method.settings.criterion)
    if settings.stopping == "pk1":
        return pk1(values, sign=sign, threshold=settings.pk1_threshold)
    if settings.stopping == "gap":
        rng = np.random.default_rng(method.seed)
        randoms = (random_like(method.vectors, rng) for _ in range(settings.gap_references))
        curves = (_criterion_by_k(type(method)(vectors, settings, method.seed)) for vectors in randoms)
        return gap(values, np.array([list(islice(curve, len(values))) for curve in curves]), sign=sign)
    return {"pk2": pk2, "pk3": pk3}[settings.stopping](values, sign=sign)


def pk1(values: np.ndarray, *, sign: int = 1, threshold: float = -0.7) -> int:
    """One less than the first k ≥ 2 whose z-score is above ``threshold``."""
    above = sign * (values - values.mean()) > threshold * values.std()
    return _first(above[1:])


def pk2(values: np.ndarray, *, sign: int = 1) -> int:
    """The k with the least of the outstanding ratios c(k) / c(k - 1)."""
    return _least_outstanding(values[1:], values[:-1], sign)


def pk3(values: np.ndarray, *, sign: int = 1) -> int:
    """The k with the least of the outstanding ratios 2 c(k) / (c(k - 1) + c(k + 1))."""
    return _least_outstanding(2 * values[1:-1], values[:-2] + values[2:], sign)


def gap(values: np.ndarray, references: np.ndarray, *, sign: int = 1) -> int:
    """The first k whose lead over the ``references`` (B, K) is within one error of the next k's."""
    gaps = sign * (values - references.mean(axis=0))
    errors = references.std(axis=0) * np.sqrt(1 + 1 / len(references))
    return _first(gaps[:-1] >= gaps[1:] - errors[1:])


def random_like(vectors: Matrix, rng: np.random.Generator) -> Matrix:
    """Vectors in which rows and features are unrelated.

    Sparse rows keep their sums, and columns their numbers of entries (their sums, if binary). Dense vectors
    have signs, so that sums mean little; each of their columns is shuffled.
    """
    if isinstance(vectors, np.ndarray):
        return rng.permuted(vectors, axis=0)
    columns = rng.permutation(vectors.indices)
    shuffled = sparse.csr_array((vectors.data, columns, vectors.indptr), shape=vectors.shape, copy=True)
    shuffled.sum_duplicates()
    return shuffled


def _criterion_by_k(method: Clusterer) -> Iterator[float]:
    space, criterion = Space.of(method.vectors, method.settings), method.settings.criterion
    for k in range(1, len(space) + 1):
        yield direction(criterion) * merit(space.summarise(method.partition(k)), criterion)


def _until_flat(curve: Iterator[float], delta: float) -> np.ndarray:
    values = [next(curve)]
    for value in curve:
        values.append(value)
        if abs(value - values[-2]) <= delta * abs(value):
            break
    return np.array(values)


def _first(passed: np.ndarray) -> int:
    """The first k to pass, where ``passed[0]`` is for k = 1; or 1 if none does."""
    return int(passed.argmax()) + 1 if passed.any() else 1


def _least_outstanding(above: np.ndarray, below: np.ndarray, sign: int) -> int:
    """Among ratios (the first is for k = 2) of at least 1 outside mean ± deviation, the k of the least."""
    if not len(above):
        return 1
    above, below = (above, below)[::sign]
    ratios = np.divide(above, below, out=np.ones(len(above)), where=below != 0)
    outstanding = (ratios >= 1) & (np.abs(ratios - ratios.mean()) > ratios.std())
    return int(np.where(outstanding, ratios, np.inf).argmin()) + 2 if outstanding.any() else 1
