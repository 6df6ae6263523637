"""The part of a word's sketch that a reader is shown."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import first_of_each
from wsd_spark.sketches.scores import SKETCH
from wsd_spark.sketches.sums import PATTERN, SIDES, number_senses

_FIRST_RELATIONS = [*SIDES, "object", "subject", "modifier", "object of", "subject of", "modifies"]


def first_collocates(rows: pa.Table, limit: int) -> pa.Table:
    """Of the result of `strongest`, so many for each sense and relation."""
    relations = pc.index_in(rows["relation"], rows["relation"].unique()).to_numpy()
    return rows.filter(first_of_each(number_senses(rows).astype(np.int64) << 32 | relations, limit))


def shown_sketch(rows: pa.Table) -> dict[tuple[str, int], dict[str, list[dict[str, Any]]]]:
    """For each word and sense its relations, in their usual order, each with its rows."""
    shown: dict[tuple[str, int], dict[str, list[dict[str, Any]]]] = {}
    for row in rows.select(SKETCH.names).to_pylist():
        shown.setdefault((row.pop("word"), row.pop("sense")), {}).setdefault(row.pop("relation"), []).append(
            row
        )
    return {key: dict(sorted(own.items(), key=lambda item: _place(item[0]))) for key, own in shown.items()}


def _place(relation: str) -> int:
    if relation in _FIRST_RELATIONS:
        return _FIRST_RELATIONS.index(relation)
    return len(_FIRST_RELATIONS) + (relation == PATTERN)
