"""SenseClusters' methods behind the interface."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_spark.clustering import check_size
from wsd_spark.engine.job import Job
from wsd_spark.files import Opener
from wsd_spark.methods.senseclusters.discriminator import Discriminator
from wsd_spark.methods.senseclusters.stored import StoreCounts
from wsd_spark.methods.senseclusters.windows import discriminate_senses
from wsd_spark.senses.request import Request
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.space_stage import Finder, Finding, Population, SpaceMethod
from wsd_spark.senses.stage import Clusterer, Discrimination, Plan, stored_request
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.targets import Target
from wsd_spark.settings.discrimination import InduceMethodSettings
from wsd_spark.settings.given import Given
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import Tokenizer


@dataclass(frozen=True)
class SenseClusters(SpaceMethod):
    settings: InduceMethodSettings

    @classmethod
    def from_given(cls, given: Given) -> Self:
        return cls(Request.from_given(given), given.get(InduceMethodSettings))

    @classmethod
    def from_stored(cls, senses: StoredSenses) -> Self:
        return cls(stored_request(senses), senses.result.settings(InduceMethodSettings, "method"))

    def plan(self, job: Job) -> Plan:
        population = Population.prepare(job, self.request)
        corpus = StoreCounts(job.store, self.request.count_set) if self.settings.global_training else None
        text = population.counts.tokens.tokenizer, population.counts.stop_words
        discriminator = self._load(*text, corpus, job.store.folder.opener, Counter())
        stored = self.settings.stored() | {"counts": corpus.fingerprints if corpus else []}
        if glossary := discriminator.method.glossary:
            stored["definitions"] = glossary.dictionary.digest
        return population.plan(_Finder(discriminator), method=stored)

    def clusterer(self, work: Discrimination) -> Clusterer:
        largest = max((task.instances for task in work.tasks), key=len)
        check_size(len(largest), self.settings, what=f"instances of {largest[0].word}")
        corpus = StoreCounts(work.store, self.request.count_set) if work.store else None
        return self._load(work.tokenizer, work.stop_words, corpus, work.given.opener(), work.tally).cluster

    def _load(
        self,
        tokenizer: Tokenizer,
        stop_words: StopWords,
        corpus: StoreCounts | None,
        opener: Opener,
        tally: Counter[str],
    ) -> Discriminator:
        settings = self.settings.model_copy(update={"name_senses": False})  # it only clusters
        return Discriminator.load(
            settings, tokenizer, stop_words, corpus=corpus, seed=self.request.seed, opener=opener, tally=tally
        )


@dataclass(frozen=True)
class _Finder(Finder):
    discriminator: Discriminator

    def find(self, sample: np.ndarray, target: Target, space: WordSpace) -> Finding:
        return Finding(discriminate_senses(np.ascontiguousarray(sample["window"]), space, self.discriminator))
