"""Spark and `path` see the tags that `table` gives, whatever layers and edits they have."""

import pandas as pd
import pytest

from tests.engines import forbid_spark
from tests.teaching.support import LATE
from wsd_spark import Store

COLUMNS = ["doc_key", "start", "word", "sense"]


def in_order(frame):
    return (
        frame[COLUMNS]
        .astype({"sense": float, "word": str})
        .sort_values(COLUMNS)
        .to_numpy()
        .astype(str)
        .tolist()
    )


@pytest.fixture
def edited(store, examples, wsd):
    wsd("update", store, LATE)
    wsd("curate", "teach", store, examples)
    wsd("curate", "merge", store, "bank", *(sense.sense for sense in Store(store).senses("bank")))
    wsd("curate", "hide", store, "court", 1)
    return store


def test_a_dataframe_is_curated_without_a_copy(edited, spark):
    expected, frame = Store(edited).table("tags"), Store(edited).dataframe("tags", spark)
    assert frame.columns == list(expected.columns)
    assert in_order(pd.DataFrame(frame.collect(), columns=frame.columns)) == in_order(expected)
    assert not (edited / "views").exists()


def test_path_leaves_many_tags_to_spark(edited, wsd, monkeypatch):
    monkeypatch.setattr("wsd_spark.tables.reading._LIGHT_BYTES", 0)
    with monkeypatch.context() as patch:
        forbid_spark(patch)
        with pytest.raises(pytest.fail.Exception, match="Spark was started"):
            wsd("path", edited, "tags")
    folder = wsd("path", edited, "tags").out.strip()
    assert in_order(pd.read_parquet(folder)) == in_order(Store(edited).table("tags"))
