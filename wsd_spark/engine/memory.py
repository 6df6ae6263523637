"""How much memory the Python side of a task can plan for."""

import re

import psutil
from pyspark.sql import SparkSession

from wsd_spark.engine.engine import MOST_TASK_MEMORY
from wsd_spark.engine.session import is_local

_LEAST = 1 << 27
_LEAST_OVERHEAD = 384 << 20  # Spark's own floor


def task_memory(spark: SparkSession, slots: int) -> int:
    """Bytes for one task's buffers. On a cluster Python lives outside the JVM's heap, in the overhead."""

    def setting(name: str, default: str) -> str:
        return spark.conf.get(f"spark.{name}", None) or default

    if is_local(setting("master", "")):
        available = psutil.virtual_memory().available // 2 // slots
    else:
        heap = _bytes(setting("executor.memory", "1g"))
        by_factor = max(_LEAST_OVERHEAD, int(heap * float(setting("executor.memoryOverheadFactor", "0.1"))))
        overhead = _bytes(setting("executor.memoryOverhead", "0")) or by_factor
        for_python = _bytes(setting("executor.pyspark.memory", "0")) or overhead
        available = for_python // max(
            1, int(setting("executor.cores", "1")) // int(setting("task.cpus", "1"))
        )
    return min(max(available, _LEAST), MOST_TASK_MEMORY)


def _bytes(size: str) -> int:
    """A size as Spark spells it; a bare number is in MiB."""
    number, unit = re.findall(r"(\d+)\s*([a-z]?)", size.lower())[0]
    return int(number) << 10 * "bkmgtp".index(unit or "m")
