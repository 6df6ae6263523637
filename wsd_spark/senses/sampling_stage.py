"""Sample, shuffle and cluster: brings each target's sample to one task, many targets to a task."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from wsd_spark.arrays import groups
from wsd_spark.engine.engine import Engine
from wsd_spark.senses.sampling import CONTEXT, Quota

_COPIES_HELD = 16  # how many times over a task's contexts must fit in its memory

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Sampler:
    """``draw(quota, batch)`` gives candidates as arrays of ``record``, which has a rank and a target."""

    draw: Callable[[Quota, Any], Iterable[np.ndarray]]
    batches: Sequence[Any]
    frequencies: np.ndarray  # of the targets
    size: int
    record: np.dtype = CONTEXT

    def map(
        self,
        engine: Engine,
        label: str,
        work: Callable[[int, list[np.ndarray]], Outcome],
        *,
        task_contexts: int | None = None,
    ) -> list[Outcome]:
        """Give each target's sample to one call of ``work``, which also gets a number of its own."""
        task_contexts = task_contexts or engine.memory // _COPIES_HELD // self.record.itemsize
        quota, outcomes, n_numbered = Quota.expecting(self.frequencies, self.size), [], 0
        while len(wanted := np.flatnonzero(quota.limits)):
            n_contexts = int(np.minimum(self.frequencies[wanted], self.size).sum())
            n_shards = min(len(wanted), engine.task_count(n_contexts, task_contexts))
            send = partial(_send, self.draw, quota, n_shards)
            receive = partial(_receive, work, quota, self.record, n_numbered)
            n_drawn = np.zeros(len(self.frequencies), np.int64)
            for sizes, done in engine.shuffle(label, send, self.batches, receive, n_shards):
                n_drawn[list(sizes)] = list(sizes.values())
                outcomes += done
            quota, n_numbered = quota.raised(n_drawn), n_numbered + n_shards
        return outcomes


def _send(
    draw: Callable[[Quota, Any], Iterable[np.ndarray]], quota: Quota, n_shards: int, batch: Any
) -> Iterator[tuple[int, bytes]]:
    shards = np.cumsum(quota.limits > 0) % n_shards
    for records in draw(quota, batch):
        for shard, members in groups(shards[records["target"]]):
            yield shard, records.take(members).tobytes()


def _receive(
    work: Callable[[int, list[np.ndarray]], Outcome],
    quota: Quota,
    record: np.dtype,
    first_number: int,
    shard: int,
    blocks: Iterator[bytes],
) -> tuple[dict[int, int], list[Outcome]]:
    samples = quota.samples(np.frombuffer(b"".join(blocks), record))
    sizes = {int(sample["target"][0]): len(sample) for sample in samples}
    whole = [sample for sample in samples if quota.is_met(sample["target"][0], len(sample))]
    return sizes, [work(first_number + shard, whole)] if whole else []
