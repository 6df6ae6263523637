"""Divides the encoder's vectors into senses."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wsd_spark.settings.induction import InductionSettings


def cluster_vectors(vectors: np.ndarray, settings: InductionSettings) -> tuple[np.ndarray, list[str]]:
    """A sense for each vector, from 0, and each sense's branch."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), int), [""]
    labels = fcluster(linkage(vectors, "average", "cosine"), 1 - settings.granularity / 2, "distance") - 1
    return labels, [str(sense + 1) for sense in range(labels.max() + 1)] if labels.any() else [""]
