"""The default method behind the interface."""

from dataclasses import dataclass

import numpy as np

from wsd_spark.engine.job import Job
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.space_stage import Finder, Finding, Population, SpaceMethod
from wsd_spark.senses.stage import Clusterer, Discrimination, Plan
from wsd_spark.senses.targets import Target
from wsd_spark.settings.induction import InductionSettings


class DefaultMethod(SpaceMethod):
    revision = 2

    def plan(self, job: Job) -> Plan:
        return Population.prepare(job, self.request).plan(_Finder(self.request.settings))

    def clusterer(self, work: Discrimination) -> Clusterer:
        from wsd_spark.methods.default.instances_stage import learn  # tagging needs none of its libraries

        return learn(work, self.request)


@dataclass(frozen=True)
class _Finder(Finder):
    settings: InductionSettings

    def find(self, sample: np.ndarray, target: Target, space: WordSpace) -> Finding:
        return Finding(induce_senses(Contexts.of_sample(sample, space), self.settings))
