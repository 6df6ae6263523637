"""The words that a slow method has finished, a file each, from which a killed run resumes."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from wsd_spark.store.folder import Folder

_ROWS = "rows"


class WordResult(NamedTuple):
    rows: list[dict[str, Any]]  # for the table `senses`
    tables: dict[str, pa.Table]


def saved_or_found(saved: Folder, sample: np.ndarray, find: Callable[[np.ndarray], WordResult]) -> WordResult:
    """``saved`` is the folder of one recipe. A file's name is a hash of the word's whole sample."""
    name = f"{xxhash.xxh3_128_hexdigest(sample.tobytes())}.arrow"
    with suppress(OSError, ValueError):  # it is missing or damaged
        return _unpacked(saved.read_bytes(saved.file(name)))
    result = find(sample)
    saved.write_bytes(name, _packed(result))
    return result


def _packed(result: WordResult) -> bytes:
    """A checksum, and then an Arrow stream of one row, which has a list for each table."""
    columns = {name: table.to_struct_array().combine_chunks() for name, table in result.tables.items()}
    lists = {name: pa.ListArray.from_arrays([0, len(rows)], rows) for name, rows in columns.items()}
    batch = pa.record_batch(lists | {_ROWS: [json.dumps(result.rows, default=lambda array: array.tolist())]})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write(batch)
    content = sink.getvalue().to_pybytes()
    return xxhash.xxh3_64_digest(content) + content


def _unpacked(packed: bytes) -> WordResult:
    checksum, content = packed[:8], packed[8:]
    if xxhash.xxh3_64_digest(content) != checksum:
        raise ValueError("the file is damaged")
    batch = pa.ipc.open_stream(content).read_next_batch()
    rows = json.loads(batch[_ROWS][0].as_py())
    return WordResult(
        [row | {"examples": np.array(row["examples"], np.uint32)} for row in rows],
        {
            name: pa.Table.from_struct_array(batch[name].values)
            for name in batch.schema.names
            if name != _ROWS
        },
    )
