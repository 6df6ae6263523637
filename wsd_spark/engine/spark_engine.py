"""The engine on Spark. It uses only DataFrames and ``mapInArrow``, which work on Spark 3.5, on 4 and over
Spark Connect."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import cloudpickle
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from wsd_spark.engine import blocks
from wsd_spark.engine.engine import Engine, Item, Outcome
from wsd_spark.engine.failures import explaining, marking_our_errors
from wsd_spark.engine.memory import cluster_task_memory, local_task_memory
from wsd_spark.engine.progress import Step
from wsd_spark.engine.session import is_local
from wsd_spark.errors import WsdSparkError
from wsd_spark.store.folder import Folder

logger = logging.getLogger(__name__)

Batches = Iterator[pa.RecordBatch]

# PySpark says this at every mapInArrow, though no row here passes through pandas.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")

_BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"
_FAILED = "a Spark task failed"
_MOST_SHARED_BYTES = 1 << 20  # of a step's items; beyond that, a shuffle that deals them out costs less
_MOST_GROWTH = 4
_USUAL_WAIT = 30  # seconds
_WHY_NO_EXECUTORS = (
    "the cluster may be busy, or none of its workers may have the cores and memory that spark.executor.cores "
    "and spark.executor.memory ask for"
)


class SparkEngine(Engine):
    """Runs tasks on a session, once `probe` has been called."""

    is_spark = True

    def __init__(
        self, spark: SparkSession, scratch: Folder | None = None, log_file: Path | None = None
    ) -> None:
        self._spark, self._scratch, self.log_file = spark, scratch, log_file
        self.slots = self.memory = 0

    def probe(self, check: Callable[[], None], most_seconds: float | None = None) -> None:
        """Run ``check`` in every slot before any long work, and learn how many there are."""

        def count_cores() -> int:
            # Left to itself, Spark makes a partition for each core: the portable way to count them.
            return len(self._collect(self._spark.range(1 << 16), partial(_probe, check)))

        with explaining(_FAILED, self.log_file):
            is_here = is_local(self._setting("master", ""))
            cores = (
                count_cores() if is_here or not most_seconds else _await_executors(count_cores, most_seconds)
            )
            self.slots = max(1, int(cores / float(self._setting("task.cpus", "1"))))
            self.memory = local_task_memory(self.slots) if is_here else cluster_task_memory(self._setting)

    def map(self, label: str, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        if not len(items):
            return []
        with Step(label, len(items), self._scratch) as step, explaining(_FAILED, self.log_file):
            tasks, shared = self._tasks(items)
            outcomes = self._collect(tasks, partial(_map, step.marking(work), shared))
        return [outcomes[number] for number in range(len(items))]

    def shuffle(
        self,
        label: str,
        send: Callable[[Item], Iterable[tuple[int, bytes]]],
        items: Sequence[Item],
        receive: Callable[[int, Iterator[bytes]], Outcome],
        n_shards: int,
    ) -> list[Outcome]:
        keys = blocks.partition_keys(n_shards)
        step = Step(label, len(items) + n_shards, self._scratch, n_senders=len(items))
        with step, explaining(_FAILED, self.log_file), self._small_batches():
            tasks, shared = self._tasks(items)
            sender = partial(_guarded, partial(_send, step.marking_end(send), shared, keys))
            sent = tasks.mapInArrow(sender, blocks.SCHEMA)
            routed = sent.repartition(n_shards, "key").sortWithinPartitions("shard", "sender", "sequence")
            outcomes = self._collect(routed, partial(_receive, step.marking(receive)))
        return [outcomes[shard] for shard in range(n_shards)]

    def _tasks(self, items: Sequence[Item]) -> tuple[DataFrame, Sequence[Item]]:
        """A partition for each item, and the items that every task is sent: none if they are large."""
        if not (apart := _pickled_apart(items)):
            return self._spark.range(0, len(items), 1, max(1, len(items))), items
        rows = list(zip(range(len(items)), blocks.partition_keys(len(items)).tolist(), apart, strict=True))
        return self._spark.createDataFrame(rows, "id long, key int, item binary").repartition(
            len(items), "key"
        ), ()

    def _collect(
        self, rows: DataFrame, task: Callable[[Batches], Iterable[tuple[int, Any]]]
    ) -> dict[int, Any]:
        results = rows.mapInArrow(partial(_guarded, partial(_pickled, task)), "number long, outcome binary")
        return {number: pickle.loads(outcome) for number, outcome in results.collect()}

    def _setting(self, name: str, default: str) -> str:
        with suppress(PySparkException):  # Databricks serverless refuses all but a few names
            return self._spark.conf.get(f"spark.{name}", None) or default
        return default

    @contextmanager
    def _small_batches(self) -> Iterator[None]:
        with ExitStack() as undo:
            with suppress(PySparkException):  # as in `_setting`; Spark 4 limits a batch's bytes too
                before = str(self._spark.conf.get(_BATCH_ROWS))
                self._spark.conf.set(_BATCH_ROWS, str(blocks.ROWS_PER_BATCH))
                undo.callback(self._spark.conf.set, _BATCH_ROWS, before)
            yield


def _await_executors(count_cores: Callable[[], int], most_seconds: float) -> int:
    """Spark itself waits for ever, and says so only in its log."""
    cores: Future[int] = Future()

    def count() -> None:
        try:
            cores.set_result(count_cores())
        except Exception as error:
            cores.set_exception(error)

    Thread(target=count, daemon=True).start()  # a pool's thread would keep the program from ending
    if wait([cores], min(_USUAL_WAIT, most_seconds)).done:
        return cores.result()
    logger.warning("waiting up to %g s for executors: %s", most_seconds, _WHY_NO_EXECUTORS)
    if not wait([cores], max(0, most_seconds - _USUAL_WAIT)).done:
        raise WsdSparkError(
            f"no executor has run a task in {most_seconds:g} s (--executor-wait): {_WHY_NO_EXECUTORS}"
        )
    cores.result()
    return count_cores()  # the first count was planned before they came


def _pickled_apart(items: Sequence[Item]) -> list[bytes]:
    """Nothing if the items are small together, or consist mostly of what they share."""
    if len(items) < 2 or (size := len(cloudpickle.dumps(items))) <= _MOST_SHARED_BYTES:
        return []
    apart, room = [], _MOST_GROWTH * size
    for item in items:
        apart.append(cloudpickle.dumps(item))
        if (room := room - len(apart[-1])) < 0:
            return []
    return apart


def _own_items(shared: Sequence[Item], batches: Batches) -> Iterator[tuple[int, Item]]:
    for row in (row for batch in batches for row in batch.to_pylist()):
        yield row["id"], pickle.loads(row["item"]) if "item" in row else shared[row["id"]]


def _probe(check: Callable[[], None], batches: Batches) -> Iterator[tuple[int, None]]:
    numbers = [number for batch in batches for number in batch["id"].to_pylist()]
    check()
    yield from ((number, None) for number in numbers[:1])


def _map(
    work: Callable[[Item], Outcome], items: Sequence[Item], batches: Batches
) -> Iterator[tuple[int, Outcome]]:
    for number, item in _own_items(items, batches):
        yield number, work(item)


def _send(
    send: Callable[[Item], Iterable[tuple[int, bytes]]],
    items: Sequence[Item],
    keys: np.ndarray,
    batches: Batches,
) -> Batches:
    for number, item in _own_items(items, batches):
        # The first sender greets every shard, so that one without data is received too.
        greetings = [(shard, b"") for shard in range(len(keys))] if number == 0 else []
        yield from blocks.to_batches(chain(greetings, send(item)), number, keys)


def _receive(
    receive: Callable[[int, Iterator[bytes]], Outcome], batches: Batches
) -> Iterator[tuple[int, Outcome]]:
    for shard, addressed in groupby(blocks.from_batches(batches), key=lambda pair: pair[0]):
        yield shard, receive(shard, (block for _, block in addressed if block))


def _pickled(task: Callable[[Batches], Iterable[tuple[int, Any]]], batches: Batches) -> Batches:
    for number, outcome in task(batches):
        yield pa.record_batch({"number": [number], "outcome": [pickle.dumps(outcome)]})


def _guarded(task: Callable[[Batches], Batches], batches: Batches) -> Batches:
    with marking_our_errors():
        yield from task(batches)
