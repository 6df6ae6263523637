"""The benchmarks' sets with their annotations, parsed once and kept in a cache folder.

To fill the cache beforehand, in an order that leaves the words balanced if it is stopped::

    python benchmarks/parsed.py DATA CACHE
"""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import gold
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from wsd_spark.annotation.annotations import SCHEMA, Annotations
from wsd_spark.annotation.parser import parse
from wsd_spark.instances import Instance

# A word's training text is cached in this many interleaved slices.
SLICES = 4


def annotated(instances: Sequence[Instance], cache: Path) -> Annotations:
    """The annotations of a list of instances: text i is that of instance i."""
    return Annotations.from_table(_cached(instances, cache))


def trainable_words(data: Path) -> list[str]:
    """The words of SemEval-2010 that have training text."""
    return sorted(path.name.removesuffix(".xml.xz") for path in data.glob("gold/semeval2010/train/*.xml.xz"))


def semeval2010_training(
    data: Path, word: str, cache: Path, *, slices: int = SLICES
) -> tuple[list[Instance], Annotations]:
    """A word's training instances, each distinct text once. Fewer ``slices`` give a share of them."""
    distinct = list({instance.text: instance for instance in gold.semeval2010_training(data, word)}.values())
    chosen = [distinct[first::SLICES] for first in range(slices)]
    tables = [SCHEMA.empty_table(), *(_cached(instances, cache) for instances in chosen)]
    return [i for instances in chosen for i in instances], Annotations.from_table(pa.concat_tables(tables))


def _cached(instances: Sequence[Instance], cache: Path) -> pa.Table:
    """A file is named by its texts, so that it cannot be stale."""
    texts = [instance.text for instance in instances]
    path = cache / (xxhash.xxh3_128_hexdigest("\n".join(texts).encode()) + ".parquet")
    if not path.exists():
        began, unfinished = time.process_time(), path.with_suffix(f".{os.getpid()}")
        annotations = parse(texts)
        cache.mkdir(parents=True, exist_ok=True)
        pq.write_table(annotations.to_table(), unfinished, compression="zstd")
        unfinished.replace(path)
        seconds = time.process_time() - began
        print(f"parsed {len(annotations.starts):,} tokens in {seconds:.0f} s of CPU", file=sys.stderr)
    return pq.read_table(path, schema=SCHEMA)


def fill(data: Path, cache: Path) -> None:
    """Parse the development sets, then SemEval-2010's test instances, then its training text."""
    sets = {
        "senseval2": gold.senseval2(data),
        "senseval2 training": gold.senseval2(data, training=True),
        "line-hard-serve": gold.line_hard_serve(data),
        "semeval2010": gold.semeval2010(data),
    }
    for name, gold_set in sets.items():
        annotated(gold_set.instances, cache)
        print(f"ready: {name}", file=sys.stderr)
    for slices in range(1, SLICES + 1):
        for word in trainable_words(data):
            semeval2010_training(data, word, cache, slices=slices)
        print(f"ready: semeval2010 training, {slices} of {SLICES} slices", file=sys.stderr)


if __name__ == "__main__":
    fill(*map(Path, sys.argv[1:]))
