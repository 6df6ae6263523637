"""A result is reused only where it would come out the same, and dropped only where it would not."""

import shutil
from collections import Counter
from typing import Annotated

import pytest

from wsd_spark import SAMPLE
from wsd_spark.methods.default.stage import DefaultMethod
from wsd_spark.settings.base import ADDED, Settings

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / "store")


def is_reused(printed, stage):
    [line] = [line for line in printed.err.splitlines() if line.split()[:1] == [stage]]
    return "reused" in line


def test_an_added_setting_is_in_no_recipe_while_it_has_its_default():
    class Grown(Settings):
        old: int = 1
        new: Annotated[int, ADDED] = 2

    assert (Grown().stored(), Grown(new=3).stored()) == ({"old": 1}, {"old": 1, "new": 3})


def test_a_new_revision_of_a_stage_is_computed_again(store, wsd, monkeypatch):
    wsd("induce", store, "--targets", "bank")
    assert is_reused(wsd("induce", store, "--targets", "bank"), "senses")
    monkeypatch.setattr(DefaultMethod, "revision", DefaultMethod.revision + 1)
    assert not is_reused(wsd("induce", store, "--targets", "bank"), "senses")


def test_a_changed_dictionary_gives_new_senses(store, wsd, tmp_path):
    dictionary = tmp_path / "dictionary.tsv"
    flags = "--preset", "gloss", "--dictionary", dictionary, "--targets", "bank"
    dictionary.write_text("word\tdefinition\nloan\tmoney lent at interest\nriver\twater that flows\n")
    wsd("induce", store, *flags)
    assert is_reused(wsd("induce", store, *flags), "senses")
    dictionary.write_text("word\tdefinition\nloan\tmoney that is owed\nriver\twater that flows\n")
    assert not is_reused(wsd("induce", store, *flags), "senses")


def test_another_version_of_the_parser_annotates_again(wsd, require, monkeypatch, tmp_path):
    require("en_core_web_sm")
    (tmp_path / "text.txt").write_text("The river flooded its banks.\n")
    wsd("ingest", tmp_path / "text.txt", "--out", tmp_path / "store")
    wsd("annotate", tmp_path / "store")
    assert is_reused(wsd("annotate", tmp_path / "store"), "annotations")
    monkeypatch.setattr("wsd_spark.annotation.stage.model_version", lambda _: "99.0")
    assert not is_reused(wsd("annotate", tmp_path / "store"), "annotations")


def test_work_on_one_set_leaves_the_senses_of_another(store, wsd, rows):
    wsd("count", "--out", store, "--set", "cased", "--keep-case")
    wsd("embed", store, "--set", "cased")
    wsd("induce", store, "--set", "cased", "--targets", "bank")
    wsd("tag", store)
    tags = rows(store, "tags")
    assert "no longer in the store" not in wsd("embed", store).err
    assert rows(store, "tags") == tags


@pytest.mark.parametrize("flags", ["--until 1899-12-31", "--sources mpx", "--keep-duplicates"])
def test_a_count_set_cannot_select_documents(store, wsd, flags):
    printed = wsd("count", "--out", store, "--set", "part", *flags.split(), status=2).err
    assert f"{flags.split()[0]} cannot select" in printed


@pytest.mark.parametrize(
    ("preset", "flags", "method", "ignored"),
    [
        ("granularity = 0.56", "", "default", None),
        ("clusters = 2", "", "senseclusters", None),
        ("clusters = 2", "--method default", "default", "clusters"),
        ("clusters = 2", "--granularity 0.4", "senseclusters", "--granularity"),
    ],
)
def test_the_method_and_what_it_ignores_are_named(store, wsd, tmp_path, preset, flags, method, ignored):
    (tmp_path / "own.toml").write_text(preset)
    printed = wsd("induce", store, "--targets", "bank", "--preset", tmp_path / "own.toml", *flags.split()).err
    assert f"method: {method}\n" in printed
    notes = [line for line in printed.splitlines() if "this method ignores" in line]
    assert [ignored in note for note in notes] == [True] * bool(ignored)


def test_copies_of_a_footer_do_not_crowd_out_a_word(wsd, rows, tmp_path):
    (tmp_path / "footers.txt").write_text("Visit our bank today.\n" * 30_000)
    wsd("run", SAMPLE, tmp_path / "footers.txt", "--out", tmp_path / "store", "--targets", "bank")
    labels = [sense["label"] for sense in rows(tmp_path / "store", "senses")]
    assert len(labels) > 1
    assert any("river" in label for label in labels)


def test_the_same_run_after_a_refresh_keeps_every_name(wsd, rows, tmp_path):
    store, flags = tmp_path / "store", ("--targets", "bank,court,plant")
    wsd("run", SAMPLE / "*_20240[1-4].sgml", "--out", store, *flags)
    wsd("update", store, SAMPLE, "--refresh")
    for sense in rows(store, "senses"):
        wsd("curate", "name", store, sense["word"], sense["sense"], f"was {sense['sense']}")
    named = Counter((sense["word"], sense["name"], sense["count"]) for sense in rows(store, "senses"))
    wsd("run", SAMPLE, "--out", store, *flags)
    assert Counter((sense["word"], sense["name"], sense["count"]) for sense in rows(store, "senses")) == named
