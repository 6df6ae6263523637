"""From a word's contexts to its clusters."""

import numpy as np

from wsd_spark.senses.induction.contexts import Contexts
from wsd_spark.senses.induction.merging import Clusters, merge_usages
from wsd_spark.senses.induction.space import WordSpace, unit
from wsd_spark.senses.induction.usages import count_usages, find_usages, neighbour_graph
from wsd_spark.settings.induction import InductionSettings

_COPY_SIMILARITY = 0.95
_MIN_SENSE_SIZE = 7


def cluster_contexts(windows: np.ndarray, space: WordSpace, settings: InductionSettings) -> Clusters:
    """Cluster int32 windows (n, 2 * REACH + 1), in time and memory quadratic in n.

    A context without a known word is left unclustered.
    """
    return cluster(Contexts.of(windows, space), settings)


def cluster(contexts: Contexts, settings: InductionSettings) -> Clusters:
    """As `cluster_contexts`. Near copies count once, so that boilerplate makes no sense by its numbers."""
    labels = np.full(len(contexts), -1)
    known = np.flatnonzero(contexts.vectors.any(axis=1))
    if not len(known):
        return Clusters(labels, [""])
    directions = unit(contexts.vectors[known])
    similarities = directions @ directions.T
    originals, copied = _originals(similarities)
    if count_usages(len(originals)) < 2:
        labels[known] = 0
        return Clusters(labels, [""])
    graph = neighbour_graph(similarities[originals][:, originals])
    found = merge_usages(
        contexts.select(known[originals]),
        find_usages(graph),
        graph,
        cut=settings.granularity,
        min_size=max(_MIN_SENSE_SIZE, settings.min_sense_share * len(originals)),
    )
    labels[known] = found.labels[copied]
    return Clusters(labels, found.branches)


def _originals(similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that copy no earlier row, and for every row the one among them that stands for it."""
    source = (similarities > _COPY_SIMILARITY).argmax(axis=1)
    while (source[source] != source).any():
        source = source[source]
    return np.unique(source, return_inverse=True)
