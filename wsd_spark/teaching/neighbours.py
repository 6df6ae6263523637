"""A sample of a word's contexts as a graph of nearest neighbours, and the groups that it falls into."""

from functools import cached_property

import numpy as np
from scipy import sparse

from wsd_spark.arrays import membership
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.space import unit

_LINKS, _PEERS = 10, 20  # neighbours that are joined in the graph, and that give a context's local mean
_ONWARD, _STEPS = 0.8, 20  # the share of a label that each step passes on
_CONTEXTS_PER_GROUP, _MOST_GROUPS = 25, 16
_RESTARTS, _ROUNDS = 8, 12
_LEAST_PART = 0.03  # of the contexts; a smaller part is mostly one story or one formula


def directions(contexts: Contexts) -> np.ndarray:
    """Unit vectors of topic and frame. Case is kept apart, since typed examples often lack it."""
    return unit(contexts.vectors[:, : contexts.space.width])


class Neighbourhood:
    """Up to a few thousand contexts, in random order. There may be none."""

    def __init__(self, contexts: Contexts) -> None:
        self.contexts, self.vectors = contexts, directions(contexts)
        size, width = self.vectors.shape
        values, axes = np.linalg.eigh(self.vectors.T @ self.vectors)
        values = values.clip(0) + 1e-9 + (size < width) * values.mean()  # few contexts rule out no direction
        # Damps the directions that hardly any context takes.
        self.smoothing = ((axes * np.sqrt(values / (values + values.mean()))) @ axes.T).astype(np.float32)
        self._smoothed = unit(self.vectors @ self.smoothing)
        similarities = self._smoothed @ self._smoothed.T - 9 * np.eye(size, dtype=np.float32)
        self._peers = _highest(similarities, min(_PEERS, size - 1))
        links = _edges(self._peers[:, :_LINKS], size)
        scale = sparse.diags_array((links + links.T).sum(axis=1).clip(1) ** -0.5)
        self._walk = scale @ (links + links.T) @ scale

    def __len__(self) -> int:
        return len(self.vectors)

    def spread(self, examples: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """(contexts, senses): the weight of each context in the one sense that reaches it most."""
        nearest = _highest(examples @ self.smoothing @ self._smoothed.T, min(_LINKS, len(self)))
        reach = self.diffused(_edges(nearest, len(self)).T @ shares)
        reach /= reach.sum(axis=0).clip(1e-9)
        runners_up = np.sort(reach, axis=1)[:, -2:-1] if reach.shape[1] > 1 else 0
        lead = (reach - runners_up).clip(0)
        return lead / lead.sum(axis=0).clip(1e-9)

    def diffused(self, values: np.ndarray) -> np.ndarray:
        """Rows for the contexts, each mixed with those of its neighbours, and of theirs."""
        mixed = values
        for _ in range(_STEPS):
            mixed = (1 - _ONWARD) * values + _ONWARD * (self._walk @ mixed)
        return mixed

    def precision(self, shrinkage: float) -> np.ndarray:
        """The inverse of the covariance of contexts about their neighbours' mean."""
        width = self.vectors.shape[1]
        shrinkage *= max(1, width / max(1, len(self)))
        return np.linalg.inv(self._covariance + shrinkage * np.eye(width, dtype=np.float32))

    @cached_property
    def group_centres(self) -> np.ndarray:
        """The unit centres of some small groups, each likely to lie within one sense."""
        if (count := min(_MOST_GROUPS, len(self) // _CONTEXTS_PER_GROUP)) < 2:
            return self.vectors[:0]
        return unit(membership(self.divide(count, restarts=1)).T @ self.vectors @ self.smoothing)

    def divide(self, count: int, *, restarts: int = _RESTARTS) -> np.ndarray:
        """Labels from 0 for up to ``count`` parts, the largest first, by k-means on the diffused vectors."""
        points = unit(self.diffused(self._smoothed - self._smoothed.mean(axis=0)))
        random = np.random.default_rng(0)
        labels = max((_k_means(points, count, random) for _ in range(restarts)), key=self._merit)
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]

    def _merit(self, labels: np.ndarray) -> tuple[bool, float]:
        """Whether no part is tiny, and how much of each part's links stay within it."""
        members = membership(labels)
        links = members.T @ (self._walk @ members)
        kept = links.diagonal() / links.sum(axis=1).clip(1e-9)
        return bool(members.mean(axis=0).min() >= _LEAST_PART), float(kept.sum())

    @cached_property
    def _covariance(self) -> np.ndarray:
        """Scaled to a mean variance of 1."""
        residuals = self.vectors - _edges(self._peers, len(self)) @ self.vectors / max(
            1, self._peers.shape[1]
        )
        products = residuals.T @ residuals
        return products * len(products) / max(np.trace(products), 1e-9)


def _highest(similarities: np.ndarray, count: int) -> np.ndarray:
    """The ``count`` highest columns of each row, the highest first."""
    if count <= 0:
        return np.empty((len(similarities), 0), np.int64)
    some = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
    return np.take_along_axis(some, np.argsort(-np.take_along_axis(similarities, some, 1), axis=1), 1)


def _edges(ends: np.ndarray, size: int) -> sparse.csr_array:
    starts = np.arange(len(ends) + 1) * ends.shape[1]
    return sparse.csr_array((np.ones(ends.size, np.float32), ends.ravel(), starts), (len(ends), size))


def _k_means(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """On the sphere, from centres that are drawn as by k-means++."""
    centres = points[[random.integers(len(points))]]
    for _ in range(count - 1):
        distances = (1 - (points @ centres.T).max(axis=1)).astype(np.float64).clip(1e-9)
        centres = np.vstack([centres, points[random.choice(len(points), p=distances / distances.sum())]])
    for _ in range(_ROUNDS):
        labels = np.unique((points @ centres.T).argmax(axis=1), return_inverse=True)[1]
        centres = unit(membership(labels).T @ points)
    return labels
