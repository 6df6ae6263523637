"""The method for one word's instances, as `discriminate` runs it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsd_spark.clustering import UNCLUSTERED
from wsd_spark.instances import Instance
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.senses import MOST_CLUSTERED, find_senses
from wsd_spark.settings.induction import InductionSettings


def cluster_instances(
    reader: Reader, instances: Sequence[Instance], settings: InductionSettings, *, seed: int
) -> np.ndarray:
    """Each instance's cluster, or UNCLUSTERED if it has no head. Their order is immaterial."""
    passages = [Passage.around(each.text, *each.head) if each.head else None for each in instances]
    distinct = sorted({passage for passage in passages if passage})
    shuffled = [distinct[place] for place in np.random.default_rng(seed).permutation(len(distinct))]
    found: dict[Passage | None, int] = {}
    if shuffled:
        reader = replace(reader, manner=reader.manner.for_instances())
        size = min(settings.sample_size, MOST_CLUSTERED)
        senses = find_senses(reader, reader.read(shuffled[:size]), settings)
        labels = np.append(senses.labels, senses.tagger.tag(reader, shuffled[size:])[0])
        found.update(zip(shuffled, labels, strict=True))
    return np.array([found.get(passage, UNCLUSTERED) for passage in passages])
