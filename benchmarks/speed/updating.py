"""An update beside a full run, and many small updates one after another."""

import os
import shutil
import statistics

from benchmarks.speed import corpora
from benchmarks.speed.bench import Bench, counters, differing_pairs, folder_of, require
from benchmarks.speed.measure import run_here
from wsd_spark import SAMPLE

_EARLY, _LATE, _TIMED = 10, 200, 3
_DUMP_STORIES = 4


def sixteenth_file(bench: Bench):
    full, grown = bench.new_store(), bench.new_store("grown")
    whole = bench.ours("run", *bench.wikipedia, "--out", full)
    bench.ours("run", *bench.wikipedia[:-1], "--out", grown)
    added = bench.ours("update", grown, bench.data / "wikipedia")
    print(f"  run on all files: {whole}\n  update with the last: {added}")
    print(f"  the update takes {added.seconds / whole.seconds:.0%} of the time")
    for result in "corpus", "tokens", "counts/default", "counts/frames":
        require(counters(full, result) == counters(grown, result), result)
    require(not differing_pairs(*(f"{folder_of(s, 'pairs')}/*.parquet" for s in (full, grown))), "the pairs")


def one_night(bench: Bench, store):
    """The bundled sample is about as large as one agency's stories of a night."""
    print(f"  a small update of that store: {bench.ours('update', store, SAMPLE)}")


def many_updates(bench: Bench):
    """Only the timed updates start a process; the others leave the same store, sooner."""
    store, archive = bench.new_store(), bench.new_store("archive")
    archive.mkdir()
    shutil.copy(bench.wikipedia[0], archive)
    bench.ours("run", archive, "--out", store, "--top", 100)
    stories, seconds = corpora.texts(bench.wikipedia[1]), {_EARLY: [], _LATE: []}
    for number in range(_LATE + _TIMED):
        dump = archive / f"dump-{number:03}.txt"
        dump.write_text("\n".join(stories[number * _DUMP_STORIES :][:_DUMP_STORIES]), encoding="utf-8")
        os.utime(dump, (0, 0))  # at rest, so no update waits for it
        if timed := [after for after in seconds if after <= number < after + _TIMED]:
            seconds[timed[0]].append(bench.ours("update", store, archive).seconds)
        else:
            run_here("update", store, archive, log=bench.work / "log")
    early, late = map(statistics.median, seconds.values())
    require(counters(store, "corpus")["files"] == 1 + _LATE + _TIMED, "the files")
    print(
        f"  after {_EARLY} updates {early:.1f} s, after {_LATE} {late:.1f} s: {late / early:.2f} times that"
    )
