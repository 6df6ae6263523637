"""Time in the report: the periods that are charted, and the change with which a word's page opens."""

import datetime
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.settings.changes import Unit
from wsd_spark.trends.findings import Changes, ShiftedWord, UnfitWord, Use
from wsd_spark.trends.tallies import add_up
from wsd_spark.trends.timeline import Precision, period_name, turning_point


@dataclass(frozen=True)
class ChartedTime:
    """All periods from the corpus's first to its last, with or without documents. Stray dates lie outside."""

    unit: Unit
    precision: Precision
    periods: np.ndarray  # datetime64: the first day of each
    volumes: pa.Table  # as from `words_by_period`, with all sources together

    def places(self, rows: pa.Table) -> tuple[pa.Table, np.ndarray]:
        """Those of ``rows`` whose period is charted, and its number."""
        places = pc.index_in(rows["period"], pa.array(self.periods))
        return rows.filter(places.is_valid()), places.drop_null().to_numpy()

    def date(self, day: datetime.date | None) -> str:
        return period_name(day, self.precision) if day else ""


@dataclass(frozen=True)
class ShownChange:
    """``when`` names the period from which the sense that grew, or the uses that fit none, rose most."""

    found: ShiftedWord | UnfitWord
    earlier: str
    later: str
    when: str | None
    examples: dict[str, list[tuple[str, Use]]]  # under a heading, each with its date

    @classmethod
    def of(
        cls, found: ShiftedWord | UnfitWord, changes: Changes, shares: pa.Table, time: ChartedTime
    ) -> "ShownChange":
        """``shares`` are the word's rows of the trends."""
        sides = {"Before": found.earlier_examples, "After": found.examples}
        examples = {
            heading: sorted(((time.date(use.date), use) for use in uses), key=lambda pair: pair[0])
            for heading, uses in sides.items()
            if uses
        }
        when = _when(found, changes, shares, time)
        return cls(found, changes.earlier_name, changes.later_name, when, examples)

    @property
    def has_shifted(self) -> bool:
        return isinstance(self.found, ShiftedWord)


def _when(
    found: ShiftedWord | UnfitWord, changes: Changes, shares: pa.Table, time: ChartedTime
) -> str | None:
    if isinstance(found, ShiftedWord):
        is_grown = pc.equal(shares["sense"].fill_null(0), found.senses[0].sense or 0)
        hits = pc.if_else(is_grown, shares["count"], 0)
    else:
        hits = shares["unfit"]
    columns = {"period": shares["period"], "hits": hits, "count": shares["count"]}
    rows = add_up(pa.table(columns), ["period"]).sort_by("period")
    ends = np.array([changes.earlier.first, changes.later.last], "M8[D]")
    first, stop = np.searchsorted(rows["period"].to_numpy(), ends, side="right")
    rows = rows[max(first - 1, 0) : stop]
    turn = turning_point(rows["hits"].to_numpy()[:, None], rows["count"].to_numpy())
    return None if turn is None else period_name(rows["period"][turn].as_py(), time.unit)
