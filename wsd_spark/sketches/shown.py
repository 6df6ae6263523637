"""The part of a word's sketch that a reader is shown."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.sketches.sums import PATTERN, SIDES

_FIRST_RELATIONS = [*SIDES, "object", "subject", "modifier", "object of", "subject of", "modifies"]
_MOST_RELATIONS = 8  # of a sense, beside its patterns


def shown_sketch(sketch: pa.Table, limit: int) -> dict[tuple[str, int], dict[str, list[dict[str, Any]]]]:
    """For each word and sense, the best collocates of its commonest relations. Patterns go by their count.

    Figures are left out.
    """
    rows = sketch.filter(pc.match_substring_regex(sketch["collocate"], r"\pL"))
    is_pattern = pc.equal(rows["relation"], PATTERN)
    merit = pc.if_else(is_pattern, rows["count"].cast(pa.float64()), rows["log_dice"])
    rows = rows.take(np.argsort(-merit.to_numpy(), kind="stable"))
    places = pa.table({"row": np.arange(len(rows))} | {name: rows[name] for name in rows.column_names})
    grouped = places.group_by(["word", "sense", "relation"], use_threads=False).aggregate(
        [("row", "list"), ("count", "sum")]
    )
    grouped = grouped.sort_by([("count_sum", "descending"), ("relation", "ascending")])
    best = pc.list_slice(grouped["row_list"], 0, limit).combine_chunks()
    collocates = iter(rows.drop_columns(["word", "sense", "relation"]).take(best.flatten()).to_pylist())
    shown: dict[tuple[str, int], dict[str, list[dict[str, Any]]]] = {}
    keys = grouped.select(["word", "sense", "relation"]).to_pydict().values()
    for word, sense, relation, size in zip(*keys, best.value_lengths().to_pylist(), strict=True):
        own, listed = shown.setdefault((word, sense), {}), [next(collocates) for _ in range(size)]
        if listed and (relation == PATTERN or len(own.keys() - {PATTERN}) < _MOST_RELATIONS):
            own[relation] = listed
    return {key: dict(sorted(own.items(), key=lambda item: _place(item[0]))) for key, own in shown.items()}


def _place(relation: str) -> int:
    if relation in _FIRST_RELATIONS:
        return _FIRST_RELATIONS.index(relation)
    return len(_FIRST_RELATIONS) + (relation == PATTERN)
