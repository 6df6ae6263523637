"""Starts Spark, or joins the session that spark-submit or the caller has set up."""

import atexit
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from threading import Thread

from pyspark.sql import SparkSession

from wsd_spark.engine.failures import explain, explaining
from wsd_spark.engine.java import find_java, jvm_files, local_options
from wsd_spark.errors import InputError
from wsd_spark.settings.running import SparkSettings, is_submitted

_MASTER = re.compile(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[.+\]|yarn|(spark|k8s|sc)://.+")
_NO_START = "Spark did not start"

_LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    # Workers keep freed memory, in huge pages, for their next arrays: fresh pages cost a tenth of a count.
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.executorEnv.GLIBC_TUNABLES": ":".join(
        f"glibc.malloc.{tunable}"
        for tunable in ("hugetlb=1", f"mmap_threshold={1 << 30}", f"trim_threshold={1 << 31}")
    ),
    "spark.python.daemon.module": "wsd_spark.engine.daemon",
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
    spark, log_file = _start(settings)
    try:
        yield spark, log_file
    finally:
        if log_file:
            _spare_the_wait_for_accumulators(spark)
        _stop(spark)


def start_for_good(settings: SparkSettings) -> None:
    """Make sure of an active session from now to the program's end."""
    if not (_lent.get() or SparkSession.getActiveSession()):
        atexit.register(_stop, _start(settings)[0])


def is_local(master: str) -> bool:
    return master == "local" or master.startswith("local[")


def _start(settings: SparkSettings) -> tuple[SparkSession, Path | None]:
    if settings.master and not _MASTER.fullmatch(settings.master):
        raise InputError(
            f"--master {settings.master!r} is none of local[N], local[*], yarn, spark://, k8s:// and sc://"
        )
    builder = SparkSession.Builder()
    master = settings.master or os.environ.get("SPARK_REMOTE") or "local[*]"
    if master.startswith("sc://"):
        try:
            return builder.remote(master).config(map=dict(settings.properties)).getOrCreate(), None
        except ImportError as error:
            raise InputError(f"Spark Connect needs the extra `connect` of wsd-spark: {error}") from error
    if is_submitted():
        builder = builder.master(settings.master) if settings.master else builder
        with explaining(_NO_START):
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
    log_file = jvm_files().log
    # PySpark imports it as soon as the JVM is up, and has nothing to do until then.
    Thread(target=import_module, args=["pandas"]).start()
    try:
        with _stderr_to(log_file):
            return builder.config(map=dict(settings.properties)).getOrCreate(), log_file
    except Exception as error:
        said = f"{log_file.read_text(errors='replace')}\n{error}"
        cause = re.search(r"(?:[\w.]*(?:Exception|Error)|Invalid \w+.*?): (?s:.+)", said)
        raise explain(_NO_START, cause[0] if cause else said, log_file) from error


def _stop(spark: SparkSession) -> None:
    with suppress(ConnectionError):  # the JVM has died, which the job has reported
        spark.stop()


def _spare_the_wait_for_accumulators(spark: SparkSession) -> None:
    """To stop, PySpark waits a whole second for their server's next poll. No job here has any."""
    if server := getattr(spark.sparkContext, "_accumulatorServer", None):
        server.shutdown = Thread(target=server.shutdown, daemon=True).start


@contextmanager
def _stderr_to(log_file: Path) -> Iterator[None]:
    """A JVM started meanwhile inherits the file, for its own log and that of its Python workers."""
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with log_file.open("ab") as file:
            os.dup2(file.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
