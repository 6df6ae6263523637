"""Bottom-up clustering: the two closest clusters merge, again and again."""

from math import isqrt

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from wsd_spark.clustering.criteria import merge_greedily
from wsd_spark.clustering.partitional import RepeatedBisections
from wsd_spark.clustering.result import Clusterer, Dendrogram
from wsd_spark.clustering.similarity import Matrix, similarities, unit_rows
from wsd_spark.settings.clustering import ClusteringSettings, Link


class Agglomerative(Clusterer):
    """Merges until there are k clusters, or no two are more similar than the cutoff."""

    dendrogram: Dendrogram

    def __init__(self, vectors: Matrix, settings: ClusteringSettings, seed: int) -> None:
        super().__init__(vectors, settings, seed)
        pairwise = similarities(vectors, vectors, settings.similarity)
        if settings.link == "criterion":
            merges = merge_greedily(pairwise, settings.criterion)
        else:
            merges = merge_by_link(pairwise, settings.link)
        self.dendrogram = Dendrogram(np.arange(len(pairwise)), *merges)

    def partition(self, k: int) -> np.ndarray:
        merges = len(self.dendrogram.leaves) - k
        if self.settings.similarity_cutoff is not None:
            merges = min(merges, int((self.dendrogram.similarities > self.settings.similarity_cutoff).sum()))
        return self.dendrogram.cut(merges)


class BiasedAgglomerative(Agglomerative):
    """CLUTO's ``bagglo``. Each vector gains √n features, its likeness to the clusters of a √n-way ``rb``,
    which steer the early merges, where sparse vectors give little to go on."""

    def __init__(self, vectors: Matrix, settings: ClusteringSettings, seed: int) -> None:
        unit = unit_rows(sparse.csr_array(vectors))
        k = isqrt(unit.shape[0])
        groups = RepeatedBisections(unit, ClusteringSettings(trials=settings.trials), seed).partition(k)
        likeness = similarities(unit, (unit.T @ np.eye(k)[groups]).T, "cosine")
        joined = sparse.hstack([unit, sparse.csr_array(unit_rows(likeness))], format="csr")
        super().__init__(joined if sparse.issparse(vectors) else joined.toarray(), settings, seed)


def merge_by_link(pairwise: np.ndarray, link: Link) -> tuple[np.ndarray, np.ndarray]:
    """The n - 1 merges as pairs of nodes, and the similarity of each pair."""
    # Negated, not taken from 1: a similarity of exactly 0 stays so, which a cutoff of 0 relies on.
    merges = linkage(-squareform(pairwise, checks=False), link)
    return merges[:, :2].astype(np.int64), -merges[:, 2]
