import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.engines import forbid_spark, replace_spark
from wsd_spark import SAMPLE, Store, main

*EARLY, LATE = sorted(SAMPLE.glob("*.sgml"))
SENTENCE = "The plant near the bank made cars, the court was told."


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    home = tmp_path_factory.mktemp("add")
    with pytest.MonkeyPatch.context() as monkeypatch:
        replace_spark(monkeypatch)
        for name, targets in ("few", "bank,strike"), ("all", "bank,strike,plant,the court,cell"):
            assert main(["run", *map(str, EARLY), "--out", str(home / name), "--targets", targets]) == 0
    return home


@pytest.fixture
def store(stores, tmp_path, in_process):
    return shutil.copytree(stores / "few", tmp_path / "store")


def table(store, name, words=()):
    rows = Store(store).table(name, words=words)
    keys = [key for key in ("word", "doc_key", "start", "period", "source", "sense") if key in rows]
    return rows.sort_values(keys, ignore_index=True)


def test_added_words_are_as_if_they_had_been_targets_from_the_start(stores, store, wsd, rows, monkeypatch):
    forbid_spark(monkeypatch)
    wsd("induce", store, "--add", "--targets", "Plant,bank")
    Store(store).add(["the court", "cell"])
    for name in "senses", "tags", "trends":
        pd.testing.assert_frame_equal(table(store, name), table(stores / "all", name))
        assert len(rows(store, name)) == len(table(store, name))
    pd.testing.assert_frame_equal(Store(store).tag(SENTENCE), Store(stores / "all").tag(SENTENCE))
    assert Store(store).concordance("plant")["sense"].notna().all()
    assert wsd("changes", store).out == wsd("changes", stores / "all").out
    wsd("tag", store)  # nothing is left to do, so it starts no Spark
    wsd("report", store)


def test_edits_stay_and_added_words_outlive_updates_refreshes_and_a_rerun(store, wsd, tmp_path):
    wsd("curate", "name", store, "bank", 1, "second")
    wsd("induce", store, "--add", "--targets", "plant,umpires,tiebreak", "--min-occurrences", 2)
    wsd("curate", "name", store, "plant", 1, "first")
    targets, before = Store(store).targets, table(store, "tags")
    assert targets == ["bank", "plant", "strike", "tiebreak"]
    wsd("run", *EARLY, "--out", store, "--targets", "bank,strike")
    assert Store(store).targets == targets

    wsd("update", store, *EARLY[1:], LATE, "--forget-missing", "--targets", "bank,strike")
    after, kept = table(store, "tags"), Store(store).table("documents")["doc_key"]
    pd.testing.assert_frame_equal(
        after[after["doc_key"].isin(before["doc_key"])].reset_index(drop=True),
        before[before["doc_key"].isin(kept)].reset_index(drop=True),
    )
    assert (after["word"] == "plant").sum() == len(Store(store).concordance("plant"))
    assert table(store, "trends")["count"].sum() == table(store, "senses")["count"].sum() == len(after)

    wsd("induce", store, "--add", "--targets", "cell")
    assert "vectors" not in wsd("induce", store, "--add", "--targets", "court").err
    wsd("update", store, "--refresh", "--targets", "bank,strike")
    assert Store(store).targets == sorted([*targets, "cell", "court"])
    assert set(table(store, "senses")["name"].dropna()) == {"first", "second"}
    wsd("vacuum", store, "--keep", 1)
    wsd("verify", store)
    assert set(Store(store).export_model(tmp_path / "model").tag(SENTENCE)["word"]) == {
        "bank",
        "court",
        "plant",
    }


def test_new_text_gets_the_tags_of_an_added_word(store, wsd):
    wsd("tag", store, LATE)
    wsd("induce", store, "--add", "--targets", "plant")
    lines = Store(store).concordance("plant")
    assert lines["sense"].notna().all()
    assert str(lines["date"].max()) >= "2024-05"


def test_top_combines_with_a_list_and_can_be_added(store, wsd):
    wsd("induce", store, "--top", 1, "--targets", "strike,cell")
    assert Store(store).targets == ["cell", "said", "strike"]
    wsd("induce", store, "--add", "--top", 12)
    assert {"cell", "said", "strike"} < set(Store(store).targets)
    assert 12 <= len(Store(store).targets) <= 14
    assert "no longer targets" in wsd("induce", store, "--targets", "cell").err


def test_nothing_to_add_and_mistakes_change_nothing(store, wsd, tmp_path):
    add = "induce", store, "--add"
    assert "targets already" in wsd(*add, "--targets", "bank", "--seed", 0).err
    for flags, message in [
        ([], "--add needs --targets"),
        (["--targets", "plnat"], "near spellings: plant"),
        (["--targets", "plant", "--granularity", 0.9], "leave out --granularity"),
        (["--targets", "plant", "--preset", "pcnma"], "leave out --preset"),
    ]:
        assert message in wsd(*add, *flags, status=2).err
    assert len(list(store.glob("manifests/*"))) == 1
    Store(store).export_model(tmp_path / "model")
    assert "exported model" in wsd("induce", tmp_path / "model", "--add", "--targets", "plant", status=2).err


def test_a_word_is_added_to_a_store_of_the_first_release(tmp_path, wsd):
    zipfile.ZipFile(Path(__file__).parents[1] / "compatibility/format-1.zip").extractall(tmp_path)
    [store] = (marker.parent for marker in tmp_path.rglob("wsd-spark-store.json"))
    old, tags, texts = Store(store), table(store, "tags"), Store(store).table("documents")["text"]
    wsd("induce", store, "--add", "--targets", "said")
    pd.testing.assert_frame_equal(table(store, "tags", old.targets), tags)
    tagged = Store(store).tag(texts)
    is_new = tagged["word"] == "said"
    pd.testing.assert_frame_equal(tagged[~is_new].reset_index(drop=True), old.tag(texts))
    assert list(tagged["sense"][is_new]) == list(table(store, "tags", ["said"])["sense"])
