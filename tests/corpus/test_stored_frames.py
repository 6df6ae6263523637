from datetime import date

import pandas as pd
import pytest

from tests.corpus.reading_support import read
from wsd_spark.corpus.stored_frames import save_pandas
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.store import Snapshot

TEXTS = ["River banks", "Rain"]
DAYS = [date(1865, 4, 9), None]


@pytest.fixture
def save(tmp_path):
    store = Snapshot.open_or_new(str(tmp_path / "store"), Opener())
    return lambda frame, **settings: save_pandas(frame, store, ReadSettings(**settings))


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (pd.to_datetime(["1865-04-09", None]), DAYS),
        (pd.to_datetime(["2021-03-14 23:30", None]).tz_localize("-05:00"), [date(2021, 3, 14), None]),
        (pd.PeriodIndex(["1865-04", None], freq="M"), [date(1865, 4, 1), None]),
        ([1865.0, float("nan")], [date(1865, 1, 1), None]),
        ([1865, "9 April 1865"], [date(1865, 1, 1), DAYS[0]]),
        (pd.Categorical(["1865-04-09", None]), DAYS),
    ],
)
def test_dates_of_any_type_in_a_column_or_the_index(save, dates, expected):
    frame = pd.DataFrame({"Text": TEXTS, "date": dates, 7: [object(), None]})
    for [file] in save(frame), save(frame.set_index("date")):
        assert [(d.text, d.date) for d in read(file)[0]] == list(zip(TEXTS, expected, strict=True))


def test_the_same_rows_are_saved_once(save):
    files = save(pd.Series(TEXTS))
    assert save(pd.DataFrame({"text": TEXTS, "unused": 1}, index=[5, 5])) == files
    assert save(pd.Series(TEXTS[:1])) != files
