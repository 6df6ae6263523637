"""Clusters where the judges have too little to go by: given instances, and the contexts of a small corpus.

Here the cues are taken anew from the groups after each merge, and grow surer as the groups grow. The
usages of one sense differ in topic too: a bank is founded in one, lends in another. What they share is the
part of their topic that bears on the target. So they are compared by their *focus*, a topic in which words
unrelated to the target count for next to nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wsd_spark.arrays import membership
from wsd_spark.methods.default.usages import Grain, Usages
from wsd_spark.senses.agglomeration import Clusters, Sums, agglomerate
from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import unit
from wsd_spark.senses.tagger import reassign
from wsd_spark.settings.induction import InductionSettings

_GRAIN = Grain(core_size=400, most_usages=16, n_coordinates=12)
# A smaller group is mostly one story, unless the corpus's other contexts have borne it out.
_MIN_SENSE_SIZE, _MIN_SMOOTHED_SIZE = 10, 6
_REASSIGNMENTS = 2
_UNRELATED = 0.02
_LINK_FLOOR = 0.08
_SAMPLE_RANGE, _NARROWEST = (90, 700), 1.35  # the cues go no further than the data that they were fitted on


class _Cues(NamedTuple):
    """What speaks for two groups being one sense.

    A group's narrowness is the length of its mean topic plus that of its mean frame.
    """

    focus: Any  # the cosine of their foci
    link: Any  # the log of the edges between them, over those expected by chance
    narrow: Any  # the lower narrowness of the two: formulas and single stories differ from all else
    all_narrow: Any  # the narrowness of the whole sample, which lifts that of every group
    sample: Any  # the log of the sample's size: a large one falls into purer usages


# Fitted on the development sets and on words of one meaning; docs/benchmarks.md has what each cue earns.
_WEIGHTS = _Cues(0.6, 0.21, 1.3, -0.55, 0.085)
_USUAL, _USUAL_AFFINITY = _Cues(0.6, np.log(0.4), 1, 0.9, np.log(200)), 0.66


def cluster_by_focus(
    contexts: Contexts, settings: InductionSettings, *, smoothed: np.ndarray | None = None
) -> Clusters:
    """The arguments are those of `Usages.of`. A context without a known word is left unclustered."""
    usages = Usages.of(contexts, _GRAIN, smoothed=smoothed)
    if usages.graph is None:
        return Clusters(usages.spread(usages.labels), [""], {})
    fewest = _MIN_SENSE_SIZE if smoothed is None else _MIN_SMOOTHED_SIZE
    least = max(fewest, settings.min_sense_share * len(usages.originals))
    merger = _Merger(
        contexts.select(usages.originals), usages.graph, cut=settings.granularity, min_size=least
    )
    rough = merger.merge(usages.labels)
    moved = rough.labels
    for _ in range(_REASSIGNMENTS):
        moved = reassign(usages.vectors, moved)
    final = merger.merge(moved)  # a group that has lost its members or its difference was no sense
    passed = {count: value for count, value in rough.affinities.items() if value >= settings.granularity}
    return Clusters(usages.spread(final.labels), final.branches, passed | final.affinities)


class _Cued(Sums):
    """Its tables are the products of foci, of topics and of frames, and the edges."""

    def affinities(self) -> np.ndarray:
        """How likely each two groups are to be one sense, on the scale of the granularity."""
        size, edges = self.sizes.sum(), self.tables[3]
        means = self.tables[:3] / np.maximum(np.outer(self.sizes, self.sizes) - np.diag(self.sizes), 1)
        # No context was paired with itself, so these are the centroids' lengths without the sample's noise.
        lengths = np.sqrt(means.diagonal(axis1=1, axis2=2).clip(1e-3))
        degrees = edges.sum(axis=0).clip(1)
        cues = _Cues(
            focus=np.minimum(means[0] / np.outer(lengths[0], lengths[0]), 1.1),
            link=np.log(edges * degrees.sum() / np.outer(degrees, degrees) + _LINK_FLOOR),
            narrow=np.minimum(lengths[1:, None], lengths[1:, :, None]).sum(axis=0).clip(max=_NARROWEST),
            all_narrow=np.sqrt(self.tables[1:3].sum(axis=(1, 2)).clip(0) / (size * (size - 1))).sum(),
            sample=np.log(size.clip(*_SAMPLE_RANGE)),
        )
        terms = (weight * (cue - usual) for weight, cue, usual in zip(_WEIGHTS, cues, _USUAL, strict=True))
        return np.asarray(sum(terms, _USUAL_AFFINITY))


class _Merger:
    """Merges groups of ``contexts``, of which the first are the nodes of ``graph``."""

    def __init__(self, contexts: Contexts, graph: sparse.csr_array, *, cut: float, min_size: float) -> None:
        topics = unit(contexts.topics)
        # The mean topic stands in where the target has no vector, and adapts it to the text at hand.
        aim = unit(contexts.space.topic[contexts.words[:, REACH]].mean(axis=0) + unit(topics.mean(axis=0)))
        # Headless contexts have no frames, and would seem half as narrow as they are.
        frames = unit(contexts.frames) if contexts.frames.any() else topics
        self._views = contexts.topics_toward(aim, unrelated=_UNRELATED), topics, frames
        self._graph, self._cut, self._min_size = graph, cut, min_size

    def merge(self, labels: np.ndarray) -> Clusters:
        members = membership(labels)
        nodes = members[: self._graph.shape[0]]
        tables = [*(_products(view, members) for view in self._views), nodes.T @ (self._graph @ nodes)]
        sums = _Cued(members.sum(axis=0, dtype=np.float64), np.array(tables, np.float64))
        return agglomerate(sums, labels, cut=self._cut, min_size=self._min_size)


def _products(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    totals = members.T @ vectors
    return totals @ totals.T - np.diag(np.einsum("ij,ij->i", vectors, vectors) @ members)
