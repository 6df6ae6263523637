"""Discriminate: the words of some instance files, many to a task."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, starmap

from wsd_spark.engine.starting import engine_for
from wsd_spark.methods.senseclusters.discriminator import WordClusters
from wsd_spark.methods.senseclusters.tasks import WordTask
from wsd_spark.settings.running import SparkSettings

_TASK_CONTEXTS = 20_000


def discriminate(
    method: Callable[..., WordClusters], words: Sequence[WordTask], settings: SparkSettings
) -> list[WordClusters]:
    """``method(instances, training)`` for each word, in order."""
    with engine_for(settings)(None, None) as engine:
        batches = engine.share_out(words, [len(w.instances) + len(w.training) for w in words], _TASK_CONTEXTS)
        return list(chain.from_iterable(engine.map("discriminate", partial(_each, method), batches)))


def _each(method: Callable[..., WordClusters], words: list[WordTask]) -> list[WordClusters]:
    return list(starmap(method, words))
