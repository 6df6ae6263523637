"""Discriminate: the words of some instance files, many to a task."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, starmap

from wsd_spark.engine.session import spark_session
from wsd_spark.engine.spark_engine import SparkEngine
from wsd_spark.methods.senseclusters.discriminator import WordClusters
from wsd_spark.methods.senseclusters.tasks import WordTask
from wsd_spark.settings.running import SparkSettings

_TASK_CONTEXTS = 20_000


def discriminate(
    method: Callable[..., WordClusters], words: Sequence[WordTask], settings: SparkSettings
) -> list[WordClusters]:
    """``method(instances, training)`` for each word, in order."""
    with spark_session(settings) as (spark, log_file):
        engine = SparkEngine(spark, log_file=log_file)
        engine.probe(_nothing_to_check)
        batches = engine.share_out(words, [len(w.instances) + len(w.training) for w in words], _TASK_CONTEXTS)
        return list(chain.from_iterable(engine.map("discriminate", partial(_each, method), batches)))


def _nothing_to_check() -> None:
    """The instances travel with the tasks."""


def _each(method: Callable[..., WordClusters], words: list[WordTask]) -> list[WordClusters]:
    return list(starmap(method, words))
