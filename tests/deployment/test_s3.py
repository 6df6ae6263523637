"""Input and store on an S3 server."""

import csv
import os
import re
import sys

import fsspec
import pyarrow.parquet as pq
import pytest

from tests.deployment.processes import LOOPBACK, free_port, started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import REPOSITORY
from tests.store.faults import before_publishing, held_up
from wsd_spark.corpus.inputs import find_inputs
from wsd_spark.errors import StoreBusyError
from wsd_spark.files import Opener
from wsd_spark.store.journal import read_runs
from wsd_spark.store.lock import Lock
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import files_of

SAMPLE = REPOSITORY / "wsd_spark/sample"
STORE = "s3://news/store"


@pytest.fixture(scope="module")
def options(require, tmp_path_factory):
    """Storage options for a server with the bucket `news`, which holds the sample."""
    require("s3fs")
    require("moto.server")
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "--host", LOOPBACK, "--port", port]
    with started(command, tmp_path_factory.mktemp("s3") / "server.log", env={}) as server:
        server.wait_until(lambda: "Running on" in server.output)
        options = {"endpoint_url": f"http://{LOOPBACK}:{port}", "key": "dummy", "secret": "dummy-secret"}
        s3 = fsspec.filesystem("s3", **options)
        s3.mkdir("news")
        for file in SAMPLE.glob("*.sgml"):
            s3.put_file(file, f"news/dumps/{file.name}")
        yield options


@pytest.fixture(scope="module")
def flags(options):
    return [f"--storage-option={name}={value}" for name, value in options.items()]


@pytest.fixture
def store(spark, wsd, flags):
    """After the first time, the run finds every stage done."""
    wsd("run", "s3://news/dumps", "--out", STORE, *TARGETS, *flags)
    return STORE


@pytest.mark.parametrize("pattern", ["*.txt", "**/*.txt", "", "a.txt"])
def test_a_second_listing_sees_what_others_have_written_since(options, pattern, tmp_path):
    other, folder = fsspec.filesystem("s3", skip_instance_cache=True, **options), f"s3://news/{tmp_path.name}"
    other.pipe_file(f"{folder}/a.txt", b"one")
    find_inputs([f"{folder}/*.txt", folder], Opener(options))
    other.pipe({f"{folder}/a.txt": b"longer", f"{folder}/b.txt": b"two"})
    sizes = [file.size for file in find_inputs([f"{folder}/{pattern}"], Opener(options)).files]
    assert sizes == ([6] if pattern == "a.txt" else [6, 3])


def test_results_equal_those_on_disk(store, options, sample_store):
    assert_same_results(store, sample_store, storage_options=options)


def test_a_rerun_publishes_nothing_and_no_scratch_file_or_secret_is_kept(store, wsd, flags, options):
    wsd("run", "s3://news/dumps", "--out", store, *TARGETS, *flags)
    s3 = fsspec.filesystem("s3", skip_instance_cache=True, **options)
    (manifest,) = s3.find(f"{store}/manifests")
    assert options["secret"].encode() not in s3.cat_file(manifest)
    assert s3.find(f"{store}/work") == []


def test_show_export_and_path(store, wsd, rows, flags, options, sample_store):
    s3 = fsspec.filesystem("s3", skip_instance_cache=True, **options)
    n_tags = len(rows(sample_store, "tags"))
    assert wsd("show", store, "bank", *flags).out == wsd("show", sample_store, "bank").out

    wsd("export", store, "tags", "--to", "s3://news/tags.tsv", *flags)
    with s3.open("news/tags.tsv", "rt") as exported:
        assert len(list(csv.DictReader(exported, delimiter="\t"))) == n_tags

    folder = wsd("path", store, "tags", *flags).out.strip()
    assert folder.startswith(f"{store}/")
    assert len(pq.read_table(folder.removeprefix("s3://"), filesystem=s3)) == n_tags


def test_an_update_whose_requests_overlap(in_process, wsd, flags, options, tmp_path):
    for archive, store in ("s3://news/dumps", "s3://news/grown"), (SAMPLE, tmp_path / "grown"):
        wsd("run", f"{archive}/mpx*", "--out", store, *TARGETS, *flags)
        wsd("update", store, archive, *flags)
    assert_same_results("s3://news/grown", tmp_path / "grown", storage_options=options)
    folder = wsd("path", "s3://news/grown", "tags", *flags).out.strip()
    assert len(fsspec.filesystem("s3", **options).find(folder)) == 2


def test_only_one_of_two_runs_publishes_a_version(options):
    first, second = (Snapshot.open_or_new("s3://news/contested", Opener(options)) for _ in range(2))
    first.create()
    published = first.publish()
    with pytest.raises(StoreBusyError):
        second.publish()
    assert Snapshot.open("s3://news/contested", Opener(options)).manifest == published.manifest


def test_of_two_runs_one_stops_and_a_killed_one_blocks_nothing(in_process, wsd, flags, options, tmp_path):
    store, dumps = (
        "s3://news/unattended",
        ["s3://news/dumps/nwa_eng_202401.sgml", "s3://news/dumps/mpx_eng_202402.sgml"],
    )
    wsd("count", dumps[0], "--out", store, *flags)
    update = ["update", store, *dumps, *flags]
    with held_up(update, before_publishing) as first:
        assert f"process {first.pid} " in wsd(*update, status=75).err
        assert "is busy" in wsd("vacuum", store, *flags, status=75).err
        assert Snapshot.open(store, Opener(options)).manifest.version == 1
    assert "was killed" in wsd("status", store, *flags).out
    wsd(*update)
    wsd("count", *(SAMPLE / dump.rpartition("/")[2] for dump in dumps), "--out", tmp_path / "store")
    assert_same_results(store, tmp_path / "store", tables=["vocabulary", "pairs"], storage_options=options)

    wsd("rollback", store, *flags)
    wsd("vacuum", store, *flags)
    wsd("verify", store, *flags)
    s3 = fsspec.filesystem("s3", skip_instance_cache=True, **options)
    listed = sorted(files_of(Snapshot.open(store, Opener(options)).manifest))
    assert s3.find(f"{store}/data") == [f"news/unattended/{path}" for path in listed]
    s3.pipe_file(f"{store}/{listed[0]}", s3.cat_file(f"{store}/{listed[0]}")[::-1])
    s3.rm_file(f"{store}/{listed[1]}")
    faults = wsd("verify", store, *flags, status=1).out
    assert f"{listed[0]} is damaged" in faults
    assert f"{listed[1]} is missing" in faults


def test_of_two_runs_that_found_the_store_free_one_gets_the_lock(options, monkeypatch):
    store = Snapshot.open_or_new("s3://news/raced", Opener(options))
    store.create()
    with Lock(store.folder, "update"):
        monkeypatch.setattr("wsd_spark.store.journal.refuse_if_busy", lambda folder: 0)
        with pytest.raises(StoreBusyError):
            Lock(store.folder, "vacuum").__enter__()
        assert [run.command for run in read_runs(store.folder)] == ["update"]


def test_a_missing_input_is_named(wsd, flags):
    printed = wsd("ingest", "s3://news/nothing", "--out", "s3://news/unmade", *flags, status=2)
    assert "s3://news/nothing" in printed.err


def test_a_missing_bucket_is_named_and_not_made(wsd, flags, options):
    printed = wsd("ingest", "s3://news/dumps", "--out", "s3://nwes/store", *flags, status=2)
    assert "nwes" in printed.err
    assert not fsspec.filesystem("s3", skip_instance_cache=True, **options).exists("nwes")


@pytest.mark.parametrize(
    "command",
    [
        ["status", STORE],
        ["count", "s3://news/dumps", "--out", "store"],
        ["count", SAMPLE, "--out", "store", "--stop-words", "s3://news/stop.txt"],
    ],
)
def test_missing_credentials_are_named(command, wsd, options, tmp_path, monkeypatch):
    assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"  # or the client would ask that service
    monkeypatch.chdir(tmp_path)
    printed = wsd(*command, f"--storage-option=endpoint_url={options['endpoint_url']}", status=2)
    assert re.search(r"cannot log in to s3://news/\S+: Unable to locate credentials", printed.err)
