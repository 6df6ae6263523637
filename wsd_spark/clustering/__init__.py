"""Clustering of sparse or dense vectors: SenseClusters' methods, criteria and stopping rules.

``rb``, ``rbr`` and ``kmeans`` in vector space need memory in proportion to the vectors. All else compares
every pair, at about 12 bytes a pair, and is refused above ``MAX_PAIRWISE`` vectors.
"""

from wsd_spark.clustering.methods import MAX_PAIRWISE, check_size, cluster
from wsd_spark.clustering.result import UNCLUSTERED, Clustering, Dendrogram, StoppingCurve

__all__ = [
    "MAX_PAIRWISE",
    "UNCLUSTERED",
    "Clustering",
    "Dendrogram",
    "StoppingCurve",
    "check_size",
    "cluster",
]
