"""Counting beside DuckDB and Spark SQL, at scale and on awkward input; and the whole job."""

from benchmarks.speed import corpora
from benchmarks.speed.bench import (
    COPIES,
    FIRST_RELEASE,
    MOST_COPIES,
    Bench,
    counters,
    differing_pairs,
    folder_of,
    opened,
    require,
)
from benchmarks.speed.updating import one_night

FLAGS = "--ordered", "--window", 5, "--min-count", 2


def versus_duckdb(bench: Bench):
    _race(bench, "Wikipedia", bench.wikipedia, "DuckDB")


def versus_duckdb_fourfold(bench: Bench):
    _race(bench, "synthetic × 4", bench.months(4), "DuckDB")


def versus_spark_sql(bench: Bench):
    _race(bench, "Wikipedia", bench.wikipedia, "Spark SQL")


def tenfold(bench: Bench):
    one, _ = _count(bench, "synthetic × 1", bench.months(1))
    ten, store = _count(bench, f"synthetic × {COPIES}", bench.months(COPIES))
    print(f"  {COPIES} times the text takes {ten.seconds / one.seconds:.1f} times as long")
    _print_sizes(store)


def awkward_input(bench: Bench):
    months = sorted(bench.months(1)[0].iterdir())
    _, store = _count(
        bench, "one .gz", [bench.made("one.gz", lambda file: corpora.write_one_gzip(months, file))]
    )
    words = counters(store, "tokens")["words"]
    line = bench.made("one-line.txt", lambda file: corpora.write_one_line(bench.wikipedia, file))
    _, store = _count(bench, "one line", [line])
    require(counters(store, "tokens")["words"] == words, "the words of one line")
    tiny = bench.made("tiny", lambda folder: corpora.write_tiny_files(bench.wikipedia, folder, 100_000))
    _, store = _count(bench, "100,000 files", [tiny], "--keep-duplicates")
    require(counters(store, "tokens")["words"] == words, "the words of many files")

    store = bench.new_store()
    measured = bench.ours("run", *bench.wikipedia, "--out", store, "--stop-words", "none", "--targets", "the")
    print(f"  run, no stop list, target 'the' ({counters(store, 'tags')['occurrences']:,} tags): {measured}")


def two_billion(bench: Bench):
    _print_sizes(_count(bench, f"synthetic × {MOST_COPIES}", bench.months(MOST_COPIES))[1])


def whole_job(bench: Bench):
    ours, store = _run(bench, "Wikipedia", bench.wikipedia)
    bench.first_release("run", "--sample", "--out", bench.new_store("first"))  # compiles its kernels
    theirs = bench.first_release(
        "run", *bench.wikipedia, "--out", (first := bench.new_store("first")), "--top", 10_000
    )
    print(f"  {FIRST_RELEASE}: {theirs}")
    share = sum(_sizes(store).values()) / sum(_sizes(first).values())
    print(f"  {theirs.seconds / ours.seconds:.2f} times as fast, with a store {share:.2f} times as large")
    one_night(bench, store)


def whole_job_tenfold(bench: Bench):
    _run(bench, f"synthetic × {COPIES}", bench.months(COPIES))


def _count(bench, label, inputs, *flags):
    store = bench.new_store()
    measured = bench.ours("count", *inputs, "--out", store, *FLAGS, *flags)
    found = counters(store, "tokens") | counters(store, "counts/default")
    print(f"  count, {label} ({', '.join(f'{n:,} {what}' for what, n in found.items())}): {measured}")
    return measured, store


def _race(bench, label, inputs, peer):
    ours, store = _count(bench, label, inputs, "--word-rules", 1)  # the rules that SQL can follow
    program, out, files, tolerance = {
        "DuckDB": ("peer_duckdb", "duckdb.parquet", "duckdb.parquet", 0),
        "Spark SQL": ("peer_spark_sql", "spark-sql", "spark-sql/*.parquet", 0.002),
    }[peer]
    theirs = bench.other(program, folder_of(store, "documents"), bench.work / out)
    differing = differing_pairs(f"{folder_of(store, 'pairs')}/*.parquet", str(bench.work / files))
    print(f"  {peer}: {theirs}")
    print(f"  {theirs.seconds / ours.seconds:.2f} times as fast; {differing:,} pairs differ")
    require(differing <= tolerance * counters(store, "counts/default")["listed"], f"the pairs of {peer}")
    if peer == "DuckDB":
        raw = bench.other(program, "--raw", bench.work / out, *inputs)
        differing = differing_pairs(f"{folder_of(store, 'pairs')}/*.parquet", str(bench.work / files))
        print(f"  DuckDB from the raw files: {raw}")
        print(f"  {raw.seconds / ours.seconds:.2f} times as fast; {differing:,} pairs differ")


def _run(bench, label, inputs):
    store = bench.new_store()
    measured = bench.ours("run", *inputs, "--out", store, "--top", 10_000)
    senses, tags = counters(store, "senses"), counters(store, "tags")
    print(
        f"  run --top 10000, {label} ({senses['senses']:,} senses, {tags['occurrences']:,} tags): {measured}"
    )
    _print_sizes(store)
    source = opened(store)
    targets = source.folder.read_table(source.result("senses").tables["senses"][0], ["word"])["word"].unique()
    vocabulary = source.folder.read_table(source.result("tokens").tables["vocabulary"][0]).to_pandas()
    occurrences = vocabulary[vocabulary.word.isin(targets.to_pylist())]["count"].sum()
    require(
        tags["occurrences"] - tags["left without a sense"] == occurrences, "not every occurrence has a sense"
    )
    return measured, store


def _sizes(store):
    """In GB, by table. A file that several results name counts for the first."""
    sizes, seen = {}, set()
    for name, result in opened(store).manifest.results.items():
        for table, files in result.tables.items():
            sizes[f"{name}:{table}"] = sum(file.size for file in files if file.path not in seen) / 1e9
            seen |= {file.path for file in files}
    return sizes


def _print_sizes(store):
    sizes = _sizes(store)
    large = ", ".join(f"{name} {size:.2f}" for name, size in sizes.items() if size >= 0.01)
    print(f"  GB stored: {sum(sizes.values()):.2f} ({large})")
