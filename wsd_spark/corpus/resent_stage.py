"""The second half of ingest: of the copies of a story, the earliest is a document and the others are resent.

Parts that the store has already are judged again with the new ones, by their keys alone. One is rewritten
only if it loses a file, or one of its stories turns out to be, or no longer to be, a later copy.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups
from wsd_spark.corpus.stored import DOCUMENT_BITS
from wsd_spark.corpus.stories import COPY_ORDER, later_copies
from wsd_spark.engine.blocks import block_to_table, table_to_block
from wsd_spark.engine.job import Site
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile
from wsd_spark.text.word_index import padded_bytes

_DOCUMENT_FORMAT = {
    "use_dictionary": ["date", "source", "file", "language", "date_precision"],
    "write_statistics": ["doc_key", "date"],
    "write_page_checksum": True,
    "write_batch_size": 32,  # pages end only between batches, and huge pages are slow to read
}
_GROUP_BYTES = 1 << 19  # a look-up unpacks only the row groups that hold its lines
TABLES = ("documents", "resent")

_STORY_BYTES = 600  # of a task's memory for each story that it sorts
_PARTS_PER_TASK = 128

_Parts = list[tuple[int, tuple[str | None, DataFile]]]  # numbered, with the table that each is in


def write_documents(folder: Folder, name: str, documents: pa.Table) -> DataFile:
    rows = max(1, len(documents) * _GROUP_BYTES // max(1, documents["text"].nbytes))
    return folder.write_table(name, documents, row_group_size=rows, **_DOCUMENT_FORMAT)


def set_copies_aside(
    site: Site, held: Mapping[str, list[DataFile]], staged: list[DataFile], left_out: list[int], *, keep: bool
) -> dict[str, list[DataFile]]:
    """The `TABLES` with the ``held`` and ``staged`` parts, but nothing from the files ``left_out``."""
    parts: list[tuple[str | None, DataFile]] = [
        (table, part) for table in TABLES for part in held.get(table, ()) if part.rows
    ]
    parts += [(None, part) for part in staged]
    engine = site.engine
    batches = engine.share_out(list(enumerate(parts)), [1] * len(parts), 2 * _PARTS_PER_TASK)
    copies: list[DataFile] = []
    if parts and not keep:
        n_shards = -(-sum(part.rows for _, part in parts) * _STORY_BYTES // engine.memory)
        send = partial(_send_stories, site.scratch, left_out, n_shards)
        copies = engine.shuffle(
            "find resent stories", send, batches, partial(_find_copies, site.scratch), n_shards
        )
    written = engine.map("write documents", partial(_write_parts, site.out, copies, left_out), batches)
    return {table: [part for batch in written for part in batch[table]] for table in TABLES}


def _send_stories(
    folder: Folder, left_out: list[int], n_shards: int, parts: _Parts
) -> Iterator[tuple[int, bytes]]:
    for _, (_, part) in parts:
        table = folder.peek(part, COPY_ORDER)
        is_wanted = ~_is_from(table["doc_key"].to_numpy(), left_out)
        stories = table.filter(is_wanted & pc.is_valid(table["fingerprint"]).to_numpy())
        digits, offsets = padded_bytes(stories["fingerprint"])
        leading_digits = digits[: offsets[-1]].view("<u8")[::4]
        for shard, members in groups(leading_digits % np.uint64((1 << 31) - 1) % np.uint64(n_shards)):
            yield shard, table_to_block(stories.take(members))


def _find_copies(scratch: Folder, shard: int, blocks: Iterator[bytes]) -> DataFile:
    tables = [block_to_table(block) for block in blocks]
    keys = later_copies(pa.concat_tables(tables)).sort() if tables else np.empty(0, np.int64)
    return scratch.write_arrays(f"copies-{shard}", {"doc_key": keys})


def _write_parts(
    out: Folder, copies: list[DataFile], left_out: list[int], parts: _Parts
) -> dict[str, list[DataFile]]:
    copy_keys = list(out.at_once(lambda file: out.read_arrays(file, ["doc_key"])[0], copies))
    written: dict[str, list[DataFile]] = {table: [] for table in TABLES}
    for number, (home, part) in parts:
        keys = out.peek(part, ["doc_key"])["doc_key"].to_numpy()
        is_copy = np.zeros(len(keys), bool)
        for shard in copy_keys:
            is_copy |= np.isin(keys, shard[slice(*np.searchsorted(shard, [keys[0], keys[-1] + 1]))])
        whole: pa.Table | None = None
        for table, rows in zip(TABLES, (~is_copy & ~_is_from(keys, left_out), is_copy), strict=True):
            if rows.all():
                written[table].append(part if table == home else (out / table).link(part, part_name(number)))
            elif rows.any():
                whole = whole or out.read_table(part)
                written[table].append(write_documents(out / table, part_name(number), whole.filter(rows)))
    return written


def _is_from(keys: np.ndarray, files: list[int]) -> np.ndarray:
    return np.isin(keys >> DOCUMENT_BITS, files)
