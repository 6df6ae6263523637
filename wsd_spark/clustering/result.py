"""What a clustering method offers, and what it finds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wsd_spark.clustering.similarity import Matrix
from wsd_spark.settings.clustering import ClusteringSettings

UNCLUSTERED = -1


@dataclass(frozen=True)
class Dendrogram:
    """The merges of n leaves, in order. As in SciPy, merge i joins two nodes into node n + i."""

    leaves: np.ndarray  # (n,) the row of the input that each leaf stands for
    children: np.ndarray  # (n - 1, 2)
    similarities: np.ndarray  # (n - 1,) of the two nodes when they merged, or the criterion afterwards

    def cut(self, merges: int) -> np.ndarray:
        """The cluster of each leaf after the first ``merges`` merges."""
        n = len(self.leaves)
        edges = self.children[:merges].ravel(), np.repeat(n + np.arange(merges), 2)
        forest = sparse.coo_array((np.ones(2 * merges), edges), shape=(n + merges, n + merges))
        return connected_components(forest, directed=False)[1][:n]


@dataclass(frozen=True)
class StoppingCurve:
    """What the number of clusters was chosen by: ``values[k - 1]`` at k clusters, or NaN where undefined."""

    measure: str
    values: np.ndarray
    chosen: int
    threshold: float | None = None


@dataclass(frozen=True)
class Clustering:
    """A cluster for each row: 0 is the largest, and ``UNCLUSTERED`` is none."""

    labels: np.ndarray
    dendrogram: Dendrogram | None = None
    curve: StoppingCurve | None = None

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labels != UNCLUSTERED])


class Clusterer(ABC):
    """A way to partition two or more non-zero vectors. Work that serves every k is done once."""

    dendrogram: Dendrogram | None = None

    def __init__(self, vectors: Matrix, settings: ClusteringSettings, seed: int) -> None:
        self.vectors = vectors
        self.settings = settings
        self.seed = seed

    @abstractmethod
    def partition(self, k: int) -> np.ndarray:
        """Labels from 0 for k clusters, or as near k as the data and the cutoff allow; 1 ≤ k ≤ n."""


def number_by_size(labels: np.ndarray, *, min_size: float = 1) -> np.ndarray:
    """``labels`` renumbered from the largest cluster down, without the clusters under ``min_size``."""
    names, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    kept = (names != UNCLUSTERED) & (sizes >= min_size)
    ranks = np.argsort(np.lexsort((first, -sizes, ~kept)))
    return np.where(kept, ranks, UNCLUSTERED)[inverse].astype(np.int32)
