"""status, verify, rollback and vacuum."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import click
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.deployment.results import assert_same_results
from tests.store.conftest import FIRST, SECOND
from tests.store.faults import at_write, held_up
from wsd_spark.cli.main import cli
from wsd_spark.store.folder import Folder


def listed(store, version):
    manifest = json.loads((store / f"manifests/{version:08}.json").read_text())
    tables = (table for result in manifest["results"].values() for table in result["tables"].values())
    return {file["path"] for table in tables for file in table}


def files(store, folder):
    return {str(file.relative_to(store)) for file in (store / folder).rglob("*") if file.is_file()}


def versions(status):
    return [version["version"] for version in status["versions"]]


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def test_status(store, wsd, status, rows):
    found, n_documents = status(store), len(rows(store, "documents"))
    assert (found["format"], found["version"], versions(found), found["running"]) == (2, 2, [2, 1], None)
    assert found["versions"][1]["documents"] < found["versions"][0]["documents"] == n_documents
    assert found["inputs"] == [
        {"file": str(file), "size": file.stat().st_size, "state": "read"} for file in (FIRST, SECOND)
    ]
    assert found["settings"]["vectors/default"]["dimensions"] == 16
    run = found["last_run"]
    assert (run["command"], run["state"], run["version"]) == ("update", "succeeded", 2)
    assert run["stages"]["tags"]["counters"]["occurrences"] == len(rows(store, "tags"))
    assert not {"pulse", "kernel"} & run.keys()
    text = wsd("status", store).out
    for expected in "version 2", "running: nothing", str(SECOND), "window=6", f"{n_documents} documents":
        assert expected in text


def test_a_failure_shows_until_its_command_succeeds(store, wsd, status, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_bytes(b'{"text": "a"}\n\xff\xfe\x00{\n{"text": "b"}\n')
    error = wsd("update", store, bad, status=2).err.splitlines()[-1]
    wsd("curate", "name", store, "bank", 1, "first")
    wsd("vacuum", store, "--keep", 1)
    found = status(store)
    assert [run["command"] for run in found["runs"]] == ["vacuum", "curate", "update", "update", "run"]
    run = found["last_run"]
    assert (run["state"], run["stage"], f"wsd-spark: {run['error']}") == ("failed", "corpus", error)
    assert f"error: {run['error']}" in wsd("status", store).out

    wsd("tag", store)
    assert status(store)["last_run"] == run
    assert "nothing new" in wsd("update", store, FIRST, SECOND).err
    assert status(store)["last_run"]["state"] == "succeeded"


@pytest.mark.parametrize(
    ("damage", "problem", "shows_in_size"),
    [
        (Path.unlink, "is missing", True),
        (lambda file: file.write_bytes(file.read_bytes()[:10]), "is damaged: it has 10 bytes", True),
        (flip_a_bit, "is damaged: its checksum has changed", False),
    ],
)
def test_verify_finds_damage_in_any_file(store, wsd, damage, problem, shows_in_size):
    paths = listed(store, 1) | listed(store, 2)
    assert f"ok: the {len(paths)} files" in wsd("verify", store).out
    for path in paths:
        damage(store / path)
    lines = wsd("verify", store, status=1).out.splitlines()
    assert {line.split()[0] for line in lines if problem in line} == paths
    wsd("verify", store, "--quick", status=int(shows_in_size))


def test_the_advice_of_verify_mends_the_store(changes, store, wsd):
    path = min(path for path in listed(store, 2) - listed(store, 1) if "/documents/" in path)
    flip_a_bit(store / path)
    printed = wsd("verify", store, status=1)
    assert printed.out == f"{path} is damaged: its checksum has changed (version 2)\n"
    assert "return to version 1: rollback, then vacuum" in printed.err
    for command in ["rollback", store], ["vacuum", store], changes["update"].on(store), ["verify", store]:
        wsd(*command)
    assert_same_results(store, changes["update"].after)


def test_damage_to_an_old_version_stops_a_rollback_and_goes_with_a_vacuum(store, wsd):
    path = min(listed(store, 1) - listed(store, 2))
    (store / path).unlink()
    assert f"{path} is missing" in wsd("rollback", store, status=1).err
    assert "vacuum --keep 1" in wsd("verify", store, status=1).err
    wsd("vacuum", store, "--keep", 1)
    wsd("verify", store)


def test_a_reader_names_a_damaged_file(store, wsd):
    for file in store.glob("data/*/senses/*"):
        file.write_bytes(b"PAR1")
    assert "senses/part-00000.parquet is damaged" in wsd("show", store, "bank", status=1).err


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"format": "1"}', b'{"format": 1}'])
def test_a_rollback_leaves_a_damaged_manifest_behind(changes, store, wsd, snapshot, content):
    (store / "manifests/00000002.json").write_bytes(content)
    before = snapshot(store)
    assert wsd("verify", store, status=1).out == "manifests/00000002.json is damaged (version 2)\n"
    for command in ["vacuum", store], ["show", store, "bank"], ["status", store]:
        assert "wsd-spark rollback" in wsd(*command, status=1).err
    assert snapshot(store) == before
    wsd("rollback", store)
    assert_same_results(store, changes["run"].after)
    wsd("verify", store)


def test_the_loss_of_the_newest_manifest_is_noticed(changes, store, wsd):
    (store / "manifests/00000002.json").unlink()
    assert wsd("verify", store, status=1).out == "manifests/00000002.json is missing (version 2)\n"
    assert "nothing was removed" in wsd("vacuum", store, status=1).err
    wsd(*changes["update"].on(store))
    wsd("verify", store)


def test_rollbacks_go_back_along_the_line_of_versions(changes, store, wsd, status):
    wsd("curate", "name", store, "bank", 1, "undone")
    written = {file: file.read_bytes() for file in store.glob("manifests/*")}
    assert "undid version 3: the store is as it was in version 2" in wsd("rollback", store).err
    assert "undone" not in wsd("show", store, "bank").out
    wsd("curate", "name", store, "bank", 1, "later")
    assert versions(status(store)) == [5, 4, 1]
    wsd("rollback", store)
    assert_same_results(store, changes["update"].after)
    wsd("rollback", store)
    assert_same_results(store, changes["run"].after)
    assert (store / "report.html").read_bytes() == (changes["run"].after / "report.html").read_bytes()
    assert "no earlier version" in wsd("rollback", store, status=2).err
    assert status(store)["version"] == 7
    assert {file: file.read_bytes() for file in written} == written


def test_a_finished_stage_that_has_lost_a_file_is_done_again(changes, store, wsd):
    lost = listed(store, 2) - listed(store, 1)
    wsd("rollback", store)
    for path in lost:
        (store / path).unlink()
    wsd(*changes["update"].on(store))
    assert_same_results(store, changes["update"].after)


@pytest.fixture
def littered(store, wsd):
    """With a view of each of three versions, a killed refresh's leftovers, and a file of the user's."""
    for name in "old", "new":
        wsd("curate", "name", store, "bank", 1, name)
        wsd("path", store, "senses")
    with held_up(["update", store, "--refresh"], at_write(12)):
        pass
    (store / "notes.txt").write_text("mine")
    assert files(store, "work")
    assert files(store, "data") > set().union(*(listed(store, version) for version in (1, 2, 3, 4)))
    return store


def test_vacuum_leaves_exactly_what_is_used(littered, changes, wsd, snapshot, status):
    store = littered
    views = {Path(wsd("path", store, table).out.strip()) for table in ("senses", "documents")}
    before = snapshot(store)
    plan = wsd("vacuum", store, "--keep", 1, "--dry-run").out
    assert snapshot(store) == before
    assert wsd("vacuum", store, "--keep", 1).err == plan.replace("would remove", "removed")

    assert files(store, "manifests") == {"manifests/00000004.json"}
    assert files(store, "data") == listed(store, 4)
    assert set(store.glob("views/*")) == views
    assert not files(store, "work") | set(store.glob("journal/*.pulse"))
    assert all(any(folder.iterdir()) for folder in store.glob("data/**/"))
    for entry in store.glob("finished/*"):
        tables = json.loads(entry.read_text())["tables"].values()
        assert {file["path"] for table in tables for file in table} <= listed(store, 4)
    assert (store / "notes.txt").read_text() == "mine"
    assert "nothing to remove" in wsd("vacuum", store, "--keep", 1).err
    assert "removed by a vacuum" in wsd("rollback", store, status=2).err
    wsd(*changes["refresh"].on(store))
    assert_same_results(store, changes["refresh"].after, tables=["pairs", "vectors", "tags"])


def test_by_default_two_rollbacks_still_work(littered, changes, wsd, status):
    wsd("vacuum", littered)
    assert versions(status(littered)) == [4, 3, 2]
    assert len(list(littered.glob("views/senses-*"))) == 2
    for _ in range(2):
        wsd("rollback", littered)
    assert_same_results(littered, changes["update"].after)


def test_a_vacuum_that_is_killed_leaves_a_whole_store(littered, changes, wsd):
    @contextmanager
    def after_some_files(hold):
        remove_files = Folder.remove_files

        def remove_some(folder, paths):
            remove_files(folder, paths[: max(1, len(paths) * 3 // 4)])
            hold()

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Folder, "remove_files", remove_some)
            yield

    while files(littered, "work"):  # it goes last
        with held_up(["vacuum", littered, "--keep", 1], after_some_files):
            pass
        wsd("verify", littered, "--quick")
        for entry in littered.glob("finished/*"):
            tables = json.loads(entry.read_text())["tables"].values()
            assert all((littered / file["path"]).exists() for table in tables for file in table)
    assert files(littered, "data") == listed(littered, 4)
    assert_same_results(littered, changes["update"].after, tables=["documents", "pairs", "tags"])


def test_a_folder_from_path_is_whole_or_unreadable(wsd, rows, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.in_process.local_task_memory", lambda _: 1 << 19)  # several parts
    store = tmp_path / "store"
    wsd("count", FIRST, SECOND, "--out", store)
    old = wsd("path", store, "documents").out.strip()
    wsd("update", store, "--forget", FIRST)
    n_left = len(rows(store, "documents"))
    assert pq.read_table(old).num_rows > n_left
    wsd("vacuum", store, "--keep", 1)
    assert "nothing to remove" in wsd("vacuum", store, "--keep", 1).err
    with pytest.raises(pa.ArrowInvalid, match="incomplete-after-vacuum"):
        pq.read_table(old)
    with pytest.raises(duckdb.Error, match="incomplete-after-vacuum"):
        duckdb.read_parquet(f"{old}/*.parquet").fetchall()
    assert len(rows(store, "documents")) == n_left

    wsd("count", FIRST, "--out", store)
    wsd("vacuum", store, "--keep", 1)
    assert not Path(old).exists()


def test_vacuum_keeps_a_folder_that_was_moved_and_linked(store, wsd, tmp_path):
    folder = store / Path(*Path(min(listed(store, 2))).parts[:2])
    folder.symlink_to(shutil.move(folder, tmp_path / "elsewhere"))
    wsd("vacuum", store, "--keep", 1)
    wsd("verify", store)


def test_vacuum_shortens_the_journal_but_keeps_the_last_run(store, wsd, status, monkeypatch):
    monkeypatch.setattr("wsd_spark.store.vacuum._RUNS_KEPT", 2)
    for name in "ab":
        wsd("curate", "name", store, "bank", 1, name)
    wsd("vacuum", store)
    assert [run["command"] for run in status(store)["runs"]] == ["vacuum", "curate", "update"]


def commands_on_a_store(group, store, words=()):
    """A call of each command that takes a store, with something plausible for all that it requires."""
    values = {"store": store, "out": store, "inputs": FIRST, "table": "tags", "word": "bank"}
    values |= {"instances": "instances.tsv", "key": "out.key", "to": "out.tsv"}
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_on_a_store(command, store, [name])
        elif any(parameter.metavar == "STORE" or parameter.name == "store" for parameter in command.params):
            call = [*words, name]
            for parameter in command.params:
                if parameter.required or parameter.name in ("store", "inputs", "out"):
                    call += parameter.opts[:1] if isinstance(parameter, click.Option) else []
                    call.append(values.get(parameter.name, 1))
            yield call


def test_every_command_refuses_a_newer_format(store, wsd, snapshot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("instances.tsv").write_text("id\tword\tcontext\n1\tbank\tthe river bank\n")
    (store / "manifests/00000003.json").write_text('{"format": 99, "results": "anything"}')
    before = snapshot(store)
    calls = list(commands_on_a_store(cli, store))
    assert {"run", "update", "curate", "status", "verify", "rollback", "vacuum"} < {call[0] for call in calls}
    for call in calls:
        assert "has store format 99, and this release reads up to 2" in wsd(*call, status=2).err, call
    assert snapshot(store) == before


@pytest.mark.parametrize("command", ["status", "verify", "rollback", "vacuum"])
def test_a_folder_that_is_no_store_is_left_alone(command, wsd, tmp_path):
    assert "there is no store" in wsd(command, tmp_path / "nothing", status=2).err
    (tmp_path / "data").write_text("mine")
    assert "is not a store" in wsd(command, tmp_path, status=2).err
    assert [file.name for file in tmp_path.iterdir()] == ["data"]


def test_none_of_them_needs_spark(store):
    script = (
        "import sys, wsd_spark\n"
        "for command in 'status', 'verify', 'rollback', 'vacuum':\n"
        "    assert wsd_spark.main([command, sys.argv[1]]) == 0\n"
        "assert 'pyspark' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, store], check=True, capture_output=True)
