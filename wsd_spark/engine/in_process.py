"""An engine without Spark, for look-ups and small jobs: their tasks run here, one after another."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from threadpoolctl import threadpool_limits

from wsd_spark.engine.engine import Engine, Item, Outcome
from wsd_spark.engine.memory import local_task_memory
from wsd_spark.engine.progress import Step


class InProcessEngine(Engine):
    """A shuffle goes through a temporary file, so memory is that of one task.

    Tasks multiply matrices on one thread, as Spark's do. More threads would add in another order, and so
    change the last digits.
    """

    def __init__(self) -> None:
        self.slots, self.memory = 1, local_task_memory(1)

    def map(self, label: str, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        with Step(label, len(items)) as step, threadpool_limits(1, "blas"):
            return [work(item) for item in step.counting(items)]

    def shuffle(
        self,
        label: str,
        send: Callable[[Item], Iterable[tuple[int, bytes]]],
        items: Sequence[Item],
        receive: Callable[[int, Iterator[bytes]], Outcome],
        n_shards: int,
    ) -> list[Outcome]:
        places: list[list[tuple[int, int]]] = [[] for _ in range(n_shards)]
        step = Step(label, len(items) + n_shards, n_senders=len(items))
        with step, threadpool_limits(1, "blas"), tempfile.TemporaryFile() as spill:
            for blocks in map(send, step.counting(items)):
                for shard, block in blocks:
                    places[shard].append((spill.tell(), spill.write(block)))
            return [receive(shard, _read(spill, places[shard])) for shard in step.counting(range(n_shards))]


def _read(spill: IO[bytes], places: list[tuple[int, int]]) -> Iterator[bytes]:
    for start, size in places:
        if size:
            spill.seek(start)
            yield spill.read(size)
