"""The second half of ingest: later copies of a story move from the documents to a table of their own."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups
from wsd_spark.stages.blocks import block_to_table, table_to_block
from wsd_spark.stages.job import Site
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile
from wsd_spark.text.stories import later_copies
from wsd_spark.text.word_index import padded_bytes

DOCUMENT_BITS = 40  # a doc_key is its file's number above its own number within the file
DOCUMENT_FORMAT = {
    "use_dictionary": ["date", "source", "file", "language"],
    "write_statistics": ["doc_key", "date"],
    "write_batch_size": 32,  # pages end only between batches, and huge pages are slow to read
}

_STORY_BYTES = 400  # of a task's memory for each story that it sorts
_PARTS_PER_TASK = 64

NumberedParts = list[tuple[int, DataFile]]


def set_copies_aside(
    site: Site, staged: list[DataFile], bad_files: list[int], *, keep: bool
) -> tuple[list[DataFile], list[DataFile]]:
    """Write the staged parts as the tables ``documents`` and ``resent``, without what came from bad files."""
    if not staged:
        return [], []
    engine, rows = site.engine, [part.rows for part in staged]
    batches = engine.share_out(list(enumerate(staged)), [1] * len(staged), 2 * _PARTS_PER_TASK)
    copies: list[DataFile] = []
    if not keep:
        n_shards = -(-sum(rows) * _STORY_BYTES // engine.memory)
        send = partial(_send_stories, site.scratch, bad_files, n_shards)
        copies = engine.shuffle(
            "find resent stories", send, batches, partial(_find_copies, site.scratch), n_shards
        )
    written = engine.map("write documents", partial(_write_parts, site.out, copies, bad_files), batches)
    return [part for kept, _ in written for part in kept], [part for _, resent in written for part in resent]


def _send_stories(
    folder: Folder, bad_files: list[int], n_shards: int, parts: NumberedParts
) -> Iterator[tuple[int, bytes]]:
    for _, part in parts:
        table = folder.read_table(part, ["fingerprint", "date", "doc_id", "doc_key"])
        is_good = ~_is_from(table["doc_key"].to_numpy(), bad_files)
        stories = table.filter(is_good).filter(pc.field("fingerprint").is_valid())
        digits, offsets = padded_bytes(stories["fingerprint"])
        leading_digits = digits[: offsets[-1]].view("<u8")[::4]
        for shard, members in groups(leading_digits % np.uint64((1 << 31) - 1) % np.uint64(n_shards)):
            yield shard, table_to_block(stories.take(members))


def _find_copies(scratch: Folder, shard: int, blocks: Iterator[bytes]) -> DataFile:
    tables = [block_to_table(block) for block in blocks]
    keys = later_copies(pa.concat_tables(tables)) if tables else np.empty(0, np.int64)
    return scratch.write_arrays(f"copies-{shard}", {"doc_key": keys})


def _write_parts(
    out: Folder, copies: list[DataFile], bad_files: list[int], parts: NumberedParts
) -> tuple[list[DataFile], list[DataFile]]:
    copy_keys = [out.read_arrays(file, ["doc_key"])[0] for file in copies]
    written: dict[str, list[DataFile]] = {"documents": [], "resent": []}
    for number, part in parts:
        keys = out.read_table(part, ["doc_key"])["doc_key"].to_numpy()
        is_copy = np.zeros(len(keys), bool)
        for shard in copy_keys:
            is_copy[np.searchsorted(keys, shard[(keys[0] <= shard) & (shard <= keys[-1])])] = True
        counts = ~is_copy & ~_is_from(keys, bad_files)
        if counts.all():
            written["documents"].append((out / "documents").link(part, part_name(number)))
            continue
        table = out.read_table(part)
        for name, rows in ("documents", counts), ("resent", is_copy):
            if rows.any():
                written[name].append(
                    (out / name).write_table(part_name(number), table.filter(rows), **DOCUMENT_FORMAT)
                )
    return written["documents"], written["resent"]


def _is_from(keys: np.ndarray, files: list[int]) -> np.ndarray:
    return np.isin(keys >> DOCUMENT_BITS, files)
