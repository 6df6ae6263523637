"""Gigaword on a cluster, projected from traces of two smaller corpora; and a check of traces by real runs."""

from collections import defaultdict
from itertools import cycle, islice

from benchmarks.speed.bench import Bench, counters
from benchmarks.speed.cluster import Cost, Step, Trace, describe, traced

_GIGAWORD, _SLOTS = 4e9, 256


def gigaword(bench: Bench):
    (small, few), (large, many) = (_trace(bench, copies) for copies in (1, 4))
    grown = extrapolate(small, large, (_GIGAWORD - few) / (many - few))
    print(f"  {_GIGAWORD:,.0f} words on {_SLOTS} slots", *describe(grown), sep="\n    ")


def on_few_cores(bench: Bench):
    """A trace leaves Spark's start out, so that is measured on a corpus of a few words, and added."""
    (tiny := bench.work / "tiny.txt").write_text("The river bank flooded. The river bank dried.\n")
    job = "run", bench.wikipedia[0], "--top", 500
    traced("run", "--sample", "--out", bench.new_store(), slots=2)  # loads the kernels
    for cores in 1, 2:
        local = "--master", f"local[{cores}]"
        start = bench.ours("count", tiny, "--out", bench.new_store(), *local).seconds
        real = bench.ours(*job, "--out", bench.new_store(), *local).seconds
        projected = traced(*job, "--out", bench.new_store(), slots=cores).seconds(remote=False)
        print(f"  {cores} cores: {real:.1f} s; projected {projected:.1f} s, and {start:.1f} s to start")


def extrapolate(small: Trace, large: Trace, reach: float) -> Trace:
    """Each step's time and number of tasks go on in a straight line: ``small`` is at 0, and ``large`` at 1.

    A step that has one task in both therefore stays serial. Nothing is taken to shrink.
    """

    def growth(first: float, second: float) -> float:
        return max(1, (first + reach * (second - first)) / second) if second else 1

    before, after = _by_label(small), _by_label(large)
    grown = Trace(large.slots, large.driver.times(growth(small.driver.seconds(), large.driver.seconds())))
    for step in large.steps:
        sides = before[step.label], after[step.label]
        n_tasks = round(len(step.tasks) * growth(*map(len, sides)))
        work = growth(*(sum(task.seconds() for task in side) for side in sides))
        tasks = islice(cycle(step.tasks), n_tasks)
        grown.steps.append(Step(step.label, [task.times(work * len(step.tasks) / n_tasks) for task in tasks]))
    return grown


def _by_label(trace: Trace) -> dict[str, list[Cost]]:
    tasks = defaultdict(list)
    for step in trace.steps:
        tasks[step.label] += step.tasks
    return tasks


def _trace(bench: Bench, copies: int) -> tuple[Trace, int]:
    traced("run", "--sample", "--out", bench.new_store(), slots=2)  # loads the kernels
    store, inputs = bench.new_store(), (f"metered://{folder}" for folder in bench.months(copies))
    trace = traced("run", *inputs, "--out", f"metered://{store}", "--top", 10_000, slots=_SLOTS)
    words = counters(store, "tokens")["words"]
    print(f"  {words:,} words on {_SLOTS} slots", *describe(trace), sep="\n    ")
    return trace, words
