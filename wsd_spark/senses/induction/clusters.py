"""From a word's contexts to its clusters.

Only the first contexts, the *core*, are compared with each other. The rest join the core's usages and
sharpen their centres, which makes two samples agree far better, at a cost linear in the sample's size.
"""

import numpy as np

from wsd_spark.senses.induction.contexts import Contexts
from wsd_spark.senses.induction.merging import Clusters, merge_usages
from wsd_spark.senses.induction.space import WordSpace, unit
from wsd_spark.senses.induction.tagger import reassign
from wsd_spark.senses.induction.usages import count_usages, find_usages, membership, neighbour_graph
from wsd_spark.settings.induction import InductionSettings

_CORE_SIZE = 400
_COPY_SIMILARITY = 0.95
_MIN_SENSE_SIZE = 8
_REASSIGNMENTS = 3


def cluster_contexts(windows: np.ndarray, space: WordSpace, settings: InductionSettings) -> Clusters:
    """Cluster int32 windows (n, 2 * REACH + 1) that come in random order.

    A context without a known word is left unclustered.
    """
    return cluster(Contexts.of(windows, space), settings)


def cluster(contexts: Contexts, settings: InductionSettings) -> Clusters:
    """As `cluster_contexts`. Near copies count once, so that boilerplate makes no sense by its numbers."""
    labels = np.where(contexts.is_known, 0, -1)
    known = np.flatnonzero(contexts.is_known)
    vectors = contexts.vectors[known]
    similarities = vectors @ vectors[:_CORE_SIZE].T
    is_original = ~np.tril(similarities > _COPY_SIMILARITY, k=-1).any(axis=1)
    core = np.flatnonzero(is_original[:_CORE_SIZE])
    if count_usages(len(core)) < 2:
        return Clusters(labels, [""])

    originals = contexts.select(known[is_original])
    graph = neighbour_graph(similarities[core].take(core, axis=1))
    usages = find_usages(graph)
    members = membership(usages)
    centres = unit(members.T @ vectors[core])
    found, branches = merge_usages(
        originals,
        np.append(usages, (originals.vectors[len(core) :] @ centres.T).argmax(axis=1)),
        members.T @ (graph @ members),
        cut=settings.granularity,
        min_size=max(_MIN_SENSE_SIZE, settings.min_sense_share * len(originals)),
    )
    for _ in range(_REASSIGNMENTS - 1):
        found = reassign(originals.vectors, originals.vectors, found)
    labels[known] = reassign(vectors, originals.vectors, found)
    return Clusters(labels, branches)
