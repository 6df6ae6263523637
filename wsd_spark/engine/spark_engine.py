"""The engine on Spark. It uses only DataFrames and ``mapInArrow``, which work on Spark 3.5, on 4 and over
Spark Connect."""

import json
import pickle
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from wsd_spark.engine import blocks
from wsd_spark.engine.engine import Engine, Item, Outcome
from wsd_spark.engine.memory import task_memory
from wsd_spark.engine.progress import Step
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.store.folder import Folder

Batches = Iterator[pa.RecordBatch]

# PySpark says this at every mapInArrow, though no row here passes through pandas.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")

_BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"
_OWN_ERROR = "wsd-spark error "


class SparkEngine(Engine):
    """Runs tasks on a session, once `probe` has been called."""

    is_spark = True

    def __init__(
        self, spark: SparkSession, scratch: Folder | None = None, log_file: Path | None = None
    ) -> None:
        self._spark, self._scratch, self.log_file = spark, scratch, log_file
        self.slots = self.memory = 0

    def probe(self, check: Callable[[], None]) -> None:
        """Run ``check`` in every slot before any long work, and learn how many there are."""
        # Left to itself, Spark makes a partition for each core: the portable way to count them.
        rows = self._spark.range(1 << 16)
        self.slots = len(self._collect(rows, partial(_probe, check)))
        self.memory = task_memory(self._spark, self.slots)

    def map(self, label: str, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        if not len(items):
            return []
        with Step(label, len(items), self._scratch) as step:
            outcomes = self._collect(self._tasks(len(items)), partial(_map, step.marking(work), items))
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
        with Step(label, len(items) + n_shards, self._scratch) as step, self._small_batches():
            sender = partial(_guarded, partial(_send, step.marking_end(send), items, keys))
            sent = self._tasks(len(items)).mapInArrow(sender, blocks.SCHEMA)
            routed = sent.repartition(n_shards, "key").sortWithinPartitions("shard", "sender", "sequence")
            outcomes = self._collect(routed, partial(_receive, step.marking(receive)))
        return [outcomes[shard] for shard in range(n_shards)]

    def _tasks(self, count: int) -> DataFrame:
        return self._spark.range(0, count, 1, max(1, count))

    def _collect(
        self, rows: DataFrame, task: Callable[[Batches], Iterable[tuple[int, Any]]]
    ) -> dict[int, Any]:
        try:
            results = rows.mapInArrow(
                partial(_guarded, partial(_pickled, task)), "number long, outcome binary"
            )
            return {number: pickle.loads(outcome) for number, outcome in results.collect()}
        except Exception as error:
            raise _explain(str(error), self.log_file) from error

    @contextmanager
    def _small_batches(self) -> Iterator[None]:
        before = str(self._spark.conf.get(_BATCH_ROWS))
        self._spark.conf.set(_BATCH_ROWS, str(blocks.ROWS_PER_BATCH))
        try:
            yield
        finally:
            self._spark.conf.set(_BATCH_ROWS, before)


def _numbers(batches: Batches) -> list[int]:
    return [number for batch in batches for number in batch["id"].to_pylist()]


def _probe(check: Callable[[], None], batches: Batches) -> Iterator[tuple[int, None]]:
    numbers = _numbers(batches)
    check()
    yield from ((number, None) for number in numbers[:1])


def _map(
    work: Callable[[Item], Outcome], items: Sequence[Item], batches: Batches
) -> Iterator[tuple[int, Outcome]]:
    for number in _numbers(batches):
        yield number, work(items[number])


def _send(
    send: Callable[[Item], Iterable[tuple[int, bytes]]],
    items: Sequence[Item],
    keys: np.ndarray,
    batches: Batches,
) -> Batches:
    for number in _numbers(batches):
        # The first sender greets every shard, so that one without data is received too.
        greetings = [(shard, b"") for shard in range(len(keys))] if number == 0 else []
        yield from blocks.to_batches(chain(greetings, send(items[number])), number, keys)


def _receive(
    receive: Callable[[int, Iterator[bytes]], Outcome], batches: Batches
) -> Iterator[tuple[int, Outcome]]:
    for shard, addressed in groupby(blocks.from_batches(batches), key=lambda pair: pair[0]):
        yield shard, receive(shard, (block for _, block in addressed if block))


def _pickled(task: Callable[[Batches], Iterable[tuple[int, Any]]], batches: Batches) -> Batches:
    for number, outcome in task(batches):
        yield pa.record_batch({"number": [number], "outcome": [pickle.dumps(outcome)]})


def _guarded(task: Callable[[Batches], Batches], batches: Batches) -> Batches:
    """Spark passes a task's error on as text, so one of our own is marked to be found again."""
    try:
        yield from task(batches)
    except WsdSparkError as error:
        raise RuntimeError(f"{_OWN_ERROR}{error.exit_status} {json.dumps(str(error))}") from None


def _explain(failure: str, log_file: Path | None) -> WsdSparkError:
    if marked := re.search(_OWN_ERROR + r'(\d+) (".*")', failure):
        kind = InputError if int(marked[1]) == InputError.exit_status else WsdSparkError
        return kind(json.loads(marked[2]))
    if missing := re.search(r"No module named '[\w.]+'|Cannot run program \".*?\"", failure):
        return InputError(
            f"the executors' Python cannot run wsd-spark ({missing[0]}); "
            "install it there, or ship a packed environment with --archives"
        )
    python_errors = re.findall(r"^[\w.]*(?:Error|Exception)\b.*", failure, re.MULTILINE)
    cause = python_errors[0] if python_errors else failure.strip().partition("\n")[0]
    return WsdSparkError(f"a Spark task failed: {cause}" + (f" (see {log_file})" if log_file else ""))
