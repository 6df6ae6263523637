import errno
import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta

import pytest

from tests.store.conftest import FIRST, SECOND
from tests.store.faults import before_writes
from wsd_spark.engine import progress
from wsd_spark.engine.job import job_on
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import StoreBusyError
from wsd_spark.files import Opener
from wsd_spark.settings.running import SparkSettings
from wsd_spark.store import journal
from wsd_spark.store.folder import numbered_name
from wsd_spark.store.lock import Lock, locked
from wsd_spark.store.store import Snapshot, store_folder
from wsd_spark.store.vacuum import vacuum

ELSEWHERE = {"host": "elsewhere", "kernel": "another"}


@pytest.fixture(params=["disk", "object store"])
def folder(request, tmp_path):
    url = str(tmp_path / "store") if request.param == "disk" else f"memory://{tmp_path.name}/store"
    store = Snapshot.open_or_new(url, Opener())
    store.create()
    return store.publish().folder


def rewrite_newest_entry(folder, **values):
    entries, name = folder / "journal", numbered_name(journal.newest_number(folder))
    entry = json.loads(folder.read_bytes(entries.file(name))) | values
    entries.write_bytes(name, json.dumps(entry, default=str).encode())


def states(folder):
    return [run.state for run in journal.read_runs(folder)]


def test_one_at_a_time(folder):
    with Lock(folder, "update"):
        with pytest.raises(StoreBusyError, match=f"`update` has been writing .* .process {os.getpid()} on"):
            Lock(folder, "vacuum").__enter__()
        assert states(folder) == ["running"]
    with pytest.raises(ValueError, match="a bug"), Lock(folder, "vacuum"):
        raise ValueError("a bug")
    with Lock(folder, "update"):
        assert states(folder) == ["running", "failed", "succeeded"]


def test_of_many_at_the_same_instant_exactly_one_wins(tmp_path):
    store, n_runs = Snapshot.open_or_new(str(tmp_path / "store"), Opener()), 6
    store.create()
    barrier = threading.Barrier(n_runs)

    def contend(_):
        with ExitStack() as held:
            barrier.wait()
            won = False
            with suppress(StoreBusyError):
                won = bool(held.enter_context(Lock(store.folder, "update")))
            barrier.wait()
        return won

    with ThreadPoolExecutor(n_runs) as threads:
        assert [sum(threads.map(contend, range(n_runs))) for _ in range(10)] == [1] * 10
    assert not list(tmp_path.rglob("*.pulse"))


def test_a_run_elsewhere_keeps_the_lock_for_the_lease_and_is_then_shut_out(folder):
    with locked(Snapshot.current(folder), "update") as slow:
        rewrite_newest_entry(folder, **ELSEWHERE, last_seen=datetime.now(UTC) - timedelta(minutes=4))
        with pytest.raises(StoreBusyError, match=r"on elsewhere.* ends by itself at"):
            Lock(folder, "update").__enter__()
        rewrite_newest_entry(folder, last_seen=datetime.now(UTC) - timedelta(minutes=5))
        assert states(folder) == ["killed"]
        with Lock(folder, "vacuum"):
            pass
        with pytest.raises(StoreBusyError, match="took over"):
            slow.publish()
    assert Snapshot.current(folder).manifest.version == 1


@pytest.mark.parametrize(
    ("old", "where"),
    [("last_seen", {}), ("started", {}), ("started", ELSEWHERE)],
    ids=["stopped", "hung", "hung afar"],
)
def test_a_stalled_run_keeps_the_lock_and_raises_an_alarm(folder, wsd, status, old, where):
    with Lock(folder, "vacuum"):
        rewrite_newest_entry(folder, **where, **{old: datetime.now(UTC) - timedelta(days=1)})
        found = status(folder.url)
        assert found["last_run"]["state"] == found["running"]["state"] == "stalled"
        assert "has stalled" in wsd("status", folder.url).out
        said = wsd("update", folder.url, FIRST, status=1).err
    assert f"(process {os.getpid()} on" in said


def test_a_long_run_has_not_stalled_while_its_tasks_finish(folder, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0.01)
    scratch = folder / "work/run-1"
    with Lock(folder, "update"), progress.Step("count", 2, scratch) as step:
        rewrite_newest_entry(folder, started=datetime.now(UTC) - timedelta(days=1))
        assert states(folder) == ["running"]
        scratch.remove()
        assert states(folder) == ["stalled"]
        step.marking(lambda: None)()
        assert any(states(folder) == ["running"] or time.sleep(0.01) for _ in range(3000))


@pytest.mark.parametrize("change", [{}, {"host": "another container"}, {"kernel": "before the reboot"}])
def test_a_dead_run_on_this_machine_frees_the_lock_at_once(folder, change, monkeypatch):
    with Lock(folder, "update") as lock:
        monkeypatch.setattr(lock, "note", lambda **_: False)  # it has no last word
    rewrite_newest_entry(folder, **change)
    with Lock(folder, "update"):
        assert states(folder) == ["running", "killed"]


def test_the_lease_is_renewed(folder, monkeypatch):
    monkeypatch.setattr(journal, "LEASE", timedelta(seconds=0.1))
    with Lock(folder, "update"):
        for _ in range(3000):
            if (run := next(journal.read_runs(folder))).last_seen > run.started:
                break
            time.sleep(0.01)
        assert run.last_seen > run.started


def test_a_damaged_entry_locks_nothing(folder):
    (folder / "journal").write_bytes(numbered_name(7), b"\xff{")
    with Lock(folder, "update") as lock:
        assert lock.number == 8


def test_a_job_stops_if_the_store_changed_before_it_had_work(folder):
    with job_on(Snapshot.current(folder), engine_for(SparkSettings()), command="run") as job:
        job.before.publish()
        with pytest.raises(StoreBusyError, match="changed"):
            job.lock()


@pytest.mark.parametrize("when", ["finished", "manifests"])
def test_a_job_that_was_given_up_for_dead_publishes_nothing(when, changes, wsd, status, tmp_path):
    """The vacuum removes the job's files, and the draft that it is writing."""
    change, store = changes["update"], tmp_path / "store"
    command = change.set_up(store)

    def take_over(number, place, draft):
        if number == change.places.index(when):
            folder = store_folder(str(store), Opener())
            rewrite_newest_entry(folder, **ELSEWHERE, last_seen=datetime.now(UTC) - timedelta(hours=1))
            assert vacuum(folder, 1, lambda _: set())

    with before_writes(take_over):
        assert "took over" in wsd(*command, status=75).err
    assert status(store)["version"] == 1


def test_every_writer_is_refused_and_no_reader(store, wsd, snapshot, status, tmp_path):
    writers = [
        ["update", store, FIRST, SECOND],
        ["count", "--out", store, "--set", "other"],
        ["curate", "hide", store, "bank", 1],
        ["report", store],
        ["rollback", store],
        ["vacuum", store],
    ]
    readers = [
        ["update", store, FIRST, "--dry-run"],
        ["show", store, "bank"],
        ["export", store, "tags", "--to", tmp_path / "tags.tsv"],
        ["verify", store],
    ]
    with Lock(store_folder(str(store), Opener()), "update"):
        before = snapshot(store)
        for command in writers:
            assert "is busy" in wsd(*command, status=75).err
        for command in readers:
            wsd(*command)
        assert status(store)["running"]["pid"] == os.getpid()
        assert snapshot(store) == before


def test_with_nothing_to_do_nothing_is_written(changes, wsd, snapshot, tmp_path):
    """So all these work on a read-only store."""
    store = tmp_path / "store"
    changes["update"].set_up(store)
    before = snapshot(store)
    for command in changes["run"].on(store), ["update", store, FIRST], ["report", store], ["vacuum", store]:
        wsd(*command)
        assert snapshot(store) == before, command


def test_work_on_a_read_only_store_is_refused(store, wsd, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr("wsd_spark.store.folder.write_on_disk", refuse)
    for command in ["count", "--out", store, "--set", "other"], ["rollback", store]:
        assert f"cannot write to {store}: Read-only file system" in wsd(*command, status=2).err
