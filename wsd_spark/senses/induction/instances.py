"""The method for one word's instances, as `discriminate` runs it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import xxhash

from wsd_spark.senses.induction.clusters import cluster
from wsd_spark.senses.induction.contexts import FRAME_REACH, REACH, Contexts, cut_windows
from wsd_spark.senses.induction.space import WordSpace
from wsd_spark.senses.induction.tagger import NO_SENSE, Tagger, fit_weights
from wsd_spark.senses.induction.usages import membership
from wsd_spark.senses.targets import spell
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.text.instances import Instance
from wsd_spark.text.tokens import BREAK, Tokenizer, renumber
from wsd_spark.text.word_index import WordIndex

# The columns of a window outside the frame, from the middle outward.
_TOPIC_COLUMNS = REACH + np.outer(np.arange(FRAME_REACH + 1, REACH + 1), [-1, 1]).ravel()

# More harvested contexts than this, for each instance and in all, impose the corpus's senses on them.
_HARVESTED_PER_INSTANCE = 0.5
_ENOUGH_CONTEXTS = 600
_NEAREST_INSTANCES = 3


def form_to_harvest(instances: Sequence[Instance], tokenizer: Tokenizer) -> str:
    """The commonest spelling of the instances' heads; empty if they have none, or need no more."""
    if len(instances) >= _ENOUGH_CONTEXTS:
        return ""
    heads = Counter(spell([i.text[slice(*i.head or (0, 0))] for i in instances], tokenizer))
    return min(heads, key=lambda form: (-heads[form], form))


@dataclass(frozen=True)
class InstanceClusterer:
    """Clusters instances in a word space, whose words ``tokenizer`` must spell alike.

    ``harvested`` has windows from the space's corpus, by `form_to_harvest`.
    """

    space: WordSpace
    tokenizer: Tokenizer
    settings: InductionSettings
    seed: int = 0
    harvested: Mapping[str, np.ndarray] = field(default_factory=dict)

    def cluster(self, instances: Sequence[Instance]) -> tuple[np.ndarray, np.ndarray]:
        """Each instance's cluster, from 0 for the largest, and its confidence. Their order is immaterial.

        As in `induce` and `tag`, a sample is clustered and then all are tagged. An instance without a known
        word is left unclustered, with the label -1.
        """
        contexts = Contexts.of(self.windows(instances), self.space)
        is_known = contexts.is_known
        hashes = [xxhash.xxh3_64_intdigest(f"{i.head} {i.text}".encode(), self.seed) for i in instances]
        order = np.argsort(np.array(hashes, np.uint64))
        sample = contexts.select(order[is_known[order]][: self.settings.sample_size])
        if not len(sample):
            return np.full(len(contexts), NO_SENSE), np.zeros(len(contexts), np.float32)
        if (harvested := self.harvested.get(form_to_harvest(instances, self.tokenizer))) is not None:
            sample = self._with_harvested(sample, harvested)
        labels = np.unique(cluster(sample, self.settings).labels, return_inverse=True)[1]
        weights = fit_weights(sample.vectors, membership(labels))
        tagger = Tagger(weights, np.array([0, len(weights)]), self.space)
        senses, confidences = tagger.tag_contexts(contexts, np.zeros(len(contexts), np.int32))
        by_size = np.argsort(-np.bincount(senses[is_known], minlength=len(weights)), kind="stable")
        return np.where(is_known, np.argsort(by_size)[senses], NO_SENSE), confidences

    def windows(self, instances: Sequence[Instance]) -> np.ndarray:
        """A window of the space's word ids for each instance."""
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
        for row in np.flatnonzero(heads[:, 1] == 0):
            windows[row] = self._headless_window(ids[bounds[row] : bounds[row + 1]])
        return windows

    def _with_harvested(self, sample: Contexts, windows: np.ndarray) -> Contexts:
        """The sample shuffled with the corpus's contexts that are most like it, to fill out thin senses."""
        harvested = Contexts.of(windows, self.space)
        nearness = np.sort(harvested.vectors @ sample.vectors.T)[:, -_NEAREST_INSTANCES:].mean(axis=1)
        count = min(int(_HARVESTED_PER_INSTANCE * len(sample)), _ENOUGH_CONTEXTS - len(sample))
        nearest = np.argsort(-nearness, kind="stable")
        chosen = harvested.select(nearest[harvested.is_known[nearest]][:count])
        both = Contexts(
            np.vstack([sample.words, chosen.words]), np.vstack([sample.vectors, chosen.vectors]), self.space
        )
        return both.select(np.random.default_rng(self.seed).permutation(len(both)))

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
