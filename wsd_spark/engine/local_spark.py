"""The engine on a Spark of our own in local mode, where all tasks share a disk."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from wsd_spark.engine.engine import Item, Outcome
from wsd_spark.engine.java import jvm_files
from wsd_spark.engine.spark_engine import SparkEngine

_Spans = list[tuple[int, int]]  # the start and the size of each block in a file


class LocalSparkEngine(SparkEngine):
    """A shuffle's blocks go through files, since passing a gigabyte through the JVM takes seven seconds."""

    def shuffle(
        self,
        label: str,
        send: Callable[[Item], Iterable[tuple[int, bytes]]],
        items: Sequence[Item],
        receive: Callable[[int, Iterator[bytes]], Outcome],
        n_shards: int,
    ) -> list[Outcome]:
        if os.environ.get("SPARK_LOCAL_DIRS") or self._setting("local.dir", ""):
            # Only Spark looks after the disks that a user has named for it.
            return super().shuffle(label, send, items, receive, n_shards)
        with tempfile.TemporaryDirectory(dir=jvm_files().scratch, ignore_cleanup_errors=True) as folder:
            files = [Path(folder, str(number)) for number in range(len(items))]
            sent = self.map(f"{label}, sending", partial(_write, send), list(zip(files, items, strict=True)))
            shards = [
                (shard, [(file, own[shard]) for file, own in zip(files, sent, strict=True) if shard in own])
                for shard in range(n_shards)
            ]
            return self.map(label, lambda shard: receive(shard[0], _read(shard[1])), shards)


def _write(send: Callable[[Item], Iterable[tuple[int, bytes]]], task: tuple[Path, Item]) -> dict[int, _Spans]:
    path, item = task
    spans: dict[int, _Spans] = defaultdict(list)
    with path.open("wb") as file:
        for shard, block in send(item):
            if block:
                spans[shard].append((file.tell(), file.write(block)))
    return spans


def _read(files: list[tuple[Path, _Spans]]) -> Iterator[bytes]:
    for path, spans in files:
        with path.open("rb") as file:
            for start, size in spans:
                file.seek(start)
                yield file.read(size)
