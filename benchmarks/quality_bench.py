"""What the quality benchmark works with: the gold sets, and the kernels of `induce` and `tag` on a store."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gold
import numpy as np
from gold import GoldSet

from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.methods.default.instances import InstanceClusterer, form_to_harvest
from wsd_spark.methods.default.instances_stage import harvest
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.description import FoundSenses
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.tagger import best_senses_of_word
from wsd_spark.senses.targets import with_inflections
from wsd_spark.settings.induction import CORPUS_SENSE_SHARE, InductionSettings
from wsd_spark.store.store import Snapshot

Tags = tuple[np.ndarray, np.ndarray]  # senses and confidences

_SEMCOR_OCCURRENCES = 20


@dataclass(frozen=True)
class Bench:
    data: Path
    sets: dict[str, GoldSet]
    store: Snapshot
    stored: StoredSpace
    clusterer: InstanceClusterer

    @classmethod
    def open(cls, data: Path, store: str, *, without: set[str]) -> "Bench":
        opened = Snapshot.open(store, Opener())
        stored = StoredSpace.open(opened)
        sets = {name: load(data) for name, load in gold.SETS.items() if name not in without}
        sets["semcor-wsi"] = _frequent_words(sets["semcor-wsi"])
        sets["russe-wiki"] = gold.russe(data, part="wiki-wiki")
        sets["john-smith, whole name"] = _whole_name(sets["john-smith"])
        tokenizer, settings = stored.tokenizer, InductionSettings()
        forms = [
            form_to_harvest(own, tokenizer) for tagged in sets.values() for own in tagged.by_word().values()
        ]
        harvested = harvest(InProcessEngine(), opened, stored, forms, size=settings.sample_size, seed=0)
        return cls(
            data, sets, opened, stored, InstanceClusterer(stored.load(), tokenizer, settings, 0, harvested)
        )

    @property
    def space(self) -> WordSpace:
        return self.clusterer.space

    def changed(self, **changes: Any) -> "Bench":
        return replace(self, clusterer=replace(self.clusterer, **changes))

    def samples(self, words: list[str], *, seed: int) -> dict[str, np.ndarray]:
        """The records that `induce` draws for each of ``words`` that the corpus has."""
        return harvest(
            InProcessEngine(),
            self.store,
            self.stored,
            words,
            size=self.clusterer.settings.sample_size,
            seed=seed,
        )

    def inflected_samples(self, words: list[str]) -> dict[str, np.ndarray]:
        """As `samples` under --inflections, for those of ``words`` whose lemma has several known forms."""
        targets = [t for t in with_inflections(words, self.space.words, "english") if len(t.forms) > 1]
        by_form = self.samples([form for target in targets for form in target.forms], seed=0)
        mixed, size = {}, self.clusterer.settings.sample_size
        for name, forms in targets:
            drawn = np.concatenate([by_form[form] for form in forms])
            mixed[name] = np.sort(drawn, order="rank")[:size]
        return mixed

    def induce(self, samples: dict[str, np.ndarray]) -> dict[str, FoundSenses]:
        settings = InductionSettings(min_sense_share=CORPUS_SENSE_SHARE)
        return {word: induce_senses(sample, self.space, settings)[0] for word, sample in samples.items()}


def tag_sample(sample: np.ndarray, senses: FoundSenses, space: WordSpace) -> Tags:
    return best_senses_of_word(Contexts.of_sample(sample, space).vectors, senses.weights)


def label(tagged: GoldSet, method: Callable[[list[Instance]], Sequence[Any]]) -> Tags:
    """The tags of a set's instances, from a method that sees one word's instances at a time."""
    tags: dict[Instance, tuple[int, float]] = {}
    for instances in tagged.by_word().values():
        tags.update(zip(instances, zip(*method(instances)[:2], strict=True), strict=True))
    senses, confidences = zip(*(tags[instance] for instance in tagged.instances), strict=True)
    return np.array(senses), np.array(confidences)


def _whole_name(tagged: GoldSet) -> GoldSet:
    """With *John Smith* as the head where the set marks *Smith*, as when a phrase is the target."""
    instances = []
    for instance in tagged.instances:
        start, end = instance.head or (0, 0)
        first_name = re.search(r"\bjohn\b.{0,14}$", instance.text[:start], re.IGNORECASE)
        instances.append(replace(instance, head=(first_name.start(), end)) if first_name else instance)
    return replace(tagged, instances=instances)


def _frequent_words(tagged: GoldSet) -> GoldSet:
    answers = {word: senses for word, senses in tagged.answers.items() if len(senses) >= _SEMCOR_OCCURRENCES}
    return GoldSet([instance for instance in tagged.instances if instance.word in answers], answers)
