"""Rows of the trends table: each sense's share of its word in a period, and its frequency in the text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.settings.changes import Unit
from wsd_spark.trends.tallies import COUNTS, SEEN, add_up, with_column
from wsd_spark.trends.timeline import period_starts

_CELL = ("word", "period", "source")
KEYS = (*_CELL, "sense")

_Z = 1.959964  # for 95%


def by_period(tallies: pa.Table, unit: Unit, *, by_source: bool) -> pa.Table:
    """The counts of ``tallies``, added up by `KEYS`. A period is named by its first day."""
    columns = {name: tallies[name] for name in ("word", "sense", *COUNTS)}
    dates = dict.fromkeys(SEEN, tallies["date"])
    return add_up(pa.table(columns | dates | _cells(tallies, unit, by_source)), KEYS)


def words_by_period(volumes: pa.Table, unit: Unit, *, by_source: bool) -> pa.Table:
    """From the ``words`` of each date and source, those of each period and source."""
    return add_up(pa.table(_cells(volumes, unit, by_source) | {"words": volumes["words"]}), _CELL[1:])


def trend_rows(counts: pa.Table, volumes: pa.Table) -> pa.Table:
    """From all that `by_period` gave for some words, and `words_by_period`.

    Where a word occurs, each of its senses gets a row.
    """
    cells = add_up(counts.select([*_CELL, "count", "crowding"]), _CELL)
    cells = cells.rename_columns([*_CELL, "total", "crowding"])
    places = pc.index_in(_cell_names(cells), _cell_names(volumes))
    cells = cells.append_column("words", volumes["words"].take(places))
    senses = add_up(counts.select(["word", "sense", *SEEN]), ["word", "sense"])
    grid = cells.join(senses, "word", use_threads=False)
    rows = add_up(pa.concat_tables([grid, counts.drop_columns("crowding")], promote_options="default"), KEYS)
    # Kish's effective sample size, if the uses within a story always shared their sense.
    effective = rows["total"].to_numpy().astype(np.float64) ** 2 / rows["crowding"].to_numpy()
    rows = with_column(rows, "words", pc.if_else(pc.greater(rows["words"], 0), rows["words"], None))
    return _with_shares(rows.append_column("effective_total", [effective]))


def merge_rows(rows: pa.Table) -> pa.Table:
    """Rows of the trends table in which some senses were given one id, with those senses added up."""
    keys = [name for name in (*KEYS, "total", "effective_total", "words") if name in rows.column_names]
    seen = [name for name in SEEN if name in rows.column_names]
    return _with_shares(add_up(rows.select([*keys, "count", "unfit", *seen]), keys))


def wilson_interval(share: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% score interval of a proportion (Wilson 1927)."""
    prior = _Z**2 / size
    middle = (share + prior / 2) / (1 + prior)
    reach = np.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return (middle - reach).clip(0, share), (middle + reach).clip(share, 1)


def _cells(rows: pa.Table, unit: Unit, by_source: bool) -> dict[str, pa.Array]:
    periods = pa.array(period_starts(rows["date"].to_numpy(), unit), pa.date32(), from_pandas=True)
    return {"period": periods, "source": rows["source"] if by_source else pa.nulls(len(rows), pa.string())}


def _cell_names(rows: pa.Table) -> pa.ChunkedArray:
    """A join would not match the rows that have no source."""
    period = rows["period"].cast(pa.int32()).cast(pa.string())
    return pc.binary_join_element_wise(period, rows["source"], " ", null_handling="replace")


def _with_shares(rows: pa.Table) -> pa.Table:
    rows = rows.sort_by([(key, "ascending") for key in KEYS])
    share = rows["count"].to_numpy() / rows["total"].to_numpy()
    low, high = wilson_interval(share, rows["effective_total"].to_numpy())
    columns = {name: rows[name] for name in ("word", "sense", "period", "source", "count", "unfit", "total")}
    columns |= {"share": share, "low": low, "high": high, "effective_total": rows["effective_total"]}
    if "words" in rows.column_names:  # the tables of the first releases end here
        columns["words"] = rows["words"]
        columns["per_million"] = pc.divide(pc.multiply(rows["count"], 1e6), rows["words"])
        columns |= {name: rows[name] for name in SEEN}
    return pa.table(columns)
