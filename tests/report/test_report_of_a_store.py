import csv
import shutil

import pytest

from tests.engines import forbid_spark
from tests.report.support import MARKUP, scripts_of, words_of
from tests.teaching.support import EXAMPLES
from wsd_spark import Store
from wsd_spark.report import pages

OUTDATED = '<p id="outdated" class'


@pytest.fixture
def no_spark(monkeypatch):
    forbid_spark(monkeypatch)


@pytest.fixture
def upgraded(monkeypatch):
    monkeypatch.setattr(pages, "edition", lambda: "the next")


def test_the_command_starts_no_spark_and_writes_what_spark_wrote(
    sample_store, no_spark, upgraded, wsd, tmp_path
):
    store = shutil.copytree(sample_store, tmp_path / "store")
    wsd("report", store)
    assert scripts_of(store)[0].parts[-3] != scripts_of(sample_store)[0].parts[-3]
    assert words_of(store) == words_of(sample_store) != {}


def test_the_number_of_tasks_changes_nothing(own_store, reported_store, upgraded, wsd, monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.engine.Engine.task_count", lambda *_: 5)
    assert "\nreport: " in "\n" + wsd("report", own_store).err
    assert words_of(own_store) == words_of(reported_store)


def test_after_an_edit_only_the_changed_words_are_written(own_store, wsd, monkeypatch):
    wsd("curate", "split", own_store, "water", 1)
    assert "3 words written again" in wsd("report", own_store).err
    Store(own_store).teach(EXAMPLES)
    assert "8 words written again" in wsd("report", own_store).err
    wsd("curate", "name", own_store, "water", 1, "wet")
    assert "3 words written again" in wsd("report", own_store).err
    wsd("vacuum", own_store, "--keep", 1)
    wsd("verify", own_store)
    renewed = words_of(own_store)
    assert [sense["title"] for sense in renewed["bank"]["senses"]] == ["money", "river"]
    monkeypatch.setattr(pages, "edition", lambda: "the next")
    assert "written again" not in wsd("report", own_store).err
    assert words_of(own_store) == renewed


def test_every_line_is_in_the_exported_concordance(reported_store, wsd, tmp_path):
    wsd("export", reported_store, "concordance", "--words", "plant,the river", "--to", tmp_path / "lines.tsv")
    names = ["sense", "left", "match", "right", "source", "date"]
    with (tmp_path / "lines.tsv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "onerror" not in row["left"]]
    words = words_of(reported_store)
    shown = {
        tuple(str(cell or "") for cell in line)
        for word in ("plant", "the river")
        for line in zip(*(words[word]["lines"][name] for name in names), strict=True)
        if "onerror" not in line[1]
    }
    assert shown == {tuple(row[name] for name in names) for row in rows}
    assert len(shown) > 120


def test_curation_marks_the_report_as_outdated_until_it_is_applied(own_store, wsd):
    before = words_of(own_store)
    wsd("curate", "name", own_store, "cell", 2, MARKUP)
    wsd("curate", "merge", own_store, "bank", 1, 2)
    wsd("curate", "hide", own_store, "court", 1)
    assert OUTDATED in (own_store / "report.html").read_text()
    assert words_of(own_store) == before

    wsd("report", own_store)
    after, page = words_of(own_store), (own_store / "report.html").read_text()
    assert OUTDATED not in page
    assert after["cell"]["senses"][1].items() >= {"id": 2, "title": MARKUP}.items()
    assert "&lt;img" in after["cell"]["html"]
    assert "<img" not in after["cell"]["html"] + page
    assert {*after["bank"]["lines"]["sense"]} == {2} == {*after["court"]["lines"]["sense"]}
    assert len(after["bank"]["lines"]["sense"]) == 100
    assert len(after["court"]["lines"]["sense"]) == before["court"]["lines"]["sense"].count(2)
    assert list(after["bank"]["charts"]) == ["frequencies"]
    hidden, shown = after["court"]["charts"]["shares"]["senses"]
    assert [hidden, shown] == [
        old | {"id": new}
        for old, new in zip(before["court"]["charts"]["shares"]["senses"], (0, 2), strict=True)
    ]
    assert (
        f"({before['court']['lines']['sense'].count(1)})</p>"
        in after["court"]["html"].partition("Without a sense")[2]
    )


def test_a_failure_leaves_the_old_report_and_a_lost_page_comes_back(own_store, wsd, monkeypatch):
    def disk_is_full():
        raise OSError("No space left on device")

    wsd("curate", "hide", own_store, "court", 1)
    page, words = (own_store / "report.html").read_bytes(), words_of(own_store)
    with monkeypatch.context() as patch:
        patch.setattr(pages, "plotting_script", disk_is_full)
        wsd("report", own_store, status=1)
    assert ((own_store / "report.html").read_bytes(), words_of(own_store)) == (page, words)

    wsd("report", own_store)
    (own_store / "report.html").unlink()
    assert "reused" in wsd("report", own_store).err
    assert words_of(own_store).keys() == words.keys()


def test_a_store_without_dates_has_a_report_after_every_stage(in_process, wsd, tmp_path):
    text, store = tmp_path / "text.txt", tmp_path / "store"
    text.write_text("".join(f"red fox runs {n}\nblue whale swims {n}\n" for n in range(20)))

    def report_after(*command):
        wsd(*command)
        wsd("report", store)
        return words_of(store)

    assert report_after("ingest", text, "--out", store) == {}
    assert "What the corpus holds" not in (store / "report.html").read_text()
    counted = report_after("count", "--out", store, "--set", "bigrams", "--ordered", "--window", 2)
    assert list(counted) == ["blue", "fox", "red", "runs", "swims", "whale"]
    assert all(pair in counted["fox"]["html"] for pair in (">red fox<", ">fox runs<"))
    wsd("count", "--out", store)
    wsd("embed", store)
    assert "red fox runs" in report_after("induce", store, "--targets", "fox")["fox"]["html"]
    tagged = report_after("tag", store)["fox"]
    assert (tagged["lines"]["match"], tagged["charts"]) == (["fox"] * 20, {})
    senseless = report_after("tag", store, "--min-confidence", 1)["fox"]
    assert senseless["lines"]["sense"] == [0] * 20
    assert "Without a sense: 100% (20)" in senseless["html"]
