"""Tags added up by word, sense, day and source: all that trends and changes are computed from.

Every column is a sum over tags, so tallies add across files, days, sources and merged senses.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

UNFIT_BELOW = 0.5  # with less confidence, a tag is more likely wrong than right
_SUMS_HELD = 8  # adding after every part would regroup the running total each time

KEYS = ("word", "sense", "date", "source")
COUNTS = ("count", "unfit", "crowding")
VOTES = ("stories", "confidence", "confidence_squared")
SEEN = {"first_seen": "min", "last_seen": "max"}


def tally(tags: pa.Table, documents: pa.Table) -> pa.Table:
    """The tallies of the tags of whole documents.

    A *story* is one word's tags in one document. ``crowding`` gives each tag the size of its story, so over
    a word's senses it sums to the squares of those sizes. In `VOTES` a story has one vote, which its tags
    share: they are the number of stories, and the sum of their mean confidences and of the squares of those.
    """
    rows = pc.index_in(tags["doc_key"], documents["doc_key"]).to_numpy().astype(np.int64)
    words = pc.dictionary_encode(tags["word"].combine_chunks())
    keys = words.indices.to_numpy().astype(np.int64) * len(documents) + rows
    order, story = np.argsort(keys, kind="stable"), np.empty_like(keys)  # stored tags are nearly in order
    story[order] = np.cumsum(np.diff(keys[order], prepend=0) > 0)
    size = np.bincount(story)[story]
    confidence = tags["confidence"].to_numpy().astype(np.float64)
    vote = confidence / size
    columns = {
        "word": words,
        "sense": tags["sense"],
        "date": documents["date"].take(rows),
        "source": pc.dictionary_encode(documents["source"].combine_chunks()).take(rows),
        "count": np.ones_like(size),
        "unfit": is_unfit(tags).cast(pa.int64()),
        "crowding": size,
        "stories": 1 / size,
        "confidence": vote,
        "confidence_squared": vote * np.bincount(story, vote)[story],
    }
    sums = add_up(pa.table(columns), KEYS)
    for name in "word", "source":
        sums = with_column(sums, name, sums[name].cast(pa.string()))
    return sums


def is_unfit(tags: pa.Table) -> pa.ChunkedArray:
    """Which tags fit none of their word's senses well."""
    return pc.or_(tags["sense"].is_null(), pc.less(tags["confidence"], UNFIT_BELOW))


def add_up(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    """A row for each value of ``keys``, null among them, with the sums of all other columns.

    Of the dates in `SEEN`, the first and the last are kept.
    """
    ways = {name: SEEN.get(name, "sum") for name in table.column_names if name not in keys}
    nothing_is_zero = pc.ScalarAggregateOptions(min_count=0)
    sums = table.group_by(keys, use_threads=False).aggregate(
        [(name, way, nothing_is_zero if way == "sum" else None) for name, way in ways.items()]
    )
    return pa.table({key: sums[key] for key in keys} | {name: sums[f"{name}_{ways[name]}"] for name in ways})


def add_up_parts(parts: Iterable[pa.Table], keys: Sequence[str]) -> pa.Table:
    """`add_up` over one or more tables as they arrive, so that memory does not grow with their number."""
    sums: list[pa.Table] = []
    for part in parts:
        sums.append(part)
        if len(sums) > _SUMS_HELD:
            sums = [add_up(pa.concat_tables(sums), keys)]
    return add_up(pa.concat_tables(sums), keys)


def with_column(table: pa.Table, name: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, values)
