"""Merges usages into a tree, and cuts it into senses.

The usages of one sense differ in topic too: a bank is founded in one, lends in another. What they share is
the part of their topic that bears on the target. So usages are compared by their *focus*, a topic in which
each word also counts by its closeness to the target.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wsd_spark.senses.induction.contexts import REACH, Contexts
from wsd_spark.senses.induction.space import unit
from wsd_spark.senses.induction.usages import membership

_FOCUS_FLOOR = 0.02  # the weight of a word that has nothing to do with the target
_LINK_FLOOR = 0.08
_SAMPLE_RANGE, _CORPUS_RANGE = (90, 700), (1e6, 5e7)  # the sizes between which the weights were fitted


class _Cues(NamedTuple):
    """What speaks for two groups being one sense. A group's coherence is its centroid's length."""

    focus: Any  # the cosine of their foci
    frame: Any  # the cosine of their frames
    link: Any  # the log of the edges between them, over those expected by chance
    narrow_topic: Any  # the higher coherence of topic: one story or formula differs from all else
    fixed_frames: Any  # the lower coherence of frame: the word is rigid in both
    shared_topic: Any  # the whole sample's coherence of topic, which lifts every cosine
    sample: Any  # the log of the sample's size
    corpus: Any  # the log of the corpus's size: a small one has few, sharply divided topics


# The weights were fitted on the development sets; docs/method.md has what each one earns.
_WEIGHTS = _Cues(1, 0.2, 0.09, 0.75, 1, -1.1, 0.1, -0.025)
_USUAL = _Cues(0, 0.85, np.log(0.4), 0.55, 0.6, 0.35, np.log(200), np.log(5e7))


class Clusters(NamedTuple):
    """A cluster for each context, from 0, or -1; and each cluster's place in the tree.

    A place is the way from the root: "2.1" is the first branch of the second, and "" the root itself.
    """

    labels: np.ndarray
    branches: list[str]


@dataclass
class _Sums:
    """For two groups, sums over all pairs of different contexts, one from each."""

    sizes: np.ndarray
    tables: np.ndarray  # (4, groups, groups): products of foci, of frames and of topics; edges
    corpus_tokens: int

    def merge(self, kept: int, gone: int) -> None:
        self.sizes[kept] += self.sizes[gone]
        self.tables[:, kept] += self.tables[:, gone]
        self.tables[:, :, kept] += self.tables[:, :, gone]
        rest = np.arange(len(self.sizes)) != gone
        self.sizes, self.tables = self.sizes[rest], self.tables[:, rest][:, :, rest]

    def affinities(self) -> np.ndarray:
        """How likely each two groups are to be one sense, on the scale of a cosine."""
        size, edges = self.sizes.sum(), self.tables[3]
        means = self.tables[:3] / np.maximum(np.outer(self.sizes, self.sizes) - np.diag(self.sizes), 1)
        # No context was paired with itself, so these are the centroids' lengths without the sample's noise.
        lengths = np.sqrt(means.diagonal(axis1=1, axis2=2).clip(1e-3))
        cosines = np.minimum(means / lengths[:, None] / lengths[:, :, None], 1.1)
        degrees = edges.sum(axis=0)
        cues = _Cues(
            focus=cosines[0],
            frame=cosines[1],
            link=np.log(edges * degrees.sum() / np.outer(degrees, degrees) + _LINK_FLOOR),
            narrow_topic=np.maximum.outer(lengths[2], lengths[2]),
            fixed_frames=np.minimum.outer(lengths[1], lengths[1]),
            shared_topic=np.sqrt(max(self.tables[2].sum(), 0) / (size * (size - 1))),
            sample=np.log(size.clip(*_SAMPLE_RANGE)),
            corpus=np.log(np.clip(self.corpus_tokens, *_CORPUS_RANGE)),
        )
        if not self.tables[1].any():  # headless contexts have no frames
            cues = cues._replace(frame=_USUAL.frame, fixed_frames=_USUAL.fixed_frames)
        affinities: Any = sum(w * (cue - usual) for w, cue, usual in zip(_WEIGHTS, cues, _USUAL, strict=True))
        np.fill_diagonal(affinities, -np.inf)
        return affinities


def merge_usages(
    contexts: Contexts, usages: np.ndarray, edges: np.ndarray, *, cut: float, min_size: float
) -> Clusters:
    """Merge the closest groups until no affinity reaches ``cut``; groups under ``min_size`` go first.

    ``edges`` counts the graph's edges between each two usages. The order of the merges does not depend on
    ``cut``, so a higher one only divides the groups of a lower.
    """
    members = membership(usages)
    views = _foci(contexts), unit(contexts.frames), unit(contexts.topics)
    tables = [*(_products(view, members) for view in views), edges]
    sums = _Sums(
        members.sum(axis=0, dtype=np.float64), np.array(tables, np.float64), contexts.space.total_tokens
    )
    labels = usages
    while len(sums.sizes) > 1:
        affinities = sums.affinities()
        if (is_small := sums.sizes < min_size).any():
            affinities[~is_small] = -np.inf
        elif affinities.max() < cut:
            break
        kept, gone = _closest(affinities)
        sums.merge(kept, gone)
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    return Clusters(labels, _branches(sums))


def _foci(contexts: Contexts) -> np.ndarray:
    # The mean topic stands in where the target has no vector, and adapts it to the text at hand.
    vectors = contexts.space.topic
    target = unit(vectors[contexts.words[:, REACH]].mean(axis=0) + unit(contexts.topics.mean(axis=0)))
    weights = np.zeros_like(contexts.space.weights)
    weights[contexts.words] = 1
    weights *= contexts.space.weights
    words = np.flatnonzero(weights)  # only those that occur are compared with the target
    weights[words] *= (vectors[words] @ target).clip(0) + _FOCUS_FLOOR
    return contexts.topics_by(weights)


def _products(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    totals = members.T @ vectors
    return totals @ totals.T - np.diag(np.einsum("ij,ij->i", vectors, vectors) @ members)


def _closest(affinities: np.ndarray) -> list[int]:
    return sorted(divmod(int(affinities.argmax()), len(affinities)))


def _branches(sums: _Sums) -> list[str]:
    """Merge on to the root, and return the way down to each group; the larger side of a fork is 1."""
    ways: list[list[str]] = [[] for _ in sums.sizes]
    leaves = [[group] for group in range(len(ways))]
    while len(leaves) > 1:
        kept, gone = _closest(sums.affinities())
        for side, group in zip("12", sorted((kept, gone), key=lambda g: -sums.sizes[g]), strict=True):
            for leaf in leaves[group]:
                ways[leaf].insert(0, side)
        leaves[kept] += leaves.pop(gone)
        sums.merge(kept, gone)
    return [".".join(way) for way in ways]
