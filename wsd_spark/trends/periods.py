"""The two periods that are compared: as users spell them, and by default."""

import calendar
import datetime
import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from wsd_spark.errors import InputError
from wsd_spark.settings.changes import Unit
from wsd_spark.text.dates import AmbiguousDateError, parse_date
from wsd_spark.trends.timeline import Timeline

_EARLIER_MONTHS = 12
_THIN_MONTH = 0.1  # of the median month: the first hours of a month, or a few misdated stories
_LEAST_IN_A_MONTH = 20  # documents; with fewer hardly a word could be tested
_PARTING_GAP = 0.3  # of the span

_RANGE = re.compile(r"\s*(?:\.\.+|…|–|\bto\b)\s*|(?<=^\d{4})-(?=\d{4}$)")
_YEAR = re.compile(r"[1-9]\d{3}")
_DECADE = re.compile(r"([1-9]\d\d)0['’]?[sS]")
_YEAR_THEN_MONTH = re.compile(r"([1-9]\d{3})[-/. ]?(\d\d?)")
_MONTH_THEN_YEAR = re.compile(r"(\d\d?|[^\W\d]+)[-/., ]+([1-9]\d{3})")


class Span(NamedTuple):
    """The days from ``first`` to ``last``, both included."""

    first: datetime.date
    last: datetime.date

    def holds(self, day: datetime.date) -> bool:
        return self.first <= day <= self.last

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}..{self.last}"


def parse_span(text: str, flag: str) -> Span:
    """A decade, a year, a month, a day, or two of them with ``..`` between, of which one may be left out."""
    ends = _RANGE.split(text.strip())
    spans = [_named_span(end) if end else Span(datetime.date.min, datetime.date.max) for end in ends]
    first, last = spans[0], spans[-1]
    if not first or not last or len(ends) > 2 or not any(ends):
        raise InputError(f"{flag} is {text!r}; write 1980s, 1987, 1987-10, 1987-10-19 or 1987-06..1987-10")
    if first.first > last.last:
        raise InputError(f"{flag} is {text!r}, which ends before it begins")
    return Span(first.first, last.last)


def choose_spans(
    documents: Mapping[datetime.date, int], earlier: Span | None, later: Span | None
) -> tuple[Span, Span]:
    """The periods to compare, cut down to days that have ``documents``. One that is None gets its default.

    News is compared with the twelve months before it. Any other corpus is halved. No default has stray dates.
    """
    if len(documents) < 2:
        fault = f"all dated documents are from {min(documents)}" if documents else "no document has a date"
        raise InputError(f"there are no two periods to compare: {fault}")
    timeline = Timeline.of(documents)
    days, usual = sorted(documents), list(timeline.documents if len(timeline.documents) > 1 else documents)

    def cut(found: list[datetime.date], where: str) -> Span:
        if not found:
            raise InputError(f"there are no documents {where}; their dates are {Span(days[0], days[-1])}")
        return Span(min(found), max(found))

    last_month = _start_of_last_month(timeline)
    if earlier:
        earlier = cut(list(filter(earlier.holds, days)), "in the period --earlier")
    if later:
        later = cut(list(filter(later.holds, days)), "in the period --later")
    elif earlier:
        later = cut([day for day in usual if day > earlier.last], "after the period --earlier")
    else:
        later = Span(last_month or _start_of_second_half(sorted(usual), timeline.unit), max(usual))
    if not earlier:
        before = [day for day in usual if day < later.first]
        if last_month:
            months = set(sorted({day.replace(day=1) for day in before})[-_EARLIER_MONTHS:])
            before = [day for day in before if day.replace(day=1) in months]
        earlier = cut(before, "before the period --later")
    if earlier.last >= later.first:
        raise InputError(f"--earlier ({earlier}) must end before --later ({later}) begins")
    return earlier, later


def _start_of_last_month(timeline: Timeline) -> datetime.date | None:
    """The first day of the last month that is not thin; None unless months are worth comparing."""
    months: Counter[datetime.date] = Counter()
    for day, count in timeline.documents.items():
        months[day.replace(day=1)] += count
    usual = median(months.values())
    last = max(month for month, count in months.items() if count >= _THIN_MONTH * usual)
    if timeline.unit != "month" or usual < _LEAST_IN_A_MONTH or last == min(months):
        return None
    return min(day for day in timeline.documents if day >= last)


def _start_of_second_half(days: list[datetime.date], unit: Unit) -> datetime.date:
    """The middle of the span, unless a long gap parts the corpus in two already."""
    span = days[-1] - days[0]
    gap, after_gap = max((second - first, second) for first, second in pairwise(days))
    if gap > span * _PARTING_GAP:
        return after_gap
    middle = days[0] + (span + datetime.timedelta(1)) / 2
    if unit != "month":
        middle = datetime.date((middle + datetime.timedelta(183)).year, 1, 1)
    return next((day for day in days[1:] if day >= middle), days[-1])


def _named_span(text: str) -> Span | None:
    if match := _DECADE.fullmatch(text):
        return Span(datetime.date(int(f"{match[1]}0"), 1, 1), datetime.date(int(f"{match[1]}9"), 12, 31))
    if _YEAR.fullmatch(text):
        return Span(datetime.date(int(text), 1, 1), datetime.date(int(text), 12, 31))
    if match := _YEAR_THEN_MONTH.fullmatch(text):
        first = parse_date(f"{match[1]}-{match[2]}-1")
    elif match := _MONTH_THEN_YEAR.fullmatch(text):
        first = parse_date(f"1 {match[1]} {match[2]}", order="dmy")
    else:
        try:
            day = parse_date(text)
        except AmbiguousDateError:
            return None
        return Span(day, day) if day else None
    return Span(first, first.replace(day=calendar.monthrange(first.year, first.month)[1])) if first else None
