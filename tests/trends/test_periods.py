import datetime

import pytest

from wsd_spark.errors import InputError
from wsd_spark.trends.periods import choose_spans, parse_span

OCTOBER = "1987-10-01..1987-10-31"
MONTHS = {f"{year}-{month:02}-15": 100 for year in (1986, 1987) for month in range(1, 13)}


def choose(documents, earlier=None, later=None):
    days = {datetime.date.fromisoformat(day): count for day, count in documents.items()}
    return list(map(str, choose_spans(days, *(text and parse_span(text, "") for text in (earlier, later)))))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *(
            (text, OCTOBER)
            for text in ["1987-10", " 1987/10 ", "198710", "10/1987", "OCT 1987", "October, 1987"]
        ),
        *((text, "1987-10-19") for text in ["1987-10-19", "19871019", "19 Oct 1987", "19.10.1987"]),
        ("1988", "1988-01-01..1988-12-31"),
        ("1987-6..1988-2", "1987-06-01..1988-02-29"),
        ("June 1987 to October 1987", "1987-06-01..1987-10-31"),
        ("1986–1987", "1986-01-01..1987-12-31"),
        ("1987-10..", "1987-10-01..9999-12-31"),
        ("..1987", "0001-01-01..1987-12-31"),
    ],
)
def test_spellings_of_a_period(text, days):
    assert str(parse_span(text, "--later")) == days


@pytest.mark.parametrize(
    "text", ["", "..", "soon", "0000", "1987-13", "13/1987", "01/02/1987", "1987..1986", "1985..1986..1987"]
)
def test_a_period_that_cannot_be_read_is_refused(text):
    with pytest.raises(InputError, match="--later is"):
        parse_span(text, "--later")


def test_the_last_month_is_compared_with_the_twelve_before():
    assert choose(MONTHS) == ["1986-12-15..1987-11-15", "1987-12-15"]


def test_a_few_stories_do_not_make_a_last_month():
    assert choose(MONTHS | {"1988-01-01": 3}) == ["1986-12-15..1987-11-15", "1987-12-15..1988-01-01"]


def test_a_single_month_is_halved():
    days = {f"1987-10-{day}": 5 for day in (12, 13, 19, 20)}
    assert choose(days) == ["1987-10-12..1987-10-13", "1987-10-19..1987-10-20"]


def test_one_period_implies_the_other():
    assert choose(MONTHS, later="1986-04") == ["1986-01-15..1986-03-15", "1986-04-15"]
    assert choose(MONTHS, earlier="1986") == ["1986-01-15..1986-12-15", "1987-01-15..1987-12-15"]


@pytest.mark.parametrize(
    ("documents", "earlier", "later", "message"),
    [
        ({}, None, None, "no document has a date"),
        ({"1987-10-19": 9}, None, None, "all dated documents are from 1987-10-19"),
        (
            MONTHS,
            None,
            "1990",
            r"no documents in the period --later; their dates are 1986-01-15\.\.1987-12-15",
        ),
        (MONTHS, None, "1986", "no documents before"),
        (MONTHS, "1987", None, "no documents after"),
        (MONTHS, "1987", "1987-06", "must end before"),
    ],
)
def test_periods_that_cannot_be_compared(documents, earlier, later, message):
    with pytest.raises(InputError, match=message):
        choose(documents, earlier, later)
