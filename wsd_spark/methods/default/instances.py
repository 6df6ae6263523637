"""The method for one word's instances, as `discriminate` runs it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import xxhash

from wsd_spark.arrays import membership
from wsd_spark.instances import Instance
from wsd_spark.methods.default.focus_merging import cluster_by_focus
from wsd_spark.methods.default.graph import nearest_others
from wsd_spark.senses.contexts import FRAME_REACH, REACH, Contexts, cut_marks, cut_windows
from wsd_spark.senses.space import WordSpace, unit
from wsd_spark.senses.tagger import NO_SENSE, Tagger, fit_weights
from wsd_spark.senses.targets import spell
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import BREAK, Tokenizer, renumber
from wsd_spark.text.word_index import WordIndex

# The columns of a window outside the frame, from the middle outward.
_TOPIC_COLUMNS = REACH + np.outer(np.arange(FRAME_REACH + 1, REACH + 1), [-1, 1]).ravel()

_ENOUGH_CONTEXTS = 600  # so many instances have near neighbours among themselves
_NEIGHBOURS, _NEIGHBOURS_WEIGHT = 15, 0.5


class InstanceClusters(NamedTuple):
    labels: np.ndarray  # from 0 for the largest cluster; -1 for an instance without a known word
    confidences: np.ndarray
    affinities: dict[int, float]  # as in `Clusters`


def smooth(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each unit vector moved toward its nearest among the rest and ``others``, which evens out its noise.

    The others bring no senses of their own, as they would if they were clustered too.
    """
    pool = np.vstack([vectors, others])
    nearest = nearest_others(vectors @ pool.T, min(_NEIGHBOURS, len(pool) - 1))
    return unit(vectors + _NEIGHBOURS_WEIGHT * unit(pool[nearest].sum(axis=1)))


def form_to_harvest(instances: Sequence[Instance], tokenizer: Tokenizer) -> str:
    """The commonest spelling of the instances' heads; empty if they have none, or need no more."""
    if len(instances) >= _ENOUGH_CONTEXTS:
        return ""
    heads = Counter(spell([i.text[slice(*i.head or (0, 0))] for i in instances], tokenizer))
    return min(heads, key=lambda form: (-heads[form], form))


@dataclass(frozen=True)
class InstanceClusterer:
    """Clusters instances in a word space, whose words ``tokenizer`` must spell alike.

    ``harvested`` has a sample from the space's corpus, by `form_to_harvest`.
    """

    space: WordSpace
    tokenizer: Tokenizer
    settings: InductionSettings
    seed: int = 0
    harvested: Mapping[str, np.ndarray] = field(default_factory=dict)

    def cluster(self, instances: Sequence[Instance]) -> InstanceClusters:
        """As in `induce` and `tag`, a sample is clustered and then all are tagged. Order is immaterial."""
        contexts = self.contexts(instances)
        hashes = [xxhash.xxh3_64_intdigest(f"{i.head} {i.text}".encode(), self.seed) for i in instances]
        order = np.argsort(np.array(hashes, np.uint64))
        known = order[contexts.is_known[order]]
        if not len(known):
            return InstanceClusters(np.full(len(contexts), NO_SENSE), np.zeros(len(contexts), np.float32), {})
        sample, vectors = known[: self.settings.sample_size], contexts.vectors.copy()
        if (harvested := self.harvested.get(form_to_harvest(instances, self.tokenizer))) is None:
            found = cluster_by_focus(contexts.select(sample), self.settings)
        else:
            vectors[known] = smooth(vectors[known], Contexts.of_sample(harvested, self.space).vectors)
            found = cluster_by_focus(contexts.select(sample), self.settings, smoothed=vectors[sample])
        weights = fit_weights(vectors[sample], membership(found.labels))
        tagger = Tagger(weights, np.array([0, len(weights)]), self.space)
        targets = np.zeros(len(contexts), np.int32)
        senses, confidences = tagger.tag_contexts(replace(contexts, vectors=vectors), targets)
        by_size = np.argsort(-np.bincount(senses[known], minlength=len(weights)), kind="stable")
        labels = np.where(contexts.is_known, np.argsort(by_size)[senses], NO_SENSE)
        return InstanceClusters(labels, confidences, found.affinities)

    def contexts(self, instances: Sequence[Instance]) -> Contexts:
        tokens = self.tokenizer.tokenize([instance.text + " " for instance in instances])
        ids = renumber(tokens.ids, tokens.words, self._index)
        heads = np.array([instance.head or (0, 0) for instance in instances])
        text, starts, ends = tokens.locate(np.arange(len(ids)))
        is_word, bounds = ids != BREAK, tokens.text_bounds
        first, end = (
            bounds[:-1] + np.bincount(text[is_word & is_before], minlength=len(instances))
            for is_before in (ends <= heads[text, 0], starts < heads[text, 1])
        )
        windows = cut_windows(ids, first, end)
        marks = cut_marks(token_marks(tokens), first, end, windows)
        for row in np.flatnonzero(heads[:, 1] == 0):
            windows[row], marks[row] = self._headless_window(ids[bounds[row] : bounds[row + 1]]), 0
        return Contexts.of(windows, self.space, marks)

    def _headless_window(self, ids: np.ndarray) -> np.ndarray:
        """A window with no target and no frame: the most telling words, the best in the middle."""
        words, counts = np.unique(ids[self.space.weights[ids] > 0], return_counts=True)
        best = words[np.argsort(counts * np.log(self.space.frequencies[words]), kind="stable")]
        window = np.full(2 * REACH + 1, len(self.space), np.int32)
        window[_TOPIC_COLUMNS[: len(best)]] = best[: len(_TOPIC_COLUMNS)]
        return window

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.space.words)
