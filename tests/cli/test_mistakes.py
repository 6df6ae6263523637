"""Mistakes that are caught before Spark starts."""

import pytest

from tests.engines import forbid_spark
from wsd_spark.engine.java import find_java
from wsd_spark.errors import InputError
from wsd_spark.settings.config import read_config


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    forbid_spark(monkeypatch)
    (tmp_path / "text.txt").write_text("red fox\n")
    (tmp_path / "empty.txt").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run nowhere --out store", "nowhere does not exist"),
        ("run --out store", "no input"),
        ("run empty.txt --out store", "the corpus is empty"),
        ("run text.txt --out .", "holds other files"),
        ("run text.txt --out text.txt", "is a file"),
        ("run text.txt --out store --window 1", "--window is '1'"),
        ("run text.txt --out store --token-pattern (", "not a regular expression"),
        ("run text.txt --out store --stop-words klingon", "english (en)"),
        ("run text.txt --out store --targets bank --targets-file text.txt", "only one of"),
        ("run text.txt --out store --targets-file none.txt", "none.txt"),
        ("run text.txt --out store --inflections klingon", "klingon"),
        ("run text.txt --out store --since yesterday", "--since"),
        ("run text.txt --out store --conf memory", "KEY=VALUE"),
        ("run text.txt --out store --windw 3", "--window"),
        ("run text.txt --out store --config none.toml", "none.toml"),
        ("count text.txt --out store --set ../up", "--set"),
        ("count text.txt --out store --set frames", "choose another name"),
        ("embed store", "there is no store"),
        ("show store bank", "there is no store"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(wsd, folder, command, message):
    assert message in wsd(*command.split(), status=2).err
    assert sorted(path.name for path in folder.iterdir()) == ["empty.txt", "text.txt"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("windw = 3", "unknown key 'windw'; did you mean 'window'?"),
        ("[count]\nmin_cuont = 3", "did you mean 'min-count'?"),
        ("[cuont]\nwindow = 3", "did you mean 'count'?"),
        ("window = 1", "window in job.toml is 1"),
        ("window = ", "line 1"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(wsd, folder, toml, message):
    (folder / "job.toml").write_text(toml + "\n")
    assert message in wsd("count", "text.txt", "--out", "store", "--config", "job.toml", status=2).err


def test_flags_override_the_configuration(wsd, folder):
    (folder / "job.toml").write_text("window = 1\nmin-count = 0\n")
    said = wsd("count", "text.txt", "--out", "store", "--config", "job.toml", "--window", 3, status=2).err
    assert "min-count in job.toml" in said


def test_one_configuration_serves_all_commands(folder):
    toml = "\ufeffWindow = 3\r\ntop = 9\r\n[count]\r\nmin-count = 4\r\n[conf]\r\nspark.speculation = true\r\n"
    (folder / "job.toml").write_bytes(toml.encode())
    keys = {
        "count": ["window", "min_count", "conf"],
        "induce": ["top"],
        "run": ["window", "min_count", "top"],
    }
    assert read_config("job.toml", "count", keys) == {
        "window": 3,
        "min_count": 4,
        "conf": ["spark.speculation=true"],
    }
    assert read_config("job.toml", "induce", keys) == {"top": 9}
    assert read_config("job.toml", "run", keys) == {"window": 3, "min_count": 4, "top": 9}


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "there is no Java in JAVA_HOME"),
        ("echo 'java version \"1.7.0\"' >&2", "is Java 7"),
        ("exit 1", "does not run"),
    ],
)
def test_a_missing_or_unsuitable_java_is_named(folder, monkeypatch, script, message):
    monkeypatch.setenv("JAVA_HOME", str(folder))
    if script:
        (folder / "bin").mkdir()
        (folder / "bin/java").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "bin/java").chmod(0o755)
    with pytest.raises(InputError, match=message):
        find_java()
