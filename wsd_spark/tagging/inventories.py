"""All words' senses before and after a refresh: how their tags overlap, and the ids that follow."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.tagging.succession import succeed
from wsd_spark.trends.tallies import add_up, with_column

OVERLAP_KEYS = ("word", "old", "new", "is_added")

_PLACE = ["doc_key", "start", "word"]

Row = dict[str, Any]


def count_overlap(old: pa.Table, new: pa.Table, first_added: int) -> pa.Table:
    """How many occurrences have each pair of senses, in two tables of tags for the same documents.

    An occurrence that one table lacks has no sense there. Documents from the key ``first_added`` are added.
    """
    old, new = (
        tags.select([*_PLACE, "sense"]).rename_columns([*_PLACE, name])
        for name, tags in [("old", old), ("new", new)]
    )
    pairs = old.join(new, _PLACE, join_type="full outer", use_threads=False)
    columns = {
        "is_added": pc.greater_equal(pairs["doc_key"], first_added),
        "count": np.ones(len(pairs), np.int64),
    }
    return add_up(pa.table({name: pairs[name] for name in ("word", "old", "new")} | columns), OVERLAP_KEYS)


def carry_ids(
    old: pa.Table, new: pa.Table, overlaps: pa.Table, history: pa.Table
) -> tuple[list[int], list[Row]]:
    """The id of each row of the ``new`` senses table, and rows for the ``history``, which has all past ids.

    The rows of a senses table are sorted by word.
    """
    old_senses, new_senses, shared = _by_word(old), _by_word(new), _by_word(overlaps)
    used = pa.concat_tables(table.select(["word", "sense"]) for table in (old, history))
    highest = {word: max(row["sense"] for row in rows) for word, rows in _by_word(used).items()}
    ids: dict[str, list[int]] = {}
    records = []
    for word in sorted(old_senses.keys() | new_senses.keys()):
        old_ids, new_ids = ([row["sense"] for row in senses[word]] for senses in (old_senses, new_senses))
        known, added = _matrices(shared[word], old_ids, new_ids)
        ids[word], events = succeed(known, added, old_ids, highest.get(word, 0) + 1)
        described = dict(zip(old_ids + ids[word], old_senses[word] + new_senses[word], strict=True))
        records += [
            {"word": word, **event._asdict()}
            | {key: described[event.sense][key] for key in ("count", "label")}
            for event in events
        ]
    return [sense for word in new["word"].unique().to_pylist() for sense in ids[word]], records


def renumber_tags(tags: pa.Table, senses: pa.Table, ids: pa.Array) -> pa.Table:
    """``tags`` with the sense of row i of ``senses`` replaced by ``ids[i]``."""
    words = senses["word"].unique()

    def keys(rows: pa.Table) -> pa.ChunkedArray:
        return pc.add(pc.shift_left(pc.index_in(rows["word"], words).cast(pa.int64()), 32), rows["sense"])

    return with_column(tags, "sense", ids.take(pc.index_in(keys(tags), keys(senses))))


def _by_word(table: pa.Table) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in table.to_pylist():
        rows[row["word"]].append(row)
    return rows


def _matrices(overlaps: list[Row], old_ids: list[int], new_ids: list[int]) -> np.ndarray:
    rows, columns = [*old_ids, None], [*new_ids, None]
    counts = np.zeros((2, len(rows), len(columns)))  # floats, since their products outgrow int64
    for row in overlaps:
        counts[int(row["is_added"]), rows.index(row["old"]), columns.index(row["new"])] += row["count"]
    return counts
