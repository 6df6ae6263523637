"""Divides the encoder's vectors into senses, in the default method's steps: usages, merging, reassignment.

Average link from single contexts would spend its clusters on outliers, so it starts from Ward's clusters.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from wsd_spark.arrays import membership
from wsd_spark.senses.agglomeration import Clusters, Sums, agglomerate
from wsd_spark.senses.tagger import reassign
from wsd_spark.settings.induction import InductionSettings

# These were set on the development sets.
_USAGES, _MIN_SENSE_SIZE, _REASSIGNMENTS = 16, 2, 2
_CUT, _CUT_PER_GRANULARITY = 0.136, 0.4
_DOUBT, _ENOUGH = 0.45, 130  # a smaller sample is divided only where its groups lie further apart


class _AverageLink(Sums):
    def affinities(self) -> np.ndarray:
        return self.tables[0] / np.outer(self.sizes, self.sizes)


def cluster_vectors(vectors: np.ndarray, settings: InductionSettings) -> Clusters:
    """Cluster unit vectors. Two groups are one sense if their mean cosine reaches a cut."""
    n = len(vectors)
    if n < 2 * _MIN_SENSE_SIZE:
        return Clusters(np.zeros(n, int), [""], {})
    cosines = vectors @ vectors.T
    cut = _CUT + _CUT_PER_GRANULARITY * settings.granularity - _DOUBT / np.sqrt(min(n, _ENOUGH))
    min_size = max(_MIN_SENSE_SIZE, settings.min_sense_share * n)

    def merge(labels: np.ndarray) -> Clusters:
        members = membership(labels)
        sums = _AverageLink(members.sum(axis=0), (members.T @ cosines @ members)[None])
        return agglomerate(sums, labels, cut=cut, min_size=min_size)

    distances = np.sqrt(2 - 2 * squareform(cosines, checks=False).clip(max=1))
    labels = merge(fcluster(ward(distances), _USAGES, "maxclust") - 1).labels
    for _ in range(_REASSIGNMENTS):
        labels = reassign(vectors, labels)
    return merge(labels)
