"""Runs a command's real tasks in this process, cut up as for a cluster, and projects the cluster's time.

A task takes its processor time here, plus its requests, its bytes and Spark's cost of starting it. Tasks go
to the first free slot, a step ends with its last task, and the driver's work overlaps with none of them.
"""

import heapq
import io
import pickle
import time
from collections import Counter
from contextlib import contextmanager, nullcontext, redirect_stderr
from dataclasses import astuple, dataclass, field
from unittest.mock import patch

from pyspark import cloudpickle
from threadpoolctl import threadpool_limits

from benchmarks.speed.object_store import ObjectStore, Traffic
from wsd_spark import main
from wsd_spark.counts import stored as stored_counts
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.files import REQUESTS_AT_ONCE, Opener
from wsd_spark.senses import stored_space

SECONDS_PER_REQUEST = 0.03
BYTES_PER_SECOND = 80e6
SECONDS_PER_TASK = 0.1  # Spark's own
_SLOWEST = 6


@dataclass
class Cost:
    processor: float = 0
    traffic: Traffic = field(default_factory=Traffic)
    shuffled: int = 0  # bytes

    def seconds(self, *, remote=True) -> float:
        moving = (self.traffic.bytes + self.shuffled) / BYTES_PER_SECOND
        return self.processor + remote * (self.traffic.waits * SECONDS_PER_REQUEST + moving)

    def times(self, factor: float) -> "Cost":
        traffic = Traffic(*(factor * amount for amount in astuple(self.traffic)))
        return Cost(factor * self.processor, traffic, round(factor * self.shuffled))


@dataclass
class Step:
    label: str
    tasks: list[Cost] = field(default_factory=list)

    def seconds(self, slots: int, *, remote=True) -> float:
        free = [0.0] * slots
        for task in self.tasks:
            heapq.heapreplace(free, free[0] + SECONDS_PER_TASK + task.seconds(remote=remote))
        return max(free)


@dataclass
class Trace:
    """What one command cost."""

    slots: int
    driver: Cost = field(default_factory=Cost)
    steps: list[Step] = field(default_factory=list)

    @property
    def tasks(self) -> list[Cost]:
        return [task for step in self.steps for task in step.tasks]

    @property
    def traffic(self) -> Traffic:
        return sum((task.traffic for task in self.tasks), self.driver.traffic)

    def seconds(self, *, remote=True) -> float:
        """Unless ``remote``, for local mode on a disk. Spark's start is left out."""
        steps = sum(step.seconds(self.slots, remote=remote) for step in self.steps)
        return self.driver.seconds(remote=remote) + steps


class TracingEngine(InProcessEngine):
    """Functions and outcomes are pickled as on Spark. A slot's first task of a step finds nothing cached."""

    def __init__(self, trace: Trace, memory: int):
        self._trace, self.slots, self.memory = trace, trace.slots, memory

    def map(self, label, work, items):
        step, sent = self._step(label), cloudpickle.dumps(work)

        def run(item):
            with self._task(step):
                return pickle.dumps(pickle.loads(sent)(item))

        return list(map(pickle.loads, super().map(label, run, items)))

    def shuffle(self, label, send, items, receive, n_shards):
        sending, receiving = self._step(f"{label}, sending"), self._step(label)
        sender, receiver = cloudpickle.dumps(send), cloudpickle.dumps(receive)

        def run_sender(item):
            with self._task(sending) as cost:
                for shard, block in pickle.loads(sender)(item):
                    cost.shuffled += len(block)
                    yield shard, block

        def run_receiver(shard, blocks):
            with self._task(receiving) as cost:
                return pickle.dumps(pickle.loads(receiver)(shard, _charged(blocks, cost)))

        return list(map(pickle.loads, super().shuffle(label, run_sender, items, run_receiver, n_shards)))

    def _step(self, label):
        self._trace.steps.append(step := Step(label))
        return step

    @contextmanager
    def _task(self, step):
        if len(step.tasks) < self.slots:
            stored_counts._read_vocabulary.cache_clear()
            stored_counts._read_marginals.cache_clear()
            stored_space._last_space.clear()
        with _measuring() as cost:
            yield cost
        step.tasks.append(cost)


def traced(*arguments, slots: int, memory: int = 1 << 30) -> Trace:
    """Run a command. Only paths that begin with metered:// have their requests counted."""
    trace, printed = Trace(slots), io.StringIO()
    engine = TracingEngine(trace, memory)
    with (
        patch("wsd_spark.engine.starting.start_spark", lambda *_: nullcontext(engine)),
        patch.object(Opener, "at_once", _at_once),
        threadpool_limits(1),  # as in a task; idle threads would spin, and count as processor time
        redirect_stderr(printed),
        _measuring() as trace.driver,
    ):
        status = main(list(map(str, arguments)))
    if status:
        raise SystemExit(printed.getvalue())
    trace.driver.processor -= sum(task.processor for task in trace.tasks)
    return trace


def describe(trace: Trace):
    traffic, seconds = trace.traffic, trace.seconds()
    processor = trace.driver.processor + sum(task.processor for task in trace.tasks)
    yield (
        f"{len(trace.tasks):,} tasks; {traffic.requests:,.0f} requests, of which {traffic.reads:,.0f} read; "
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


@contextmanager
def _measuring():
    cost, outer, start = Cost(), ObjectStore.traffic, time.process_time()
    ObjectStore.traffic = Traffic()
    yield cost
    cost.processor = time.process_time() - start
    cost.traffic, ObjectStore.traffic = ObjectStore.traffic, outer


def _charged(blocks, cost):
    for block in blocks:
        cost.shuffled += len(block)
        yield block


def _at_once(_opener, _url, request, items):
    """One after another, but each is charged its share of the wait."""
    for item in items:
        outer, ObjectStore.at_once = ObjectStore.at_once, min(len(items), REQUESTS_AT_ONCE)
        try:
            outcome = request(item)
        finally:
            ObjectStore.at_once = outer
        yield outcome
