import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import wsd_spark
from tests.engines import replace_spark
from tests.store.faults import before_writes

SAMPLE = Path(wsd_spark.__file__).parent / "sample"
FIRST, SECOND = SAMPLE / "nwa_eng_202401.sgml", SAMPLE / "mpx_eng_202402.sgml"
SMALL = ("--targets", "bank,plant", "--dimensions", "16", "--rows", "300", "--columns", "300")


@dataclass(frozen=True)
class Change:
    """A command, a store from before and from after it, and the place of each write that it makes."""

    words: tuple
    before: Path | None
    after: Path
    places: list[str]

    def on(self, store):
        return [store if word == "STORE" else word for word in self.words]

    def set_up(self, store):
        shutil.rmtree(store, ignore_errors=True)
        if self.before:
            shutil.copytree(self.before, store)
        return self.on(store)


@pytest.fixture(autouse=True)
def _quickly(in_process, monkeypatch):
    """Only a power cut would show a missing sync, and the test of that watches the calls."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(scope="session")
def changes(tmp_path_factory):
    """A first run, an update of its store, and the same update with a refresh."""

    def make(before, *words):
        change = Change(words, before, tmp_path_factory.mktemp("change") / "store", [])
        with (
            pytest.MonkeyPatch.context() as patch,
            before_writes(lambda _, place, __: change.places.append(place)),
        ):
            replace_spark(patch)
            assert wsd_spark.main(list(map(str, change.set_up(change.after)))) == 0
        return change

    run = make(None, "run", FIRST, "--out", "STORE", *SMALL)
    update = make(run.after, "update", "STORE", FIRST, SECOND)
    return {"run": run, "update": update, "refresh": make(run.after, *update.words, "--refresh")}


@pytest.fixture
def store(changes, tmp_path):
    """A store of two versions: a run and an update."""
    return shutil.copytree(changes["update"].after, tmp_path / "store")


@pytest.fixture
def status(wsd):
    return lambda store, *flags: json.loads(wsd("status", store, "--json", *flags).out)


@pytest.fixture
def snapshot():
    """Changes if anything at all is written under a folder."""
    return lambda folder: {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
