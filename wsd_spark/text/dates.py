"""Dates as corpora and their users spell them."""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from wsd_spark.text.month_names import named_months, words_of

Precision = Literal["day", "month", "year"]

_LONGEST = 80
_LAST_YEAR = 2099  # a later one is a misreading

_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?!\d)")
_NUMBER = re.compile(r"(-?\d+)(?:\.0*|(?<=\d{5})\.\d+)?")  # 1865.04 is a month, and 1865.0 a year
_TIME = re.compile(
    r"(?:(?<=\d)T\d+(?::\d\d)*|\d\d?[:h]\d\d(?::\d\d)?|\d\d?(?=\s*(?i:[ap]m)\b))(?:[.,]\d+)?"
    r"\s*(?i:[ap]\.?m\b\.?)?\s*(?:(?!OCT|SEPT)[A-Z]{1,4}T\b|UTC|Z\b)?\s*(?:[+-]\d\d?:?(?:\d\d)?)?(?:\s*\(.*\))?"
)
# A day of the week, in any language, may stand before these.
_YEAR_FIRST = re.compile(r"\D*(\d{4})[-/._ 年년] ?(\d\d?)[-/._ 月월] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[-_ ].*)?")
_YEAR_LAST = re.compile(r"\D*((\d\d?)([-/._ ]) ?(\d\d?)\3 ?(\d{4}|\d\d))(?!\d)")
_YEAR_MONTH = re.compile(r"(\d{4})(?:[-/._ 年년] ?(?:(\d\d?)[月월]?)?)?")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/._ ](\d{4})")
_WITH_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[01]\d|2[0-3])(?:[0-5]\d){0,2}")
_CATALOGUED_YEAR = re.compile(r"[\[(]?(?i:c\.?|ca\.?|circa)? ?(\d{4})\??[\])]?")
_DIGITS = re.compile(r"\d+")
# Dashes, and the marks of direction that Windows puts into dates.
_TYPOGRAPHY = str.maketrans("‐–−", "---", "\u200e\u200f\ufeff")

_DAY_SECONDS = 86_400
_UNIX_EPOCH = datetime.date(1970, 1, 1)
# For each way of counting time: its first day, and its units in a day.
_CLOCKS = {
    "unix": (_UNIX_EPOCH, _DAY_SECONDS),
    "unix-ms": (_UNIX_EPOCH, _DAY_SECONDS * 10**3),
    "unix-us": (_UNIX_EPOCH, _DAY_SECONDS * 10**6),
    "unix-ns": (_UNIX_EPOCH, _DAY_SECONDS * 10**9),
    "excel": (datetime.date(1899, 12, 30), 1),
}
# By the number of its digits, the first year for which 2021031412 or the like is not taken for a Unix time.
_FIRST_YEAR_WITH_TIME = {10: 1970, 12: 1900, 14: 1500}


class AmbiguousDateError(ValueError):
    """A date can be read in two ways. The message names the flag that decides."""


class Dated(NamedTuple):
    """A day, or a month or a year by its first day."""

    day: datetime.date
    precision: Precision


def parse_date(value: object, *, order: str | None = None) -> datetime.date | None:
    """As `read_date`, for what names a single day."""
    dated = read_date(value, order=order)
    return dated.day if dated and dated.precision == "day" else None


def read_date(
    value: object, *, order: str | None = None, form: str | None = None, languages: tuple[str, ...] = ()
) -> Dated | None:
    """What a date, a time, a Unix time or a text names, or None if it cannot be read.

    ``order`` and ``form`` are the values of --date-order and --date-format. Names of months are sought in
    ``languages`` first. Where these leave two readings, as of 01/02/2024, AmbiguousDateError is raised.
    """
    if isinstance(value, datetime.date):
        return _dated(value.year, value.month, value.day)
    if not isinstance(value, str | int | float):
        return None
    return _read(str(value)[:_LONGEST], order, form, languages)


@lru_cache(maxsize=1 << 12)
def _read(spelling: str, order: str | None, form: str | None, languages: tuple[str, ...]) -> Dated | None:
    text = " ".join(spelling.split())
    if form:
        return _in_form(text, form)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    if match := _ISO_DAY.match(text):
        return _dated(*map(int, match.groups()))
    if match := _NUMBER.fullmatch(text):
        return _from_number(match[1], order)
    return _from_text(_TIME.sub(" ", text).strip(" ,"), order, languages)


def _in_form(text: str, form: str) -> Dated | None:
    try:
        if form in _CLOCKS:
            return _on_clock(int(float(text.replace(",", "."))), form)
        time = datetime.datetime.strptime(text, form)
    except (ValueError, OverflowError):
        return None
    has_day, has_month = re.search("%[djcx]", form), re.search("%[mbB]", form)
    return Dated(time.date(), "day" if has_day else "month" if has_month else "year")


def _from_number(digits: str, order: str | None) -> Dated | None:
    if len(digits.lstrip("-")) > 8:
        return _from_long_number(digits)
    if not digits.isdecimal():
        return None
    if len(digits) == 4:
        return _dated(int(digits))
    if len(digits) == 6 and order:
        return _from_text(f"{digits[:2]}/{digits[2:4]}/{digits[4:]}", order, ())
    if len(digits) == 6 and digits >= "15":
        return _dated(int(digits[:4]), int(digits[4:]))
    if len(digits) == 8:
        year_first = _dated(int(digits[:4]), int(digits[4:6]), int(digits[6:])) if digits >= "15" else None
        if year_first or digits[4:] < "15":
            return year_first
        return _from_text(f"{digits[:2]}/{digits[2:4]}/{digits[4:]}", order, ())
    return None


def _from_long_number(digits: str) -> Dated | None:
    """A day with its time, or else a Unix time in the largest unit that gives a year from 1678 to 2099."""
    number, reading = int(digits), None
    if (match := _WITH_TIME.fullmatch(digits)) and int(match[1]) >= _FIRST_YEAR_WITH_TIME[len(digits)]:
        reading = _dated(*map(int, match.groups()))
    if not reading:
        readings = filter(None, (_on_clock(number, clock) for clock in _CLOCKS))
        reading = next((dated for dated in readings if dated.day.year >= 1678), None)
    # Milliseconds that fall exactly on a midnight seldom do so by chance, but in seconds they do every
    # thousandth day. Times from 1970 to 2038 are too common to be refused for that.
    is_midnight = number % _CLOCKS["unix-ms"][1] == 0 and not 0 <= number < 2**31
    if is_midnight and reading and (other := _on_clock(number, "unix-ms")) and other != reading:
        raise AmbiguousDateError(
            f"the date {digits} may be {reading.day} or {other.day}; give --date-format, such as unix, "
            "unix-ms or %Y%m%d%H%M"
        )
    return reading


def _on_clock(number: int, clock: str) -> Dated | None:
    origin, units = _CLOCKS[clock]
    ordinal = origin.toordinal() + number // units
    return read_date(datetime.date.fromordinal(ordinal)) if 0 < ordinal < 10**6 else None


@lru_cache(maxsize=1 << 14)
def _from_text(text: str, order: str | None, languages: tuple[str, ...]) -> Dated | None:
    if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
        return _dated(*map(int, match.groups()))
    if match := _YEAR_LAST.match(text):
        return _in_order(match, order)
    if match := _YEAR_MONTH.fullmatch(text):
        return _dated(int(match[1]), int(match[2] or 0))
    if match := _MONTH_YEAR.fullmatch(text):
        return _dated(int(match[2]), int(match[1]))
    if match := _CATALOGUED_YEAR.fullmatch(text):
        return _dated(int(match[1]))
    return _with_month_name(text, languages)


def _in_order(match: re.Match[str], order: str | None) -> Dated | None:
    spelling, first, separator, second, last = match.groups()
    if not int(first) * int(second):
        return None
    readings = {
        "dmy": _dated(_year(last), int(second), int(first)),
        "mdy": _dated(_year(last), int(first), int(second)),
    }
    if len(first) == len(last) and int(last) and (order == "ymd" or separator == "-"):
        readings["ymd"] = _dated(_year(first), int(second), int(last))
    # Only those who put the day first write dates with full stops.
    if order := order or ("dmy" if separator == "." else None):
        return readings.get(order)
    possible = {name: dated for name, dated in readings.items() if dated}
    if len(set(possible.values())) > 1:
        days = " or ".join(dict.fromkeys(str(dated.day) for dated in possible.values()))
        raise AmbiguousDateError(
            f"the date {spelling} may be {days}; give --date-order {' or '.join(possible)}"
        )
    return next(iter(possible.values()), None)


def _with_month_name(text: str, languages: tuple[str, ...]) -> Dated | None:
    match _DIGITS.findall(text):
        case [year] if len(year) == 4:
            day = "0"
        case [year, day] if len(year) == 4 and len(day) <= 2:
            pass
        case [day, year] if len(year) in (2, 4) and len(day) <= 2:
            pass
        case _:
            return None
    months = sorted(named_months(words_of(text), languages))
    if len(months) > 1:
        raise AmbiguousDateError(
            f"the date {text} is in month {months[0]} or {months[1]}, as languages differ; name its "
            "language with --languages, such as pl"
        )
    return _dated(_year(year), months[0], int(day)) if months else None


def _year(digits: str) -> int:
    """Two digits follow the POSIX rule."""
    return int(digits) + (0 if len(digits) > 2 else 1900 if digits >= "69" else 2000)


def _dated(year: int, month: int = 0, day: int = 0) -> Dated | None:
    """Catalogues write 0 for a month or a day that is not known."""
    if not 0 < year <= _LAST_YEAR or (day and not month):
        return None
    try:
        return Dated(
            datetime.date(year, month or 1, day or 1), "day" if day else "month" if month else "year"
        )
    except ValueError:
        return None
