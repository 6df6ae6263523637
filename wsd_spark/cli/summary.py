"""What a command that ran stages says at its end."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from wsd_spark.stages.job import Job


def print_summary(job: "Job") -> None:
    """What was read and skipped, the time of each stage, and where the results are."""
    width = max(map(len, job.seconds))
    lines, notices = [""], []
    for name, seconds in job.seconds.items():
        time = "reused" if seconds is None else f"{seconds:.1f} s"
        result = job.results.get(name)
        counts = ", ".join(f"{count:,} {what}" for what, count in result.counters.items()) if result else ""
        lines.append(f"{name:<{width}} {time:>9}  {counts}".rstrip())
        notices += result.notices if result else []
    lines += [f"note: {notice}" for notice in notices]
    lines.append(f"results: {job.store.folder.url} (version {job.store.manifest.version})")
    if job.log_file:
        lines.append(f"Spark's log: {job.log_file}")
    click.echo("\n".join(lines), err=True)
