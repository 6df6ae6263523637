"""Whenever a run is killed or the disk fills, readers see the last version, and the next run finishes."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.deployment.results import assert_same_results
from tests.store.faults import at_write, before_writes, held_up, small_disk
from wsd_spark.files import Opener
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import files_of


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path) as mounted:
        yield mounted


@pytest.fixture
def assert_unchanged(wsd):
    def check(store, change):
        if change.before:
            assert_same_results(store, change.before)
            assert (store / "report.html").read_bytes() == (change.before / "report.html").read_bytes()
        else:
            assert "no " in wsd("show", store, "bank", status=2).err

    return check


def last_writes(change):
    """The number of the last write of each stage, and that of the manifest."""
    last = {place: number for number, place in enumerate(change.places)}
    return [number for place, number in last.items() if place.startswith(("data/", "manifests"))]


@pytest.mark.parametrize("name", ["run", "update", "refresh"])
def test_a_kill_in_each_stage(name, changes, wsd, status, assert_unchanged, tmp_path):
    change, store = changes[name], tmp_path / "store"
    stages = [name for name, stage in status(change.after)["last_run"]["stages"].items() if stage["seconds"]]
    writes, killed_in = last_writes(change), set()
    if name == "refresh":  # it begins as the update does
        stages = stages[stages.index("vectors/default") :]
        writes = writes[next(i for i, write in enumerate(writes) if "/vectors-" in change.places[write]) :]
    for write in writes:
        command = change.set_up(store)
        with held_up(command, at_write(write)) as process:
            assert_unchanged(store, change)
            assert f"process {process.pid} " in wsd(*command, status=75).err
        assert_unchanged(store, change)
        killed = status(store)["last_run"]
        assert killed["state"] == "killed"
        killed_in.add(killed["stage"])

        wsd(*command)
        assert_same_results(store, change.after)
        resumed = status(store)["last_run"]["stages"]
        assert resumed["corpus"]["seconds"] is None or killed["stage"] == "corpus"
        assert not list(store.glob("work/run-*"))
    assert killed_in >= {*stages, "report", None}  # None is the publishing


def test_a_kill_just_after_publishing_loses_nothing(changes, wsd, status, tmp_path):
    change, store = changes["update"], tmp_path / "store"
    with held_up(change.set_up(store), at_write(change.places.index("report.html"))):
        pass
    assert_same_results(store, change.after)
    assert "nothing new" in wsd(*change.on(store)).err
    wsd("vacuum", store, "--keep", 1)
    scripts = next(store.glob("data/report-*/scripts")).relative_to(store)
    assert str(scripts) in (store / "report.html").read_text()


@pytest.mark.parametrize("name", ["run", "update"])
def test_a_full_disk(name, changes, wsd, assert_unchanged, disk):
    change, store = changes[name], disk.path / "store"
    first, *_, last_stage, manifest = stages = last_writes(change)
    for write in first, stages[len(stages) // 2], change.places.index("finished"), last_stage, manifest:
        command = change.set_up(store)
        with before_writes(lambda number, *_, write=write: disk.fill() if number == write else None):
            message = wsd(*command, status=1).err.splitlines()[-1]
        assert message.startswith(f"wsd-spark: cannot write to {store}: No space left on device")
        assert_unchanged(store, change)
        disk.free()
        wsd(*command)
        assert_same_results(store, change.after)
        wsd("verify", store)


def test_a_disk_that_is_full_from_the_start(changes, wsd, assert_unchanged, disk):
    change, store = changes["update"], disk.path / "store"
    command = change.set_up(store)
    disk.fill()
    for words in command, changes["run"].on(disk.path / "new"):
        assert "No space left on device" in wsd(*words, status=1).err
    assert not (disk.path / "new").exists()
    assert_unchanged(store, change)
    disk.free()
    wsd(*command)
    assert_same_results(store, change.after)


def test_vacuum_makes_room_on_a_full_disk(changes, wsd, disk):
    if not disk.is_real:
        pytest.skip("no file system can be mounted here")
    change, store = changes["update"], disk.path / "store"
    wsd(*change.set_up(store))
    disk.fill()
    wsd("rollback", store, status=1)
    assert "removed version 1" in wsd("vacuum", store, "--keep", 1).err
    wsd("curate", "name", store, "bank", 1, "first")
    wsd("verify", store)


@contextmanager
def power_cuts(check):
    """Calls ``check(is_safe)`` as a manifest is about to appear, and gives ``is_safe`` for the time after.

    A file is safe if it has been synced, and so has each folder above it since the way down appeared there.
    """
    contents, names, fsync, link = set(), set(), os.fsync, Path.hardlink_to

    def sync(descriptor):
        fsync(descriptor)
        inode = os.fstat(descriptor).st_ino
        if os.path.isdir(descriptor):  # noqa: PTH112
            names.update((inode, entry.name, entry.inode()) for entry in os.scandir(descriptor))
        else:
            contents.add((inode, os.fstat(descriptor).st_size))

    def is_safe(file, top):
        way = [file, *file.parents[: file.parents.index(top)]]
        named = {(path.parent.stat().st_ino, path.name, path.stat().st_ino) for path in way}
        return (file.stat().st_ino, file.stat().st_size) in contents and named <= names

    def publish(target, draft):
        if target.parent.name == "manifests":
            assert (draft.stat().st_ino, draft.stat().st_size) in contents
            check(is_safe)
        link(target, draft)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        patch.setattr(Path, "hardlink_to", publish)
        yield is_safe


def test_all_files_are_synced_before_the_manifest_appears_and_it_before_the_end(changes, wsd, tmp_path):
    store, safe_in_time = tmp_path / "store", set()

    def check(is_safe):
        safe_in_time.update(file for file in store.glob("data/**/*.*") if is_safe(file, tmp_path))

    with power_cuts(check) as is_safe:
        wsd(*changes["run"].on(store))
    listed = files_of(Snapshot.open(str(store), Opener()).manifest)
    assert {store / path for path in listed} <= safe_in_time
    assert is_safe(store / "manifests/00000001.json", tmp_path)
