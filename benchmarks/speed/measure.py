"""Runs a program and measures its time and the memory of all its processes."""

import os
import subprocess
import sys
import time
from contextlib import nullcontext, redirect_stderr, suppress
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psutil

from wsd_spark import main
from wsd_spark.engine.in_process import InProcessEngine

_SECONDS_BETWEEN_SAMPLES = 0.2


@dataclass
class Measurement:
    """Memory is the peak resident size in GB; shared and mapped pages count in each process that has them."""

    seconds: float = 0
    finished: bool = True
    total: float = 0
    largest: float = 0
    driver: float = 0  # the Python process that was started
    jvm: float = 0

    def __str__(self):
        time = f"{self.seconds:.1f} s" if self.finished else f"stopped after {self.seconds:.0f} s"
        memory = f"all processes {self.total:.2f} GB, largest {self.largest:.2f}"
        return f"{time}; {memory}" + (f", driver {self.driver:.2f}, JVM {self.jvm:.2f}" if self.jvm else "")


def measure(module, *arguments, log: Path, limit=float("inf"), source: Path | None = None) -> Measurement:
    """Run ``python -m module``, start-up included, for at most ``limit`` seconds.

    ``source`` is another folder to take the package from.
    """
    elsewhere = {"cwd": source, "env": os.environ | {"PYTHONPATH": str(source)}} if source else {}
    result, start = Measurement(), time.perf_counter()
    with log.open("a") as output:
        process = psutil.Popen(
            [sys.executable, "-m", module, *map(str, arguments)], stdout=output, stderr=output, **elsewhere
        )
    family = []
    while process.poll() is None and time.perf_counter() - start < limit:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            _sample(result, family)
        with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_SAMPLES)
    result.seconds, result.finished = time.perf_counter() - start, process.returncode is not None
    if result.finished:  # the first JVM after installing still has its classes to save
        psutil.wait_procs(family, timeout=60)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    if process.returncode:
        raise SystemExit(f"{module} failed; see {log}")
    return result


def run_here(*arguments, log: Path):
    """A command that only prepares a measurement: its tasks run in this process, without Spark."""
    with (
        log.open("a") as output,
        redirect_stderr(output),
        patch("wsd_spark.engine.starting.start_spark", lambda *_: nullcontext(InProcessEngine())),
    ):
        if main(list(map(str, arguments))):
            raise SystemExit(f"{arguments[0]} failed; see {log}")


def _sample(result, family):
    sizes = [(member.name(), member.memory_info().rss / 1e9) for member in family]
    result.total = max(result.total, sum(size for _, size in sizes))
    result.largest = max(result.largest, *(size for _, size in sizes))
    result.driver = max(result.driver, sizes[0][1])
    result.jvm = max([result.jvm, *(size for name, size in sizes if name == "java")])
