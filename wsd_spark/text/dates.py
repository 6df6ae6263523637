"""Dates as corpora and their users spell them."""

import datetime
import re
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})([-/. ])(\d\d?)\2(\d\d?)(?!\d)")
_COMPACT = re.compile(r"((?:1[5-9]|20)\d\d)(\d\d)(\d\d)(?:T.*|\d{6}|\s.*)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_EPOCH = re.compile(r"\d{9,19}(?:\.\d*)?")
_LONGEST = 64


class AmbiguousDateError(ValueError):
    """The day and the month could change places."""


def parse_date(value: object, *, order: str | None = None) -> datetime.date | None:
    """The day that a date, a time, a Unix time or a text names, or None if it names no single day.

    ``order`` is "dmy" or "mdy"; without it, a spelling such as 01/02/2024 raises AmbiguousDateError.
    """
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if not isinstance(value, str | int | float):
        return None
    return _parse_text(str(value).strip()[:_LONGEST], order)


@lru_cache(maxsize=1 << 14)
def _parse_text(text: str, order: str | None) -> datetime.date | None:
    if match := _YEAR_FIRST.match(text):
        return _day(int(match[1]), int(match[3]), int(match[4]))
    if match := _COMPACT.fullmatch(text):
        return _day(*map(int, match.groups()))
    if match := _YEAR_LAST.match(text):
        # Only those who put the day first write dates with full stops.
        return _year_last(match, order or ("dmy" if match[2] == "." else None))
    if _EPOCH.fullmatch(text):
        seconds = float(text)
        while seconds >= 1e11:  # milli-, micro- or nanoseconds
            seconds /= 1000
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
    return _with_month_name(text) if any(map(str.isalpha, text)) else None


def _year_last(match: re.Match[str], order: str | None) -> datetime.date | None:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if year < 100:
        year += 1900 if year >= 69 else 2000  # the POSIX rule
    day_first, month_first = _day(year, second, first), _day(year, first, second)
    if order:
        return day_first if order == "dmy" else month_first
    if day_first and month_first and day_first != month_first:
        raise AmbiguousDateError(
            f"the date {match[0]} may be {day_first} or {month_first}; give --date-order dmy or mdy"
        )
    return day_first or month_first


def _with_month_name(text: str) -> datetime.date | None:
    from dateutil import parser

    # The parser fills gaps from its default, so only a complete date survives a change of default.
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    try:
        one, other = (parser.parse(text, default=default, ignoretz=True).date() for default in defaults)
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None


def _day(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
