"""The two things that stages ask of an engine: run a function on each item, and shuffle blocks of bytes.

Items and results are small descriptions of work; tasks read and write the data themselves.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from wsd_spark.arrays import groups

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

FAN_IN = 16  # the outcomes of other tasks that one task adds up
_LEAST_SHARE = 1 / 64  # of a task's limit; less work is not worth a task and its files


class Engine(ABC):
    """Runs tasks. ``slots`` of them run at once, each with ``memory`` bytes to plan for."""

    slots: int
    memory: int
    log_file: Path | None = None
    is_spark = False

    @abstractmethod
    def map(self, label: str, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        """``work(item)`` for each item, a task each, in order."""

    @abstractmethod
    def shuffle(
        self,
        label: str,
        send: Callable[[Item], Iterable[tuple[int, bytes]]],
        items: Sequence[Item],
        receive: Callable[[int, Iterator[bytes]], Outcome],
        n_shards: int,
    ) -> list[Outcome]:
        """Route the blocks that ``send(item)`` yields to their shards, and call ``receive`` on every shard.

        A shard's blocks arrive as a stream, in the order of the items and then of their sending.
        """

    def reduce(
        self, label: str, combine: Callable[[int, list[Item]], Item], items: Sequence[Item]
    ) -> list[Item]:
        """Combine ``items`` in a tree, until one task can take the rest. Each call gets its own number."""
        n_numbered = 0
        while len(items) > FAN_IN:
            bunches = [list(items[start : start + FAN_IN]) for start in range(0, len(items), FAN_IN)]
            items = self.map(label, lambda own: combine(*own), list(enumerate(bunches, n_numbered)))
            n_numbered += len(bunches)
        return list(items)

    def task_count(self, work: float, most_per_task: float) -> int:
        """Enough tasks to keep each under its limit, and a number that fills the slots evenly.

        Small work leaves slots idle, though not the second.
        """
        n_busy = min(self.slots, max(2, int(work / most_per_task / _LEAST_SHARE)))
        return n_busy * max(1, math.ceil(work / most_per_task / n_busy))

    def share_out(
        self, items: Sequence[Item], sizes: Sequence[int], most_per_task: float
    ) -> list[list[Item]]:
        """Cut ``items`` into stretches of about equal size, one for each task."""
        if not len(items):
            return []
        weights = np.asarray(sizes, np.float64) + 1
        middles = (np.cumsum(weights) - weights / 2) / weights.sum()
        tasks = (middles * self.task_count(weights.sum(), most_per_task)).astype(np.int64)
        return [[items[i] for i in members] for _, members in groups(tasks)]
