"""Rows of the trends table: each sense's share of its word in a period, with an interval."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.settings.changes import TrendSettings
from wsd_spark.trends.tallies import COUNTS, add_up

_CELL = ("word", "period", "source")
KEYS = (*_CELL, "sense")

_Z = 1.959964  # for 95%


def by_period(tallies: pa.Table, settings: TrendSettings) -> pa.Table:
    """The counts of ``tallies``, added up by `KEYS`. A period is named by its first day."""
    keys = {
        "word": tallies["word"],
        "period": pc.floor_temporal(tallies["date"], unit=settings.period),
        "source": tallies["source"] if settings.by_source else pa.nulls(len(tallies), pa.string()),
        "sense": tallies["sense"],
    }
    return add_up(pa.table(keys | {name: tallies[name] for name in COUNTS}), KEYS)


def trend_rows(counts: pa.Table) -> pa.Table:
    """From all that `by_period` gave for some words. Where a word occurs, each of its senses gets a row."""
    cells = add_up(counts.select([*_CELL, "count", "crowding"]), _CELL)
    cells = cells.rename_columns([*_CELL, "total", "crowding"])
    grid = cells.join(add_up(counts.select(["word", "sense"]), ["word", "sense"]), "word", use_threads=False)
    rows = add_up(pa.concat_tables([grid, counts.drop_columns("crowding")], promote_options="default"), KEYS)
    # Kish's effective sample size, if the uses within a story always shared their sense.
    effective = rows["total"].to_numpy().astype(np.float64) ** 2 / rows["crowding"].to_numpy()
    return _with_shares(rows.append_column("effective_total", [effective]))


def merge_rows(rows: pa.Table) -> pa.Table:
    """Rows of the trends table in which some senses were given one id, with those senses added up."""
    keys = [*KEYS, "total", "effective_total"]
    return _with_shares(add_up(rows.select([*keys, "count", "unfit"]), keys))


def wilson_interval(share: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% score interval of a proportion (Wilson 1927)."""
    prior = _Z**2 / size
    middle = (share + prior / 2) / (1 + prior)
    reach = np.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return (middle - reach).clip(0, share), (middle + reach).clip(share, 1)


def _with_shares(rows: pa.Table) -> pa.Table:
    rows = rows.sort_by([(key, "ascending") for key in KEYS])
    share = rows["count"].to_numpy() / rows["total"].to_numpy()
    low, high = wilson_interval(share, rows["effective_total"].to_numpy())
    counts = {name: rows[name] for name in ("word", "sense", "period", "source", "count", "unfit", "total")}
    return pa.table(
        counts | {"share": share, "low": low, "high": high, "effective_total": rows["effective_total"]}
    )
