"""Starts Spark, or joins the session that spark-submit or the caller has set up."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Thread

from pyspark.sql import SparkSession

from wsd_spark.engine.java import find_java, local_options
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.settings.running import SparkSettings, is_submitted

_MASTER = re.compile(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[.+\]|yarn|(spark|k8s|sc)://.+")

_LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    # Workers keep freed memory, in huge pages, for their next arrays: fresh pages cost a tenth of a count.
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.executorEnv.GLIBC_TUNABLES": ":".join(
        f"glibc.malloc.{tunable}"
        for tunable in ("hugetlb=1", "mmap_threshold=268435456", "trim_threshold=268435456")
    ),
    "spark.python.daemon.module": "wsd_spark.engine.daemon",
    "spark.shuffle.compress": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.ui.enabled": "false",
}


_lent: ContextVar[SparkSession | None] = ContextVar("lent", default=None)


@contextmanager
def lending(spark: SparkSession) -> Iterator[None]:
    """Jobs run on ``spark`` meanwhile, even if it is not this thread's active session."""
    token = _lent.set(spark)
    try:
        yield
    finally:
        _lent.reset(token)


@contextmanager
def spark_session(settings: SparkSettings) -> Iterator[tuple[SparkSession, Path | None]]:
    """The session and, if its JVM is started here, Spark's log file. Stops only a session that it started."""
    if active := _lent.get() or SparkSession.getActiveSession():
        yield active, None
        return
    if settings.master and not _MASTER.fullmatch(settings.master):
        raise InputError(
            f"--master {settings.master!r} is none of local[N], local[*], yarn, spark://, k8s:// and sc://"
        )
    spark, log_file = _start(settings)
    try:
        yield spark, log_file
    finally:
        if log_file:
            _spare_the_wait_for_accumulators(spark)
        spark.stop()


def is_local(master: str) -> bool:
    return master == "local" or master.startswith("local[")


def _start(settings: SparkSettings) -> tuple[SparkSession, Path | None]:
    builder = SparkSession.Builder()
    master = settings.master or os.environ.get("SPARK_REMOTE") or "local[*]"
    if master.startswith("sc://"):
        try:
            return builder.remote(master).config(map=dict(settings.properties)).getOrCreate(), None
        except ImportError as error:
            raise InputError(f"Spark Connect needs the extra `connect` of wsd-spark: {error}") from error
    if is_submitted():
        builder = builder.master(settings.master) if settings.master else builder
        spark = builder.config(map=dict(settings.properties)).getOrCreate()
        if is_local(str(spark.sparkContext.master)):
            spark.sparkContext.pythonExec = sys.executable
        return spark, None

    java = find_java()
    os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable
    if is_local(master):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        os.environ.pop("SPARK_HOME", None)  # the JVM has to match the pyspark that the workers import
        builder = builder.config(
            map={**_LOCAL_PROPERTIES, "spark.driver.defaultJavaOptions": local_options(java)}
        )
    builder = builder.appName("wsd-spark").master(master).config("spark.ui.showConsoleProgress", "false")
    with _stderr_to_file() as log_file:
        try:
            return builder.config(map=dict(settings.properties)).getOrCreate(), log_file
        except Exception as error:
            said = f"{log_file.read_text(errors='replace')}\n{error}"
            cause = re.search(r"(?:Exception|Error|Invalid \w+.*?): .+", said)
            raise WsdSparkError(
                f"Spark did not start: {cause[0] if cause else ''} (see {log_file})"
            ) from error


def _spare_the_wait_for_accumulators(spark: SparkSession) -> None:
    """To stop, PySpark waits a whole second for their server's next poll. No job here has any."""
    if server := getattr(spark.sparkContext, "_accumulatorServer", None):
        server.shutdown = Thread(target=server.shutdown, daemon=True).start


@contextmanager
def _stderr_to_file() -> Iterator[Path]:
    """A JVM started meanwhile inherits the file, for its own log and that of its Python workers."""
    descriptor, name = tempfile.mkstemp(prefix="wsd-spark-", suffix=".log")
    sys.stderr.flush()
    original = os.dup(2)
    os.dup2(descriptor, 2)
    try:
        yield Path(name)
    finally:
        os.dup2(original, 2)
        os.close(original)
        os.close(descriptor)
