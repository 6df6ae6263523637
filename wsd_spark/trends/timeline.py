"""The time that a corpus covers, and the periods into which it is best divided."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from wsd_spark.settings.changes import Unit

Precision = Literal["day", "month", "year"]

_YEAR = 365.25
_CHARTED_DAYS, _MOST_MONTHS, _MOST_YEARS = 62, 96, 100  # a longer time gets the next larger unit
_PLACEHOLDER_YEAR = 9999
# Stray dates have few documents, and a gap parts them from the rest that is wide by both these measures.
_STRAY_SHARE, _STRAYS_IN_A_SMALL_CORPUS = 0.01, 3
_GAP_OF_SPAN, _GAP_OF_USUAL_GAPS = 0.1, 4
_DATE_TYPES = {"day": "M8[D]", "month": "M8[M]", "year": "M8[Y]", "decade": "M8[10Y]"}


@dataclass(frozen=True)
class Timeline:
    """The number of ``documents`` of each day, in order, without stray dates such as a lone 1800 or 9999."""

    documents: dict[datetime.date, int]
    n_strays: int

    @classmethod
    def of(cls, documents: Mapping[datetime.date, int]) -> Self:
        days = sorted(day for day in documents if day.year != _PLACEHOLDER_YEAR) or sorted(documents)
        ordinals, counts = np.array([(day.toordinal(), documents[day]) for day in days]).reshape(-1, 2).T
        kept = {day: documents[day] for day in days[_without_strays(ordinals, counts)]}
        return cls(kept, sum(documents.values()) - sum(kept.values()))

    @property
    def first(self) -> datetime.date:
        return next(iter(self.documents))

    @property
    def last(self) -> datetime.date:
        return next(reversed(self.documents))

    @property
    def n_days(self) -> int:
        return (self.last - self.first).days + 1 if self.documents else 0

    @cached_property
    def precision(self) -> Precision:
        """A year or a month is stored as its first day, by our readers and in many users' own files."""
        half = sum(self.documents.values()) / 2
        firsts = {day: count for day, count in self.documents.items() if day.day == 1}
        if self.n_days > _YEAR and sum(count for day, count in firsts.items() if day.month == 1) > half:
            return "year"
        return "month" if len(firsts) > 1 and sum(firsts.values()) > half else "day"

    @property
    def chart_unit(self) -> Unit:
        """The smallest unit that the dates can tell apart, and that gives no more than 100 periods."""
        if self.n_days > _MOST_YEARS * _YEAR:
            return "decade"
        if self.precision == "year" or self.n_days > _MOST_MONTHS * _YEAR / 12:
            return "year"
        return "month" if self.precision == "month" or self.n_days > _CHARTED_DAYS else "day"

    @property
    def unit(self) -> Unit:
        """That of the table of trends. An archive of daily news keeps its months however it grows."""
        is_daily = 2 * len(self.documents) > self.n_days
        return "month" if is_daily or self.chart_unit == "day" else self.chart_unit


def period_starts(dates: np.ndarray, unit: Unit) -> np.ndarray:
    """The first day of each date's period. Both are datetime64."""
    starts = dates.astype(_DATE_TYPES[unit]).astype("M8[D]")
    return np.maximum(starts, np.datetime64(datetime.date.min))


def periods_between(first: datetime.date, last: datetime.date, unit: Unit) -> np.ndarray:
    """The first days of all periods from that of ``first`` to that of ``last``."""
    start, end = np.array([first, last], "M8[D]").astype(_DATE_TYPES[unit])
    return period_starts(np.arange(start, end + 1), unit)


def period_name(day: datetime.date, unit: Unit) -> str:
    """As users write it: 1980s, 1987, 1987-10 or 1987-10-19."""
    if unit == "decade":
        return f"{day.year // 10}0s"
    return day.isoformat()[: {"year": 4, "month": 7, "day": 10}[unit]]


def turning_point(sums: np.ndarray, sizes: np.ndarray) -> int | None:
    """The period from which a mean differs most from what it was before, by least squares.

    ``sums`` (periods, d) add up ``sizes`` vectors each. None unless two periods have any.
    """
    held = np.flatnonzero(sizes)
    if len(held) < 2:
        return None
    before, n_before, n_all = sums[held].cumsum(axis=0), sizes[held].cumsum()[:-1], sizes.sum()
    excess = before[:-1] - np.outer(n_before / n_all, before[-1])
    return int(held[1 + np.argmax((excess**2).sum(axis=1) / n_before / (n_all - n_before))])


def _without_strays(days: np.ndarray, counts: np.ndarray) -> slice:
    total = counts.sum()
    few = max(_STRAY_SHARE * total, min(_STRAYS_IN_A_SMALL_CORPUS, total // 10))
    start, stop = (int(np.count_nonzero(side.cumsum() <= few)) for side in (counts, counts[::-1]))
    if len(days) - start - stop < 2:  # nearly all is of one day, so there is no span to measure gaps by
        return slice(None)
    gaps, core = np.diff(days), days[start : len(days) - stop]
    widest = max(_GAP_OF_SPAN * np.ptp(core), _GAP_OF_USUAL_GAPS * np.median(np.diff(core)), _CHARTED_DAYS)
    if len(core) == 2:  # two snapshots have no usual gap
        widest = max(_GAP_OF_SPAN * np.ptp(core), _CHARTED_DAYS)
    cuts = np.flatnonzero(gaps > widest) + 1
    return slice(cuts[cuts <= start].max(initial=0), cuts[cuts >= len(days) - stop].min(initial=len(days)))
