"""Clustering by a normalised cut of the nearest-neighbour graph (Shi and Malik 2000)."""

import warnings
from functools import cached_property

import numpy as np
from scipy import sparse

from wsd_spark.clustering.result import Clusterer
from wsd_spark.clustering.similarity import similarities


class GraphCut(Clusterer):
    """Joins each vector to its most similar ones, and cuts the graph where the edges are weakest."""

    @cached_property
    def _graph(self) -> sparse.csr_array:
        pairwise = similarities(self.vectors, self.vectors, self.settings.similarity)
        np.fill_diagonal(pairwise, 0)
        degree = min(self.settings.graph_neighbours, len(pairwise) - 1)
        weakest = np.partition(pairwise, -degree, axis=1)[:, [-degree]]
        pairwise[pairwise < np.maximum(weakest, 0)] = 0
        edges = sparse.csr_array(pairwise, dtype=np.float64)
        return edges.maximum(edges.T)

    def partition(self, k: int) -> np.ndarray:
        from sklearn.cluster import spectral_clustering  # slow to import, and no other method needs it

        n = self.vectors.shape[0]
        if k in (1, n):
            return np.arange(n) % k
        with warnings.catch_warnings():
            # A graph in several pieces is no fault here: the cut goes between them.
            warnings.simplefilter("ignore", UserWarning)
            labels = spectral_clustering(
                self._graph,
                n_clusters=k,
                eigen_solver="lobpcg",
                assign_labels="cluster_qr",
                random_state=self.seed,
            )
        return np.unique(labels, return_inverse=True)[1]
