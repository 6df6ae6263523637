import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from wsd_spark.errors import InputError, StoreBusyError
from wsd_spark.files import Opener
from wsd_spark.store.manifest import Manifest, Recipe, Result
from wsd_spark.store.store import Snapshot


@pytest.fixture(params=["disk", "object store"])
def url(request, tmp_path):
    return str(tmp_path / "store") if request.param == "disk" else f"memory://{tmp_path.name}/store"


def new_store(url):
    store = Snapshot.open_or_new(url, Opener())
    store.create()
    return store


def result(setting, **sources):
    fingerprints = {name: source.fingerprint for name, source in sources.items()}
    recipe = Recipe(stage="test", settings={"setting": setting}, sources=fingerprints)
    return Result(recipe=recipe, fingerprint=recipe.fingerprint, tables={})


def holding(store, setting):
    return replace(store, manifest=store.manifest.with_result("corpus", result(setting)))


def test_of_two_runs_only_the_first_publishes(url):
    store = new_store(url)
    holding(store, "first").publish()
    with pytest.raises(StoreBusyError) as caught:
        holding(store, "second").publish()
    assert caught.value.exit_status == 75
    assert Snapshot.open(url, Opener()).result("corpus") == result("first")


def test_a_finished_stage_is_found_again_but_not_visible(url):
    new_store(url).keep(result(1))
    store = Snapshot.open_or_new(url, Opener())
    assert (store.finished(result(1).recipe), store.finished(result(2).recipe)) == (result(1), None)
    with pytest.raises(InputError, match="no results yet"):
        Snapshot.open(url, Opener())


def test_replacing_a_result_drops_what_came_from_it():
    corpus, other = result(1), result("other")
    counts = result(2, corpus=corpus)
    manifest = Manifest(
        results={"corpus": corpus, "counts": counts, "senses": result(3, counts=counts), "other": other}
    )
    assert manifest.with_result("corpus", corpus) == manifest
    assert list(manifest.with_result("corpus", result(9)).results) == ["corpus", "other"]


def test_a_retried_task_leaves_one_file(url):
    folder = new_store(url).folder / "table"
    files = [folder.write_table("part-0", pa.table({"n": [1, 2]})) for _ in range(2)]
    assert files[0] == files[1]
    assert folder.names() == ["part-0"]
    assert folder.read_table((folder / "copy").link(files[0], "again"))["n"].to_pylist() == [1, 2]


def test_a_failed_write_leaves_no_file(url):
    folder = new_store(url).folder / "table"
    with pytest.raises(pa.ArrowException):
        folder.write_table("part-0", pa.table({"n": [1]}), compression="unknown")
    assert folder.names() == []


@pytest.mark.parametrize("compress", [False, True])
def test_arrays_of_different_lengths_come_back(url, compress):
    folder = new_store(url).folder
    arrays = {"ids": np.arange(3, dtype=np.int32), "none": np.empty(0), "words": pa.array(["é"])}
    words, ids = folder.read_arrays(
        folder.write_arrays("arrays", arrays, compress=compress), ["words", "ids"]
    )
    assert (words.to_pylist(), ids.tolist(), ids.dtype) == (["é"], [0, 1, 2], np.int32)


def test_a_store_from_a_later_release_is_refused(url):
    (new_store(url).folder / "manifests").write_bytes("00000001.json", json.dumps({"format": 99}).encode())
    with pytest.raises(InputError, match="format 99"):
        Snapshot.open(url, Opener())
