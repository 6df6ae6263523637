import json
import math
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.engines import replace_spark
from wsd_spark import SAMPLE, Store, main
from wsd_spark.sketches import stored

FIRST, *MIDDLE, LAST = sorted(SAMPLE.glob("*.sgml"))


@pytest.fixture(scope="module")
def first_store(tmp_path_factory):
    store = tmp_path_factory.mktemp("sketch") / "store"
    with pytest.MonkeyPatch.context() as monkeypatch:
        replace_spark(monkeypatch)
        assert main(["run", *map(str, [FIRST, *MIDDLE]), "--out", str(store), "--targets", "bank,court"]) == 0
    return store


@pytest.fixture
def store(first_store, tmp_path, in_process):
    return shutil.copytree(first_store, tmp_path / "store")


def test_a_words_rows_add_up_to_its_pairs_and_scores_follow_the_formula(store, wsd, rows):
    opened = Store(store)
    wsd("curate", "merge", store, "bank", *[sense.sense for sense in opened.senses("bank")[1:]], 1)
    sketch = Store(store).table("sketch", words="bank").query("relation != 'pattern'")
    frequency = dict(opened.table("vocabulary").values)
    pairs = {
        row.word1 if row.word2 == "bank" else row.word2: row.n11
        for row in opened.table("pairs", words="bank").itertuples()
    }
    totals = sketch.groupby("collocate")["count"].sum()
    assert all(total <= pairs[word] for word, total in totals.items() if word != "bank")
    assert sum(total == pairs.get(word) for word, total in totals.items()) > 5  # others have rows seen once
    for row in sketch.itertuples():
        assert row.log_dice == pytest.approx(
            14 + math.log2(2 * row.count / (frequency["bank"] + frequency[row.collocate]))
        )
    assert len(rows(store, "sketch")) == len(Store(store).table("sketch"))


def test_the_stored_sketch_equals_a_fresh_survey_after_every_change(store, wsd, monkeypatch):
    monkeypatch.setattr("wsd_spark.sketches.stage._BYTES_PER_TAG", 1 << 40)  # a shard for each word

    def check():
        opened = Store(store)
        assert stored.has_sketch(opened._version)
        kept, examples, tags = (opened.table(name) for name in ("sketch", "examples", "tags"))
        with monkeypatch.context() as patch:
            patch.setattr(stored, "has_sketch", lambda _: False)
            pd.testing.assert_frame_equal(kept, opened.table("sketch"))
        assert len(examples.merge(tags, on=["word", "sense", "doc_key", "start"])) == len(examples)
        assert set(examples["word"]) == set(opened.targets)

    wsd("induce", store, "--add", "--targets", "plant,the river")
    check()
    wsd("curate", "split", store, "bank", 1)
    check()
    wsd("update", store, *MIDDLE, LAST, "--forget-missing")
    check()
    wsd("curate", "undo", store)
    wsd("curate", "hide", store, "court", 1)
    check()
    assert 1 not in set(Store(store).table("sketch", words="court")["sense"])


def test_show_and_python_take_a_sense_and_a_measure(store, wsd):
    wsd("curate", "name", store, "bank", 2, "Second")
    shown = json.loads(wsd("show", store, "bank", "--sense", "second", "--json").out)
    [sense], own = shown["senses"], Store(store).table("sketch", words="bank").query("sense == 2")
    assert shown["collocations"][0]["log_dice"] == own.query("relation != 'pattern'")["log_dice"].max()
    assert {row["collocate"] for row in sense["sketch"]["pattern"]} <= set(own["collocate"])
    assert [example["text"] for example in sense["citations"]] == sense["examples"]
    assert f"{sense['citations'][0]['date']}]" in wsd("show", store, "bank", "--measure", "tscore").out
    for sense in None, 2:
        for measure, column in ("count", "n11"), ("pmi", "pmi"), ("logDice", "log_dice"):
            scores = Store(store).collocations("bank", 5, sense=sense, measure=measure)[column]
            assert len(scores) == 5
            assert scores.is_monotonic_decreasing
    assert "only 1, 2 Second" in wsd("show", store, "bank", "--sense", 9, status=2).err
    assert (
        "not a target"
        in wsd("export", store, "sketch", "--words=river", "--to", store / "x.tsv", status=2).err
    )


def test_a_lemma_in_a_released_store_has_its_own_collocates(tmp_path, in_process, wsd):
    zipfile.ZipFile(Path(__file__).parents[1] / "compatibility/format-1-annotated.zip").extractall(tmp_path)
    [store] = (marker.parent for marker in tmp_path.rglob("wsd-spark-store.json"))
    surveyed = Store(store).table("sketch")
    lemma = next(word for word in surveyed["word"] if word.endswith(".n"))
    assert "object of" in set(Store(store).collocations(lemma)["relation"])
    wsd("report", store)
    assert len(Store(store).table("examples")) > 0
    pd.testing.assert_frame_equal(Store(store).table("sketch"), surveyed)
