"""``python -m benchmarks.speed.scaling WORK INPUT...``: requests and projected times, by slots."""

import shutil
from collections import Counter
from pathlib import Path

import click

from benchmarks.speed.cluster import Trace, traced

_SLOWEST = 6


@click.command()
@click.argument("work", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("inputs", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True))
@click.option("--slots", multiple=True, type=int, default=(2, 20, 100, 256, 1000), show_default=True)
@click.option("--top", default=100, show_default=True, help="The number of targets.")
def main(work, inputs, slots, top):
    """Run the whole job on INPUT for each number of slots, as if it and the store were on S3."""
    store = work / "store"

    def run(n_slots, *arguments):
        shutil.rmtree(store, ignore_errors=True)
        return traced("run", *arguments, "--out", f"metered://{store}", slots=n_slots)

    run(2, "--sample")  # loads the kernels
    for n_slots in slots:
        trace = run(n_slots, *(f"metered://{path}" for path in inputs), "--top", top)
        n_files = sum(path.is_file() for path in store.rglob("*"))
        print(
            f"{n_slots:,} slots: {len(trace.tasks):,} tasks, {n_files:,} files", *_describe(trace), sep="\n  "
        )


def _describe(trace: Trace):
    traffic, seconds = trace.traffic, trace.seconds()
    processor = trace.driver.processor + sum(task.processor for task in trace.tasks)
    yield (
        f"counted: {traffic.requests:,} requests, of which {traffic.reads:,} read; "
        f"{traffic.bytes / 1e6:,.0f} MB; {processor:,.0f} s of processor time"
    )
    busy = (trace.driver.seconds() + sum(task.seconds() for task in trace.tasks)) / seconds / trace.slots
    on_disk = trace.seconds(remote=False)
    yield f"projected: {seconds:,.0f} s, with the slots {busy:.0%} busy; {on_disk:,.0f} s on a disk"
    steps, serial = Counter(), Counter(driver=trace.driver.seconds())
    for step in trace.steps:
        (serial if len(step.tasks) == 1 else steps)[step.label] += step.seconds(trace.slots)
    for name, times in ("serial", serial), ("parallel", steps):
        slowest = ", ".join(f"{label} {own:.1f}" for label, own in times.most_common(_SLOWEST))
        yield f"{name}: {times.total():,.1f} s ({slowest})"


if __name__ == "__main__":
    main()
