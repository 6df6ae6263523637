from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.text.dates import AmbiguousDateError, parse_date, read_date

DAY = date(2021, 3, 14)


@pytest.mark.parametrize(
    "spelling",
    [
        *("2021-03-14", "2021/3/14", " 2021-03-14T23:59:59-08:00", "20210314", 20210314, "20210314T0900"),
        *("14/03/2021", "3/14/21 10:00", "14.03.2021", "14. 3. 2021", "14032021", "3/14/2021 9:30:00 PM"),
        *("14-MAR-2021", "14-Mar-21", "March 14th, 2021", "Sunday, March 14, 2021 at 9 pm", "2021-Mar-14"),
        *("Sun, 14 Mar 2021 10:00:00 EST", "Sun Mar 14 10:00:00 +0000 2021", "14MAR2021"),
        *("14. März 2021", "Sonntag, 14. März 2021, 12:30 Uhr", "14. Mrz 21", "dimanche 14 mars 2021"),
        *("14 de marzo de 2021", "14 marca 2021", "14 марта 2021 г.", "14 Mart 2021", "14 maart 2021"),
        *("2021. március 14.", "14. maaliskuuta 2021", "2021年3月14日", "2021년 3월 14일", "14. III. 2021"),
        *("２０２１/０３/１４", "14\xa0March\xa02021", "2021‑03‑14", "\u200e14/\u200e03/\u200e2021"),
        *(202103141230, "20210314123059", "2021031412", datetime(2021, 3, 14, 23)),
        *(1615716000, 1615716000.5, "1615716000000", 1615716000 * 10**6, 1615716000 * 10**9),
    ],
)
def test_spellings_of_a_day(spelling):
    assert read_date(spelling) == (DAY, "day")


@pytest.mark.parametrize(
    "spelling", ["1865-04", "1865/4", "04/1865", "April 1865", "avril 1865", "186504", "1865-04-00"]
)
def test_a_month_keeps_its_precision(spelling):
    assert read_date(spelling) == (date(1865, 4, 1), "month")
    assert parse_date(spelling) is None


@pytest.mark.parametrize(
    "spelling", ["1865", 1865, 1865.0, "1865.0", "1865-00-00", "1865年", "c. 1865", "[1865]", "1865?"]
)
def test_a_year_keeps_its_precision(spelling):
    assert read_date(spelling) == (date(1865, 1, 1), "year")


@pytest.mark.parametrize(
    "spelling",
    [
        *("Monday", "March 14", "2021-02-30", "n/a", True, [], "9" * 40, "9999-12-31", "44269", "Mar-21"),
        *("1865-1870", "1860s", "Report 7 of 1865", "1.61572E+12", "²²²²", float("inf")),
    ],
)
def test_what_is_no_date(spelling):
    assert read_date(spelling) is None


@pytest.mark.parametrize(
    "spelling", ["01/02/2024", "Thu 01/02/2024", "jeudi 1-2-2024", "09:30 01/02/2024", "1/2/24", "01022024"]
)
def test_the_order_decides(spelling):
    with pytest.raises(AmbiguousDateError, match="--date-order"):
        read_date(spelling)
    assert parse_date(spelling, order="mdy") == date(2024, 1, 2)
    assert parse_date(spelling, order="dmy") == date(2024, 2, 1)


def test_full_stops_put_the_day_first():
    assert parse_date("01.02.2024") == date(2024, 2, 1)


def test_a_month_on_which_languages_disagree():
    with pytest.raises(AmbiguousDateError, match="--languages"):
        read_date("14 listopada 2021")
    assert read_date("14 listopada 2021", languages=("pl",)).day.month == 11
    assert read_date("14 listopada 2021", languages=("hr",)).day.month == 10


@given(st.dates(date(1700, 1, 1), date(2030, 1, 1)))
def test_the_milliseconds_that_pandas_writes_are_never_misread(day):
    milliseconds = (day - date(1970, 1, 1)) // timedelta(milliseconds=1)
    assert read_date(milliseconds, form="unix-ms") == (day, "day")
    if not date(1969, 12, 30) < day < date(1970, 1, 26):  # these are common dates in seconds too
        try:
            assert parse_date(milliseconds) == day
        except AmbiguousDateError as error:
            assert "--date-format" in str(error)  # noqa: PT017 (either outcome is right)


def test_milliseconds_near_1970():
    assert parse_date(44582400000) == date(1971, 6, 1)
    with pytest.raises(AmbiguousDateError, match=r"2054-11-16 or 1970-02-01; give --date-format"):
        read_date(2678400000)


@pytest.mark.parametrize(
    ("spelling", "form", "expected"),
    [
        ("44269", "excel", (DAY, "day")),
        ("44269,5", "excel", (DAY, "day")),
        ("140321", "%d%m%y", (DAY, "day")),
        ("Mar-21", "%b-%y", (date(2021, 3, 1), "month")),
        ("1860s", "%Ys", (date(1860, 1, 1), "year")),
        ("soon", "unix", None),
    ],
)
def test_a_stated_format(spelling, form, expected):
    assert read_date(spelling, form=form) == expected


@given(st.text("0123456789²٣ -/.:TMar", max_size=24))
def test_no_text_causes_another_error(text):
    try:
        dated = read_date(text)
    except AmbiguousDateError:
        return
    assert dated is None or dated.day.year < 2100
