"""The default method behind the interface."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wsd_spark.engine.job import Job
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.space_stage import Finder, Finding, Population, SpaceMethod
from wsd_spark.senses.stage import Clusterer, Discrimination, Plan
from wsd_spark.senses.stored import SENSES
from wsd_spark.senses.targets import Target
from wsd_spark.settings.induction import CORPUS_SENSE_SHARE, InductionSettings


class DefaultMethod(SpaceMethod):
    revision = 2

    def plan(self, job: Job) -> Plan:
        settings = self.request.settings
        if "min_sense_share" not in settings.model_fields_set:
            settings = settings.model_copy(update={"min_sense_share": CORPUS_SENSE_SHARE})
        return Population.prepare(job, replace(self.request, settings=settings)).plan(_Finder(settings))

    def clusterer(self, work: Discrimination) -> Clusterer:
        from wsd_spark.methods.default.instances_stage import learn  # tagging needs none of its libraries

        return learn(work, self.request)


@dataclass(frozen=True)
class _Finder(Finder):
    settings: InductionSettings

    schema = SENSES.append(pa.field("kind", pa.string()))

    def find(self, sample: np.ndarray, target: Target, space: WordSpace) -> Finding:
        senses, kinds = induce_senses(sample, space, self.settings)
        return Finding(senses, {"kind": kinds})
