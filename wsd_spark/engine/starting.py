"""The one way to start an engine."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from wsd_spark.engine.engine import Engine
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.settings.running import SparkSettings, is_submitted
from wsd_spark.store.folder import Folder

logger = logging.getLogger(__name__)

Check = Callable[[], None]
# Takes a scratch folder that tasks can write to, if there is one, and a check to run in every slot.
StartEngine = Callable[[Folder | None, Check | None], AbstractContextManager[Engine]]


def engine_for(settings: SparkSettings, *, needs_spark: bool = True) -> StartEngine:
    """Spark, unless the work is light and the user has named no master.

    Nothing is started yet, except under spark-submit: YARN in cluster mode fails an application that has no
    SparkContext after 100 seconds, or that ends without one.
    """
    if is_submitted():
        from wsd_spark.engine.session import start_for_good

        start_for_good(settings)
    if needs_spark or settings.master or is_submitted():
        return partial(start_spark, settings)
    return lambda *_: nullcontext(InProcessEngine())


@contextmanager
def start_spark(
    settings: SparkSettings, scratch: Folder | None = None, check: Check | None = None
) -> Iterator[Engine]:
    # Importing PySpark takes half a second, which a job with nothing to do can save.
    from wsd_spark.engine.local_spark import LocalSparkEngine
    from wsd_spark.engine.session import is_local, spark_session
    from wsd_spark.engine.spark_engine import SparkEngine

    with spark_session(settings) as (spark, log_file):
        is_here = log_file and is_local(str(spark.sparkContext.master))
        engine = (LocalSparkEngine if is_here else SparkEngine)(spark, scratch, log_file)
        engine.probe(check or (lambda: None), settings.executor_wait)
        logger.info("Spark is running, %d tasks at a time", engine.slots)
        yield engine
