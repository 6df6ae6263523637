"""The vocabulary: the sum of all parts' lists of words, the most frequent first.

One task adds up a few lists, in about 100 bytes for each distinct word. Many lists are first added up in a
shuffle by ranges of the alphabet, and the last task only puts the sums in order.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.blocks import block_to_table, table_to_block
from wsd_spark.engine.engine import FAN_IN
from wsd_spark.engine.job import Site
from wsd_spark.engine.parts import Growth
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.text.word_index import WordIndex

VOCABULARY = pa.schema({"word": pa.string(), "count": pa.int64()})

_SUMS = pa.schema({"word": pa.large_string(), "count": pa.int64()})
_MOST_LISTS = 2 * FAN_IN  # for one task
_TASK_TOKENS = 1 << 25


class _List(NamedTuple):
    """Words and counts: those of a part of the tokens, or of an earlier vocabulary."""

    file: DataFile
    sign: int

    def read(self, folder: Folder) -> pa.Table:
        if self.file.path.endswith(".parquet"):
            return folder.read_table(self.file).cast(_SUMS)
        words, counts = folder.read_arrays(self.file, ["words", "counts"])
        return pa.table([words, self.sign * counts], schema=_SUMS)


def build_vocabulary(
    site: Site, tokenizer: Tokenizer, base: DataFile | None, grown: Growth
) -> tuple[DataFile, list[str]]:
    """The vocabulary ``base``, or an empty one, after ``grown``; and what it shows of wrong settings."""
    lists = [_List(file, 1) for file in [*filter(None, [base]), *grown.added]]
    lists += [_List(file, -1) for file in grown.gone]
    engine, out = site.engine, site.out / "vocabulary"
    if len(lists) <= _MOST_LISTS:
        return engine.map("vocabulary", partial(_write_sum, out, tokenizer), [lists])[0]
    largest, n_shards = max(lists, key=lambda own: own.file.rows), -(-len(lists) // FAN_IN)
    [borders] = engine.map("divide the alphabet", partial(_borders, out, n_shards), [largest])
    batches = engine.share_out(lists, [own.file.rows for own in lists], _TASK_TOKENS)
    receive = partial(_add_up_range, site.scratch)
    ranges = engine.shuffle("add up words", partial(_send, out, borders), batches, receive, len(borders) + 1)
    return engine.map("vocabulary", partial(_write_ranges, out, tokenizer), [ranges])[0]


def _borders(folder: Folder, n_shards: int, sample: _List) -> pa.Array:
    words = sample.read(folder)["word"].combine_chunks().sort()
    return words.take(np.arange(1, min(n_shards, len(words))) * len(words) // n_shards)


def _send(folder: Folder, borders: pa.Array, lists: list[_List]) -> Iterator[tuple[int, bytes]]:
    sums = _add_up(own.read(folder) for own in lists)
    # The sort is stable, so a border comes before the word that equals it.
    order = pc.sort_indices(pa.chunked_array([borders, *sums["word"].chunks])).to_numpy().astype(np.int64)
    for shard, rows in enumerate(np.split(order, np.flatnonzero(order < len(borders)))):
        yield shard, table_to_block(sums.take(rows[rows >= len(borders)] - len(borders)))


def _add_up_range(scratch: Folder, shard: int, blocks: Iterator[bytes]) -> DataFile:
    sums = _add_up(map(block_to_table, blocks)).sort_by("word")
    return scratch.write_table(part_name(shard), sums, use_dictionary=["count"])


def _add_up(tables: Iterable[pa.Table]) -> pa.Table:
    """Without the words whose counts cancel."""
    index, totals = WordIndex(), np.zeros(0, np.int64)
    for table in tables:
        ids = index.add(table["word"])
        if len(index) > len(totals):
            totals = np.pad(totals, (0, len(index)))
        totals[ids] += table["count"].to_numpy()
    totals = totals[: len(index)]
    return pa.table([index.words, totals], schema=_SUMS).filter(totals != 0)


def _write_sum(out: Folder, tokenizer: Tokenizer, lists: list[_List]) -> tuple[DataFile, list[str]]:
    sums = _add_up(own.read(out) for own in lists)
    return _write(out, tokenizer, sums.sort_by([("count", "descending"), ("word", "ascending")]))


def _write_ranges(out: Folder, tokenizer: Tokenizer, ranges: list[DataFile]) -> tuple[DataFile, list[str]]:
    sums = out.read_tables(ranges)
    return _write(out, tokenizer, sums.take(np.argsort(-sums["count"].to_numpy(), kind="stable")))


def _write(out: Folder, tokenizer: Tokenizer, sums: pa.Table) -> tuple[DataFile, list[str]]:
    file = out.write_table(part_name(0), sums.cast(VOCABULARY), use_dictionary=["count"])
    return file, tokenizer.warnings(sums["word"].combine_chunks(), sums["count"].to_numpy())
