"""The method for one word's instances, as `discriminate` runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsd_spark.clustering import UNCLUSTERED, Clustering
from wsd_spark.clustering.result import number_by_size
from wsd_spark.instances import Instance
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.senses import find_senses
from wsd_spark.methods.senseclusters.discriminator import Discriminator, WordClusters, by_content
from wsd_spark.settings.induction import InductionSettings


@dataclass(frozen=True)
class EncoderDiscriminator:
    """It names its model, so that it can be sent to a task."""

    model: str
    settings: InductionSettings
    describer: Discriminator

    def discriminate(self, instances: Sequence[Instance], _training: Sequence[Instance] = ()) -> WordClusters:
        instances = sorted(instances, key=by_content)
        labels = cluster_instances(
            load_reader(self.model), instances, self.settings, seed=self.describer.method.seed
        )
        return self.describer.describe(instances, Clustering(number_by_size(labels)))


def cluster_instances(
    reader: Reader, instances: Sequence[Instance], settings: InductionSettings, *, seed: int
) -> np.ndarray:
    """Each instance's cluster, or UNCLUSTERED if it has no head. Their order is immaterial."""
    passages = [Passage.around(each.text, *each.head) if each.head else None for each in instances]
    distinct = sorted({passage for passage in passages if passage})
    shuffled = [distinct[place] for place in np.random.default_rng(seed).permutation(len(distinct))]
    labels = find_senses(reader, shuffled, settings).labels if shuffled else np.empty(0, int)
    found: dict[Passage | None, int] = dict(zip(shuffled, labels, strict=True))
    return np.array([found.get(passage, UNCLUSTERED) for passage in passages])
