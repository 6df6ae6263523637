import datetime

import numpy as np
import pytest

from wsd_spark.trends.periods import choose_spans
from wsd_spark.trends.timeline import Timeline, period_name, periods_between, turning_point


def years(first, last, documents=1, month=1):
    return {datetime.date(year, month, 1): documents for year in range(first, last + 1)}


def days(first, count, step=1, documents=50):
    start = datetime.date.fromisoformat(first)
    return {start + datetime.timedelta(step * number): documents for number in range(count)}


CORPORA = {  # the documents; the unit of the table and of charts; the default periods
    "debates": (years(1946, 2022, 140), "year", "year", "1946-01-01..1983-01-01 1984-01-01..2022-01-01"),
    "speeches": (
        years(1850, 2019, month=3),
        "decade",
        "decade",
        "1850-03-01..1934-03-01 1935-03-01..2019-03-01",
    ),
    "five years": (years(2001, 2005, 50), "year", "year", "2001-01-01..2002-01-01 2003-01-01..2005-01-01"),
    "two snapshots": (
        years(1929, 1929, 400) | years(1970, 1970, 400),
        "year",
        "year",
        "1929-01-01 1970-01-01",
    ),
    "two eras": (
        years(1850, 1860, 9) | years(1920, 2010, 9),
        "decade",
        "decade",
        "1850-01-01..1860-01-01 1920-01-01..2010-01-01",
    ),
    "a wire": (days("1994-01-01", 6209), "month", "year", "2009-12-01..2010-11-30 2010-12-01..2010-12-31"),
    "a fortnight": (days("1987-10-02", 14), "month", "day", "1987-10-02..1987-10-08 1987-10-09..1987-10-15"),
    "a weekly column": (
        days("2020-01-06", 104, 7, 1),
        "month",
        "month",
        "2020-01-06..2020-12-28 2021-01-04..2021-12-27",
    ),
}


@pytest.mark.parametrize("strays", [(), (1800,), (9999,), (1800, 9999), (1, 2999)])
@pytest.mark.parametrize("name", CORPORA)
def test_defaults_follow_the_dates_and_not_the_strays(name, strays):
    documents, *expected = CORPORA[name]
    documents = documents | {datetime.date(year, 1, 1): 1 for year in strays}
    timeline, spans = Timeline.of(documents), choose_spans(documents, None, None)
    assert [timeline.unit, timeline.chart_unit, " ".join(map(str, spans))] == expected
    assert timeline.n_strays == len(strays)


def test_the_thin_beginning_of_a_corpus_is_not_stray():
    assert Timeline.of(years(1700, 1899) | years(1900, 2000, 500)).n_strays == 0
    assert Timeline.of({datetime.date(year, 1, 1): 1 for year in range(1600, 2001, 25)}).n_strays == 0


def test_decades_begin_with_a_zero():
    decades = periods_between(datetime.date(1959, 12, 31), datetime.date(1980, 1, 1), "decade")
    assert [period_name(day, "decade") for day in decades.tolist()] == ["1950s", "1960s", "1970s", "1980s"]
    assert {day.year % 10 for day in decades.tolist()} == {0}


@pytest.mark.parametrize("seed", range(5))
def test_the_turning_point_leaves_the_least_squares(seed):
    rng = np.random.default_rng(seed)
    periods, values = rng.choice([0, 1, 2, 4, 5, 7], 60), rng.normal(size=(60, 3))
    members = periods == np.arange(9)[:, None]

    def squares(turn):
        return sum(
            side.var(axis=0).sum() * len(side) for side in (values[periods < turn], values[periods >= turn])
        )

    assert turning_point(members @ values, members.sum(axis=1)) == min([1, 2, 4, 5, 7], key=squares)
