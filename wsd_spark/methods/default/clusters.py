"""From a word's contexts to its clusters.

Only the first contexts, the *core*, are compared with each other. The rest join the core's usages and
sharpen their centres, which makes two samples agree far better, at a cost linear in the sample's size.
"""

import numpy as np

from wsd_spark.arrays import membership
from wsd_spark.methods.default.merging import Merger
from wsd_spark.methods.default.usages import count_usages, find_usages, neighbour_graph
from wsd_spark.senses.agglomeration import Clusters
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.description import FoundSenses, describe_senses
from wsd_spark.senses.space import unit
from wsd_spark.senses.tagger import reassign
from wsd_spark.settings.induction import InductionSettings

_CORE_SIZE = 400
_COPY_SIMILARITY = 0.95
# A smaller group is mostly one story, unless the corpus's other contexts have borne it out.
_MIN_SENSE_SIZE, _MIN_SMOOTHED_SIZE = 10, 6
_REASSIGNMENTS = 2


def induce_senses(contexts: Contexts, settings: InductionSettings) -> FoundSenses:
    """`cluster`, then `describe_senses`, for at least one context."""
    found = cluster(contexts, settings)
    return describe_senses(contexts, found.labels, branches=found.branches)


def cluster(
    contexts: Contexts, settings: InductionSettings, *, smoothed: np.ndarray | None = None
) -> Clusters:
    """Cluster contexts that come in random order. One without a known word is left unclustered.

    Near copies count once, so that boilerplate makes no sense by its numbers.
    ``smoothed`` vectors stand in for the contexts' own in deciding which are near each other.
    """
    labels = np.where(contexts.is_known, 0, -1)
    known = np.flatnonzero(contexts.is_known)
    if not len(known):
        return Clusters(labels, [""], {})
    similarities = contexts.vectors[known] @ contexts.vectors[known[:_CORE_SIZE]].T
    is_alike = similarities > _COPY_SIMILARITY
    is_original = ~is_alike.any(axis=1) | (is_alike.argmax(axis=1) == np.arange(len(known)))
    core = np.flatnonzero(is_original[:_CORE_SIZE])
    if count_usages(len(core)) < 2:
        return Clusters(labels, [""], {})

    originals = contexts.select(known[is_original])
    if smoothed is None:
        vectors, min_size = originals.vectors, _MIN_SENSE_SIZE
        in_core = similarities[core].take(core, axis=1)
    else:
        vectors, min_size = smoothed[known[is_original]], _MIN_SMOOTHED_SIZE
        in_core = vectors[: len(core)] @ vectors[: len(core)].T
    graph = neighbour_graph(in_core)
    usages = find_usages(graph)
    centres = unit(membership(usages).T @ vectors[: len(core)])
    least = max(min_size, settings.min_sense_share * len(originals))
    merger = Merger(originals, graph, cut=settings.granularity, min_size=least)
    rough = merger.merge(np.append(usages, (vectors[len(core) :] @ centres.T).argmax(axis=1)))
    moved = rough.labels
    for _ in range(_REASSIGNMENTS):
        moved = reassign(vectors, moved)
    final = merger.merge(moved)  # a group that has lost its members or its difference was no sense

    labels[known[is_original]] = final.labels
    labels[known[~is_original]] = final.labels[similarities[~is_original][:, core].argmax(axis=1)]
    passed = {count: value for count, value in rough.affinities.items() if value >= settings.granularity}
    return Clusters(labels, final.branches, passed | final.affinities)
