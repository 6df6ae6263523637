"""Shifts: a shuffle by word adds up the tallies of both sides, and the driver gets a few figures a sense."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.blocks import block_to_table, shards_of_words, table_blocks
from wsd_spark.engine.engine import Engine
from wsd_spark.trends.shifts import Shifts, WordMeasures, find_shifts, measure_words
from wsd_spark.trends.stored import TalliedPart
from wsd_spark.trends.stored_sides import STRETCH_KEYS, STRETCHES, Comparison
from wsd_spark.trends.tallies import SEEN, add_up, add_up_parts

_TASK_BYTES = 256 << 20  # of stored tallies


def compare_sides(engine: Engine, comparison: Comparison) -> tuple[Shifts, pa.Table]:
    """And for each word and sense its occurrences, ``earlier`` and ``later``, with the dates of `SEEN`."""
    parts = list(dict.fromkeys([*comparison.earlier.parts, *comparison.later.parts]))
    sizes, are_long = [part.tallies.size for part in parts], comparison.has_few_long_documents
    n_shards = engine.task_count(sum(sizes), _TASK_BYTES)
    send, batches = partial(_send, comparison, n_shards), engine.share_out(parts, sizes, _TASK_BYTES)
    shards = engine.shuffle("changes", send, batches, partial(_measure, are_long), n_shards)
    measures, totals = zip(*shards, strict=True)
    return find_shifts(measures, are_long=are_long), pa.concat_tables(totals)


def _send(comparison: Comparison, n_shards: int, parts: list[TalliedPart]) -> Iterator[tuple[int, bytes]]:
    for rows in chain.from_iterable(map(comparison.tallies, parts)):
        yield from table_blocks(rows, shards_of_words(rows["word"], n_shards))


def _measure(are_long: bool, _: int, blocks: Iterator[bytes]) -> tuple[WordMeasures, pa.Table]:
    tallies = add_up_parts(chain([STRETCHES.empty_table()], map(block_to_table, blocks)), STRETCH_KEYS)
    later = pc.if_else(tallies["is_later"], tallies["count"], 0)
    counts = {"earlier": pc.subtract(tallies["count"], later), "later": later}
    totals = pa.table({name: tallies[name] for name in ("word", "sense", *SEEN)} | counts)
    measures = measure_words(tallies.drop_columns(list(SEEN)).to_pandas(), are_long=are_long)
    return measures, add_up(totals, ["word", "sense"])
