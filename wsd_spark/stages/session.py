"""Starts Spark, or joins the session that spark-submit or the caller has set up."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.settings.running import SparkSettings, is_submitted

_MASTER = re.compile(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[.+\]|yarn|(spark|k8s|sc)://.+")

# In local mode the JVM only passes blocks of bytes around, so it is set up to start quickly and stay small.
_LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.defaultJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms256m",
    # Workers keep freed memory, in huge pages, for their next arrays: fresh pages cost a tenth of a count.
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.executorEnv.GLIBC_TUNABLES": ":".join(
        f"glibc.malloc.{tunable}"
        for tunable in ("hugetlb=1", "mmap_threshold=268435456", "trim_threshold=268435456")
    ),
    "spark.python.daemon.module": "wsd_spark.stages.daemon",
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
        spark.stop()


def is_local(master: str) -> bool:
    return master == "local" or master.startswith("local[")


def check_java() -> None:
    """Refuse a missing or unsuitable Java, which Spark would only report as a gateway that exited."""
    oldest = 17 if int(pyspark.__version__.split(".")[0]) >= 4 else 8
    advice = f"Spark {pyspark.__version__} needs Java {oldest} or later, and Java 17 suits every Spark"
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if not java:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH, and JAVA_HOME is not set"
        raise InputError(f"there is no Java {where}. {advice}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    if not (version := re.search(r'version "(?:1\.)?(\d+)', said)):
        raise InputError(f"the Java at {java} does not run: {said.strip()}. {advice}")
    if int(version[1]) < oldest:
        raise InputError(f"{java} is Java {version[1]}. {advice}; set JAVA_HOME to one")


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

    check_java()
    os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable
    if is_local(master):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        os.environ.pop("SPARK_HOME", None)  # the JVM has to match the pyspark that the workers import
        builder = builder.config(map=dict(_LOCAL_PROPERTIES))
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
