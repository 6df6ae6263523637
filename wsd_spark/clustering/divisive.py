"""Top-down clustering on pairwise similarities.

The link rule picks the loosest cluster, and a splinter group leaves it (Macnaughton-Smith and others 1964).
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import squareform

from wsd_spark.clustering.agglomerative import merge_by_link
from wsd_spark.clustering.result import Clusterer
from wsd_spark.clustering.similarity import Matrix, similarities
from wsd_spark.settings.clustering import ClusteringSettings

# How tight a cluster is, from the similarities among its members.
_TIGHTNESS: dict[str, Callable[[np.ndarray], float]] = {
    "single": lambda block: squareform(block, checks=False).max(),
    "complete": lambda block: squareform(block, checks=False).min(),
    "average": lambda block: squareform(block, checks=False).mean(),
    "weighted": lambda block: merge_by_link(block, "weighted")[1][-1],
}


class Divisive(Clusterer):
    """Splits until there are k clusters, or each is tighter than the cutoff."""

    def __init__(self, vectors: Matrix, settings: ClusteringSettings, seed: int) -> None:
        super().__init__(vectors, settings, seed)
        self._pairwise = similarities(vectors, vectors, settings.similarity)
        self._levels = [np.zeros(len(self._pairwise), dtype=np.int64)]
        self._tightness = {0: _TIGHTNESS[settings.link](self._pairwise)}

    def partition(self, k: int) -> np.ndarray:
        cutoff = np.inf if self.settings.similarity_cutoff is None else self.settings.similarity_cutoff
        while len(self._levels) < k and min(self._tightness.values()) <= cutoff:
            self._levels.append(self._split_loosest(self._levels[-1].copy()))
        return self._levels[:k][-1]

    def _split_loosest(self, labels: np.ndarray) -> np.ndarray:
        loosest, new = min(self._tightness, key=self._tightness.__getitem__), len(self._tightness)
        members = np.flatnonzero(labels == loosest)
        labels[members[_splinter(self._pairwise[np.ix_(members, members)])]] = new
        for cluster in (loosest, new):
            block = self._pairwise[np.ix_(labels == cluster, labels == cluster)]
            self._tightness[cluster] = _TIGHTNESS[self.settings.link](block) if len(block) > 1 else np.inf
        return labels


def _splinter(block: np.ndarray) -> np.ndarray:
    """Who leaves: the member least like the rest, then each that is more like the leavers than the rest."""
    n = len(block)
    leaving = np.zeros(n, dtype=bool)
    to_leavers, to_rest = np.zeros(n), block.sum(axis=1, dtype=np.float64) - block.diagonal()
    for gone in range(n - 1):
        pull = np.where(leaving, -np.inf, to_leavers / max(gone, 1) - to_rest / (n - gone - 1))
        member = pull.argmax()
        if gone and pull[member] <= 0:
            break
        leaving[member] = True
        to_leavers += block[member]
        to_rest -= block[member]
    return leaving
