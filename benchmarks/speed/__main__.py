"""``python -m benchmarks.speed DATA WORK [NAME...]``, on an otherwise idle machine."""

from pathlib import Path

import click

from benchmarks.speed import counting, projection, svd, updating
from benchmarks.speed.bench import Bench

BENCHMARKS = {
    "duckdb": counting.versus_duckdb,
    "duckdb-260m": counting.versus_duckdb_fourfold,
    "spark-sql": counting.versus_spark_sql,
    "count-650m": counting.tenfold,
    "count-2b": counting.two_billion,
    "awkward": counting.awkward_input,
    "svd": svd.square,
    "svd-wide": svd.wide,
    "svd-huge": svd.huge,
    "run": counting.whole_job,
    "run-650m": counting.whole_job_tenfold,
    "update": updating.sixteenth_file,
    "updates": updating.many_updates,
    "gigaword": projection.gigaword,
    "few-cores": projection.on_few_cores,
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(data, work, names):
    """Run the named benchmarks, or all. DATA holds wikipedia/; WORK needs about 30 GB."""
    work.mkdir(parents=True, exist_ok=True)
    bench = Bench(data, work)
    # The first runs after installing compile kernels, some of which the sample is too small to need.
    for corpus in "--sample", bench.wikipedia[0]:
        bench.ours("run", corpus, "--out", bench.new_store(), "--top", 20)
    for name in names or BENCHMARKS:
        print(name)
        BENCHMARKS[name](bench)


if __name__ == "__main__":
    main()
