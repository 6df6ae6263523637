"""Blocks of bytes as the rows of a Spark shuffle."""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import groups

SCHEMA = "key int, shard int, sender int, sequence int, last boolean, data binary"

# Spark 3.5 limits an Arrow batch by rows alone, so long blocks travel in fragments.
FRAGMENT_BYTES = 1 << 19
ROWS_PER_BATCH = 16

_ARROW_SCHEMA = pa.schema(
    dict.fromkeys(["key", "shard", "sender", "sequence"], pa.int32())
    | {"last": pa.bool_(), "data": pa.binary()}
)


def to_batches(
    blocks: Iterable[tuple[int, bytes]], sender: int, keys: np.ndarray
) -> Iterator[pa.RecordBatch]:
    """Rows for blocks that are addressed to shards; ``keys`` come from `partition_keys`."""
    rows: list[tuple] = []
    for sequence, (shard, last, data) in enumerate(_fragments(blocks)):
        rows.append((keys[shard], shard, sender, sequence, last, data))
        if len(rows) == ROWS_PER_BATCH:
            yield _batch(rows)
            rows = []
    if rows:
        yield _batch(rows)


def from_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, bytes]]:
    """The shard and bytes of each block, from rows sorted by shard, sender and sequence."""
    fragments = []
    for batch in batches:
        for shard, last, data in zip(
            *(batch[name].to_pylist() for name in ("shard", "last", "data")), strict=True
        ):
            fragments.append(data)
            if last:
                yield shard, b"".join(fragments)
                fragments = []


def partition_keys(n_partitions: int) -> np.ndarray:
    """For each partition, an int32 that Spark's hash sends there.

    Hashing the shards' own numbers would leave a third of the tasks idle and give others several shards.
    """
    candidates = np.arange(32 * n_partitions, dtype=np.int32)
    partitions, first = np.unique(_spark_hash(candidates) % n_partitions, return_index=True)
    keys = np.zeros(n_partitions, np.int32)
    keys[partitions] = candidates[first]
    return keys


def shards_of_words(words: pa.ChunkedArray, n_shards: int) -> np.ndarray:
    """The same in every process, unlike Python's own hash."""
    coded = words.combine_chunks().dictionary_encode()
    hashes = np.array([zlib.crc32(word.encode()) for word in coded.dictionary.to_pylist()], np.int64)
    return hashes[coded.indices.to_numpy()] % n_shards


def table_blocks(table: pa.Table, shards: np.ndarray) -> Iterator[tuple[int, bytes]]:
    """A block for each shard that gets a row. ``shards`` has the shard of each row."""
    for shard, rows in groups(shards):
        yield shard, table_to_block(table.take(rows))


def table_to_block(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write(table)
    return sink.getvalue().to_pybytes()


def block_to_table(block: bytes) -> pa.Table:
    return pa.ipc.open_stream(block).read_all()


def _fragments(blocks: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bool, bytes]]:
    for shard, block in blocks:
        for start in range(0, max(1, len(block)), FRAGMENT_BYTES):
            yield shard, start + FRAGMENT_BYTES >= len(block), block[start : start + FRAGMENT_BYTES]


def _batch(rows: list[tuple]) -> pa.RecordBatch:
    return pa.record_batch([list(column) for column in zip(*rows, strict=True)], schema=_ARROW_SCHEMA)


def _spark_hash(values: np.ndarray) -> np.ndarray:
    """MurmurHash3 of int32 values with Spark's seed. Scikit-learn has one, but takes a second to import."""
    mixed: np.ndarray = values.view(np.uint32) * np.uint32(0xCC9E2D51)
    mixed = ((mixed << 15 | mixed >> 17) * np.uint32(0x1B873593)) ^ 42
    mixed = ((mixed << 13 | mixed >> 19) * 5 + np.uint32(0xE6546B64)) ^ 4
    mixed = (mixed ^ mixed >> 16) * np.uint32(0x85EBCA6B)
    mixed = (mixed ^ mixed >> 13) * np.uint32(0xC2B2AE35)
    return (mixed ^ mixed >> 16).view(np.int32)
