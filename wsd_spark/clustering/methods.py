"""From vectors and settings to clusters: the table of methods, and the rules that all of them share."""

from dataclasses import replace

import numpy as np

from wsd_spark.clustering.agglomerative import Agglomerative, BiasedAgglomerative
from wsd_spark.clustering.divisive import Divisive
from wsd_spark.clustering.graph import GraphCut
from wsd_spark.clustering.partitional import KMeans, RefinedBisections, RepeatedBisections
from wsd_spark.clustering.result import UNCLUSTERED, Clusterer, Clustering, number_by_size
from wsd_spark.clustering.similarity import Matrix
from wsd_spark.clustering.stopping import stopping_curve
from wsd_spark.errors import InputError
from wsd_spark.settings.clustering import ClusteringSettings

MAX_PAIRWISE = 15_000  # about 3 GB

METHODS: dict[str, type[Clusterer]] = {
    "rb": RepeatedBisections,
    "rbr": RefinedBisections,
    "kmeans": KMeans,
    "agglomerative": Agglomerative,
    "divisive": Divisive,
    "bagglo": BiasedAgglomerative,
    "graph": GraphCut,
}


def check_size(count: int, settings: ClusteringSettings, *, what: str = "vectors") -> None:
    """Refuses ``count`` items if the method would compare more pairs than fit in memory."""
    if settings.is_pairwise and count > MAX_PAIRWISE:
        raise InputError(
            f"{count:,} {what} are too many for {settings.clustering} clustering as set, which compares "
            f"every pair and takes up to {MAX_PAIRWISE:,}; use --clustering rbr --space vector"
        )


def cluster(vectors: Matrix, settings: ClusteringSettings, *, seed: int = 0) -> Clustering:
    """Clusters the rows of ``vectors`` (n, d).

    Zero rows, and the members of clusters that are too small, are left unclustered. If every cluster is too
    small, as when there are no more rows than clusters, the non-zero rows form one.
    """
    usable = np.flatnonzero((vectors != 0).sum(axis=1))
    check_size(len(usable), settings)
    labels = np.full(vectors.shape[0], UNCLUSTERED, dtype=np.int32)
    labels[usable] = 0
    if len(usable) < 2:
        return Clustering(labels)

    method = METHODS[settings.clustering](vectors[usable], settings, seed)
    curve = None if settings.stopping == "none" else stopping_curve(method)
    k = curve.chosen if curve else min(settings.clusters, len(usable))
    min_size = max(settings.min_cluster_size, settings.min_cluster_share * len(labels))
    found = number_by_size(method.partition(k), min_size=min_size)
    if (found != UNCLUSTERED).any():
        labels[usable] = found
    return Clustering(labels, method.dendrogram and replace(method.dendrogram, leaves=usable), curve)
