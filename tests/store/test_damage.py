"""Damage is never carried into a new version, and what came from the stored text can be repaired."""

import shutil

import pyarrow as pa
import pytest

from tests.deployment.results import assert_same_results
from tests.store.conftest import FIRST, SECOND
from wsd_spark.errors import DamagedStoreError
from wsd_spark.files import Opener
from wsd_spark.store.folder import Folder
from wsd_spark.store.store import Snapshot


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def cut_in_half(content):
    return content[: len(content) // 2]


def damage(store, result, table, how=flip_a_bit):
    path = Snapshot.open(str(store), Opener()).result(result).tables[table][0].path
    (store / path).write_bytes(how((store / path).read_bytes()))
    return path


@pytest.fixture
def first_run(changes, tmp_path):
    return shutil.copytree(changes["run"].after, tmp_path / "store")


@pytest.mark.parametrize("how", [flip_a_bit, cut_in_half])
@pytest.mark.parametrize("protocol", ["", "memory://"])
def test_every_way_of_reading_notices(tmp_path, protocol, how):
    folder, table = Folder(Opener(), f"{protocol}{tmp_path}"), pa.table({"n": range(5000)})
    parquet = folder.write_table("table", table, write_page_checksum=True)
    reads = [
        (folder.write_bytes("bytes", b"counts"), folder.read_bytes),
        (folder.write_arrays("arrays", {"n": pa.array(range(5000))}), lambda f: folder.read_arrays(f, ["n"])),
        (parquet, folder.read_table),
        (parquet, lambda file: folder.read_head(file, 1)),
        (parquet, lambda file: folder.peek(file, ["n"])),
    ]
    for file, read in reads:
        whole = folder.read_bytes(file)
        folder.write_bytes(file.path, how(whole))
        with pytest.raises(DamagedStoreError, match=f"{file.path} is damaged"):
            read(file)
        folder.write_bytes(file.path, whole)
        read(file)


@pytest.mark.parametrize(
    ("result", "table", "how"),
    [
        ("counts/default", "runs", cut_in_half),
        ("counts/default", "runs", flip_a_bit),
        ("tokens", "vocabulary", flip_a_bit),
        ("tags", "sizes", flip_a_bit),
        ("tallies", "tallies", flip_a_bit),
    ],
)
def test_an_update_stops_at_damage_and_goes_on_after_a_repair(first_run, changes, wsd, result, table, how):
    store, path = first_run, damage(first_run, result, table, how)
    assert f"{path} is damaged" in wsd("update", store, FIRST, SECOND, status=1).err
    assert "verify --repair" in wsd("verify", store, status=1).err
    wsd("verify", store, "--repair")
    assert_same_results(store, changes["run"].after)
    wsd("update", store, FIRST, SECOND)
    assert_same_results(store, changes["update"].after)
    wsd("vacuum", store, "--keep", 2)
    wsd("verify", store)


def test_a_repair_after_an_update_keeps_the_senses(store, changes, wsd):
    wsd("curate", "name", store, "bank", 1, "kept")
    for table in "tokens", "runs", "pairs", "tags", "scripts":
        for file in store.glob(f"data/*/{table}/*"):
            file.unlink()
    wsd("verify", store, "--repair")
    wsd("vacuum", store, "--keep", 1)
    wsd("verify", store)
    assert "kept" in wsd("show", store, "bank").out
    assert_same_results(store, changes["update"].after, tables=["vocabulary", "pairs", "vectors", "tags"])


@pytest.mark.parametrize(("result", "table"), [("senses", "models"), ("corpus", "documents")])
def test_other_damage_stops_the_work_and_needs_a_backup(first_run, wsd, status, tmp_path, result, table):
    store, path = first_run, damage(first_run, result, table)
    assert f"{path} is damaged" in wsd("update", store, FIRST, SECOND, status=1).err
    assert "backup" in wsd("verify", store, "--repair", status=1).err
    assert status(store)["version"] == 1


def test_a_damaged_model_is_not_exported(first_run, wsd, tmp_path):
    path = damage(first_run, "senses", "models")
    assert path in wsd("export-model", first_run, "--to", tmp_path / "model", status=1).err
