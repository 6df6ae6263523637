import datetime
import shutil

import pandas as pd
import pytest

import wsd_spark
from wsd_spark import InputError, Store
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SparkSettings


def test_a_dataframe_gives_the_tags_of_its_files(in_process, spark, sample_store, tmp_path):
    stored = Store(sample_store)
    articles = stored.dataframe("documents").selectExpr(
        "doc_id AS `story id`", "text AS Body", "timestamp(date) AS published", "map('a', 1) AS unused"
    )
    settings = {"targets": stored.targets, "id_field": "story id"}
    store = wsd_spark.run(articles.repartition(3), tmp_path / "a [store]", **settings)

    def tags(store):
        joined = store.table("tags").merge(store.table("documents"))
        return sorted(joined[["doc_id", "date", "start", "end", "word", "sense"]].itertuples(index=False))

    assert tags(store) == tags(stored)
    assert store.dataframe("tags").count() == len(tags(stored)) > 600
    assert repr(wsd_spark.run(articles.coalesce(1), store.path, **settings)) == repr(store)  # no new version
    assert len(list(tmp_path.glob("*/inputs/dataframe-*"))) == 1

    new = spark.sql("SELECT 'x' AS `story id`, 'The bank cut rates.' AS Body")
    assert len(wsd_spark.update(new, store.path).table("documents")) == len(store.table("documents")) + 1
    with pytest.raises(InputError, match=r"text_field one of \['story id'\]"):
        wsd_spark.tag(new.drop("Body"), store.path)


def test_keywords_are_flags_and_win_over_a_configuration(in_process, tmp_path):
    (tmp_path / "news.toml").write_text('top = 5\nsources = "mpx"\n[embed]\ndimensions = 20')
    store = wsd_spark.run(
        [wsd_spark.SAMPLE],
        tmp_path / "store",
        config=tmp_path / "news.toml",
        targets={"Bank", "court"},
        until=datetime.date(2024, 3, 1),
        top=None,
    )
    assert store.targets == ["bank", "court"]
    assert {(date.month, source) for date, source in store.table("documents")[["date", "source"]].values} == {
        (2, "MPX")
    }
    assert len(store.table("vectors")["vector"][0]) == 20


def test_a_pandas_dataframe_is_tagged_and_keeps_its_fields(in_process, sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    frame = pd.DataFrame({"Text": ["The bank cut its rates."], "year": [1865], "party": ["Whig"]})
    tagged = wsd_spark.tag(frame, store, keep_fields="party")
    documents = tagged.table("documents")
    [row] = documents[documents["party"].notna()].merge(tagged.table("tags"), on="doc_key").itertuples()
    assert (row.word, row.date.year, row.date_precision, row.party) == ("bank", 1865, "year", "Whig")


def test_spark_properties_and_storage_options_may_be_dictionaries():
    options = {"anon": True, "client_kwargs": {"region_name": "north"}}
    keywords = {"conf": {"spark.files": "a,b"}, "storage_option": options}
    settings = Given("run", {"run": [SparkSettings]}).with_keywords(keywords).get(SparkSettings)
    assert (settings.properties, settings.storage_options) == (keywords["conf"], options)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (wsd_spark.SAMPLE, {"min_cuont": 2}, r"run\(\): unknown key 'min_cuont'; did you mean 'min_count'"),
        (wsd_spark.SAMPLE, {"window": 1}, "window is 1"),
        (wsd_spark.SAMPLE, {"targets_file": "words.txt", "targets": "bank"}, "only one of"),
        (wsd_spark.SAMPLE, {"targets": []}, "names no word"),
        ("absent.txt", {}, "does not exist"),
        ([], {}, "paths, or a DataFrame"),
        (None, {}, "paths, or a DataFrame"),
        (pd.DataFrame({"speech": ["a"]}), {}, r"text_field one of \['speech'\]"),
        (pd.DataFrame({"text": ["a"]}), {"keep_fields": "party"}, "no column 'party'"),
        (pd.DataFrame({"text": []}), {}, "no rows"),
    ],
)
def test_a_mistake_is_refused_before_any_work(tmp_path, text, settings, message):
    with pytest.raises(InputError, match=message):
        wsd_spark.run(text, tmp_path / "store", **settings)
    assert not list(tmp_path.iterdir())
