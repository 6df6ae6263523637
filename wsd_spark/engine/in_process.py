"""An engine without Spark, for commands that only read results: their tasks run here, one after another."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from wsd_spark.engine.engine import MOST_TASK_MEMORY, Engine, Item, Outcome
from wsd_spark.engine.progress import Step
from wsd_spark.store.folder import Folder


class InProcessEngine(Engine):
    """A shuffle goes through a temporary file, so memory is that of one task."""

    def __init__(self, scratch: Folder | None = None) -> None:
        self._scratch = scratch
        self.slots, self.memory = 1, MOST_TASK_MEMORY

    def map(self, label: str, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        with Step(label, len(items), self._scratch) as step:
            return list(map(step.marking(work), items))

    def shuffle(
        self,
        label: str,
        send: Callable[[Item], Iterable[tuple[int, bytes]]],
        items: Sequence[Item],
        receive: Callable[[int, Iterator[bytes]], Outcome],
        n_shards: int,
    ) -> list[Outcome]:
        places: list[list[tuple[int, int]]] = [[] for _ in range(n_shards)]
        with Step(label, len(items) + n_shards, self._scratch) as step, tempfile.TemporaryFile() as spill:
            for blocks in map(step.marking_end(send), items):
                for shard, block in blocks:
                    places[shard].append((spill.tell(), spill.write(block)))
            return [step.marking(receive)(shard, _read(spill, places[shard])) for shard in range(n_shards)]


def _read(spill: IO[bytes], places: list[tuple[int, int]]) -> Iterator[bytes]:
    for start, size in places:
        if size:
            spill.seek(start)
            yield spill.read(size)
