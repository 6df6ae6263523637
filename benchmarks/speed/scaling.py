"""``python -m benchmarks.speed.scaling WORK INPUT...``: requests and projected times, by slots."""

import shutil
from pathlib import Path

import click

from benchmarks.speed.cluster import describe, traced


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
        print(f"{n_slots:,} slots: {n_files:,} files", *describe(trace), sep="\n  ")


if __name__ == "__main__":
    main()
