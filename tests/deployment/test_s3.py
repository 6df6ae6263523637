"""Input and store on an S3 server."""

import csv
import sys

import fsspec
import pyarrow.parquet as pq
import pytest

from tests.deployment.processes import LOOPBACK, free_port, started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import REPOSITORY
from wsd_spark.errors import StoreBusyError
from wsd_spark.files import Opener
from wsd_spark.store.store import Store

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
        for file in (REPOSITORY / "wsd_spark/sample").glob("*.sgml"):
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


def test_only_one_of_two_runs_publishes_a_version(options):
    first, second = (Store.open_or_new("s3://news/contested", Opener(options)) for _ in range(2))
    first.create()
    published = first.publish()
    with pytest.raises(StoreBusyError):
        second.publish()
    assert Store.open("s3://news/contested", Opener(options)).manifest == published.manifest


def test_a_missing_input_is_named(wsd, flags):
    printed = wsd("ingest", "s3://news/nothing", "--out", "s3://news/unmade", *flags, status=2)
    assert "s3://news/nothing" in printed.err


def test_a_missing_bucket_is_named_and_not_made(wsd, flags, options):
    printed = wsd("ingest", "s3://news/dumps", "--out", "s3://nwes/store", *flags, status=2)
    assert "nwes" in printed.err
    assert not fsspec.filesystem("s3", skip_instance_cache=True, **options).exists("nwes")
