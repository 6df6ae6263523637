"""Divides the encoder's vectors into senses, in the default method's steps: usages, merging, reassignment.

Average link from single contexts would spend its clusters on outliers, so it starts from Ward's clusters.
No one cut suits all words. The contexts of a verb are all far apart, so the cut follows the mean cosine. The
usages of a noun with one meaning are no senses, so a *coherent* word loses only what is wholly unlike it.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from wsd_spark.arrays import membership
from wsd_spark.methods.encoder.manners import Manner
from wsd_spark.senses.agglomeration import Clusters, Sums, agglomerate
from wsd_spark.senses.tagger import reassign
from wsd_spark.settings.induction import InductionSettings

# These were set on the development sets.
_USAGES, _MIN_SENSE_SIZE, _REASSIGNMENTS = 16, 2, 2
_CUT_PER_GRANULARITY, _USUAL_GRANULARITY = 0.4, InductionSettings().granularity
_FAR_PAIRS = 0.2  # so many lie between two senses if the smaller has a ninth of the contexts
_SURE_CUT = 0.6  # times the coherence at which a word is taken to have one sense
_FIRST_LOOK_ERROR = 0.03  # in the coherence
_DOUBT, _ENOUGH = 0.45, 130  # a smaller sample is divided only where its groups lie further apart


class _AverageLink(Sums):
    def affinities(self) -> np.ndarray:
        return self.tables[0] / np.outer(self.sizes, self.sizes)


def has_one_sense(vectors: np.ndarray, settings: InductionSettings, manner: Manner) -> bool:
    """Whether a first look at a word leaves no doubt."""
    if len(vectors) < 2 or not manner.coherences:
        return False
    least = manner.coherences[1] + _FIRST_LOOK_ERROR + _finer(settings)
    if coherence(squareform(vectors @ vectors.T, checks=False)) < least:
        return False
    return len(cluster_vectors(vectors, settings, manner).branches) == 1


def coherence(pairs: np.ndarray) -> float:
    """The cosine that all but the furthest pairs of contexts reach. A mean would hide a small sense."""
    return float(np.quantile(pairs, _FAR_PAIRS))


def cluster_vectors(vectors: np.ndarray, settings: InductionSettings, manner: Manner) -> Clusters:
    """Cluster unit vectors. Two groups are one sense if their mean cosine reaches a cut."""
    n = len(vectors)
    if n < 2 * _MIN_SENSE_SIZE:
        return Clusters(np.zeros(n, int), [""], {})
    cosines = vectors @ vectors.T
    pairs = squareform(cosines, checks=False)
    doubt = _DOUBT * (min(n, _ENOUGH) ** -0.5 - _ENOUGH**-0.5)
    cut = _cut(pairs, _finer(settings), manner) - doubt
    min_size = max(_MIN_SENSE_SIZE, settings.min_sense_share * n)

    def merge(labels: np.ndarray) -> Clusters:
        members = membership(labels)
        sums = _AverageLink(members.sum(axis=0), (members.T @ cosines @ members)[None])
        return agglomerate(sums, labels, cut=cut, min_size=min_size)

    distances = np.sqrt(2 - 2 * pairs.clip(max=1))
    labels = merge(fcluster(ward(distances), _USAGES, "maxclust") - 1).labels
    for _ in range(_REASSIGNMENTS):
        labels = reassign(vectors, labels)
    return merge(labels)


def _cut(pairs: np.ndarray, finer: float, manner: Manner) -> float:
    cut = min(float(pairs.mean()) + manner.margin, manner.highest_cut)
    if bounds := manner.coherences:
        cut = float(np.interp(coherence(pairs) - finer, bounds, [cut, _SURE_CUT * bounds[1]]))
    return cut + finer


def _finer(settings: InductionSettings) -> float:
    return _CUT_PER_GRANULARITY * (settings.granularity - _USUAL_GRANULARITY)
