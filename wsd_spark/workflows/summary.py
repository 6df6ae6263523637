"""What a command that ran stages says at its end."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wsd_spark.engine.job import Job


def say(*lines: str) -> None:
    """To standard error, from a command or from Python."""
    if lines:
        print(*lines, sep="\n", file=sys.stderr)


def print_summary(job: "Job") -> None:
    """What was read and skipped, the time of each stage, and where the results are."""
    from wsd_spark.workflows.curating import describe_lapsed

    width = max(map(len, job.seconds), default=0)
    lines, notices = [""], []
    for name, seconds in job.seconds.items():
        result = job.results.get(name)
        lines.append(describe_stage(name.ljust(width), seconds, result.counters if result else {}))
        notices += result.notices if result else []
    lines += [f"note: {notice}" for notice in (*notices, *describe_lapsed(job.before, job.store))]
    lines.append(f"results: {job.store.folder.url} (version {job.store.manifest.version})")
    if "report" in job.results:
        lines.append(f"to explore, open {job.store.folder.url}/report.html")
    if job.log_file:
        lines.append(f"Spark's log: {job.log_file}")
    say(*lines)


def describe_stage(name: str, seconds: float | None, counters: Mapping[str, int]) -> str:
    time = "reused" if seconds is None else f"{seconds:.1f} s"
    counts = ", ".join(f"{count:,} {what}" for what, count in counters.items())
    return f"{name} {time:>9}  {counts}".rstrip()


def spell_size(size: int) -> str:
    for unit, scale in ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} bytes"
