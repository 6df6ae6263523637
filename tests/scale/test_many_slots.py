"""The real stages, cut up for many slots, on a stand-in for an object store that counts requests."""

import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.speed.cluster import traced
from benchmarks.speed.object_store import ObjectStore
from tests.deployment.results import TARGETS, assert_same_results
from wsd_spark import SAMPLE, Store
from wsd_spark.corpus.reading import read_documents
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import files_of

COUNTS = ("documents", "vocabulary", "pairs")


def metered(path):
    return f"metered://{path}"


def n_files(store):
    return len(files_of(Snapshot.open(str(store), Opener()).manifest))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The sample in 48 files."""
    folder = tmp_path_factory.mktemp("archive")
    texts = [
        document.text
        for file in sorted(Path(SAMPLE).glob("*.sgml"))
        for document in read_documents(str(file), ReadSettings(), Opener(), Counter())
    ]
    for number in range(48):
        (folder / f"{number:02}.txt").write_text("\n".join(texts[number::48]), encoding="utf-8")
        os.utime(folder / f"{number:02}.txt", (0, 0))
    return folder


@pytest.fixture(scope="module")
def on_two(archive, tmp_path_factory):
    store = tmp_path_factory.mktemp("two") / "store"
    traced("run", archive, "--out", metered(store), *TARGETS, "--top", 40, slots=2)
    return store


@pytest.fixture
def no_least_size(monkeypatch):
    """The sample is then cut up as a large corpus would be."""
    monkeypatch.setattr("wsd_spark.engine.engine._LEAST_SHARE", 1e-9)
    monkeypatch.setattr("wsd_spark.vectors.svd_stage._STRIPS_OF_LARGE", 1)


@pytest.mark.usefixtures("no_least_size")
def test_the_uses_of_phrases_are_added_up_by_tasks(archive, tmp_path):
    traced("count", archive, "--out", tmp_path / "store", slots=48)
    for slots in 1, 48:
        trace = traced(
            "export",
            tmp_path / "store",
            "phrases",
            "--to",
            tmp_path / f"{slots}.tsv",
            "--master",
            "local",
            slots=slots,
        )
    assert 1 < len(trace.steps[-1].tasks) <= len(trace.steps[-2].tasks) / 8
    assert (tmp_path / "1.tsv").read_text() == (tmp_path / "48.tsv").read_text()


def test_a_small_corpus_is_not_shredded_by_a_large_cluster(archive, on_two, tmp_path):
    traced("run", archive, "--out", metered(tmp_path / "store"), *TARGETS, "--top", 40, slots=100)
    assert n_files(tmp_path / "store") <= 2 * n_files(on_two)


@pytest.mark.usefixtures("no_least_size")
def test_requests_grow_with_tasks_and_not_with_their_square(archive, on_two, tmp_path):
    per_task = {}
    for slots in 8, 40:
        store = tmp_path / str(slots)
        trace = traced("run", metered(archive), "--out", metered(store), *TARGETS, "--top", 40, slots=slots)
        assert_same_results(store, on_two)
        per_task[slots] = {
            step.label: sum(task.traffic.requests for task in step.tasks) / len(step.tasks)
            for step in trace.steps
            if len(step.tasks) >= slots / 2
        }
    assert per_task[40].keys() >= {"read", "tokenise", "count pairs", "score pairs", "tag"}
    grown = {label: n for label, n in per_task[40].items() if n > per_task[8].get(label, n) + 1}
    assert not grown
    marginals = [task for step in trace.steps if step.label == "marginals" for task in step.tasks]
    assert max(task.traffic.reads for task in marginals) <= 16


@pytest.mark.usefixtures("no_least_size")
def test_a_vocabulary_that_no_task_holds_gives_the_same_counts(archive, on_two, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.counts.stored._MOST_WORDS_HELD", 100)
    monkeypatch.setattr("wsd_spark.counts.stored._WORDS_AT_A_TIME", 700)
    monkeypatch.delattr("wsd_spark.counts.stored.Vocabulary")
    trace = traced("count", archive, "--out", tmp_path / "store", slots=40)
    assert "add up words" in [step.label for step in trace.steps]
    assert_same_results(tmp_path / "store", on_two, tables=COUNTS)


@pytest.mark.usefixtures("no_least_size")
def test_an_update_of_many_parts_counts_as_one_run(archive, on_two, tmp_path):
    growing, store = tmp_path / "archive", tmp_path / "store"
    growing.mkdir()
    for name in "00.txt", "01.txt", "02.txt":
        shutil.copy2(archive / name, growing)
    (growing / "mistake.txt").write_text("aardvark zymurgy bank\n")
    traced("count", growing, "--out", store, slots=40)
    (growing / "mistake.txt").unlink()
    shutil.copytree(archive, growing, dirs_exist_ok=True)
    trace = traced("update", store, growing, "--forget-missing", "--master", "local", slots=40)
    assert "add up words" in [step.label for step in trace.steps]
    assert_same_results(store, on_two, tables=("vocabulary", "pairs"))


@pytest.mark.usefixtures("no_least_size")
@pytest.mark.parametrize("flags", [[], ["--ordered"]])
def test_a_words_pairs_are_found_in_two_of_many_files(archive, tmp_path, flags):
    traced("count", archive, "--out", tmp_path / "store", *flags, slots=40)
    store, words = Store(metered(tmp_path / "store")), ["bank", "river", "central"]
    pairs = store.table("pairs")
    expected = pairs[pairs["word1"].isin(words) | pairs["word2"].isin(words)]
    assert sorted(store.table("pairs", words=words).fillna(0).values.tolist()) == sorted(
        expected.fillna(0).values.tolist()
    )
    before = ObjectStore.traffic.reads
    assert len(store.table("pairs", words="bank")) > 10
    assert ObjectStore.traffic.reads - before < 10


def test_each_input_is_read_once(archive, tmp_path):
    trace = traced("ingest", metered(archive), "--out", tmp_path / "store", slots=2)
    assert trace.traffic.bytes == sum(file.stat().st_size for file in archive.iterdir())
