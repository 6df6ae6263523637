"""Input and store on SFTP, and on stand-ins for HDFS and Azure that have the quirks of the real ones."""

import errno
import shutil
import socket
import sys
from pathlib import Path

import fsspec
import pyarrow.fs
import pytest
from fsspec.implementations.arrow import ArrowFSWrapper
from fsspec.implementations.memory import MemoryFileSystem
from fsspec.registry import _registry

from tests.deployment.processes import LOOPBACK, free_port, started
from tests.deployment.results import assert_same_results
from wsd_spark import SAMPLE
from wsd_spark.corpus.inputs import find_inputs
from wsd_spark.files import Opener

FIRST, SECOND = "nwa_eng_202401.sgml", "mpx_eng_202402.sgml"
PASSWORD = "s3cr@t:1"
NO_KEYS = ("--storage-option=allow_agent=false", "--storage-option=look_for_keys=false")


class Hdfs(ArrowFSWrapper):
    """fsspec's HDFS, over a disk in place of libhdfs."""

    protocol = "hdfs"

    def __init__(self):
        super().__init__(pyarrow.fs.LocalFileSystem())

    def rm(self, path, recursive=False):
        super().rm(self._existing(path), recursive)

    def rm_file(self, path):
        super().rm_file(self._existing(path))

    def _existing(self, path):
        if not self.exists(path):
            raise OSError(errno.EIO, "HDFS Delete failed")
        return path


class Abfs(MemoryFileSystem):
    """As in adlfs, the path of abfs://CONTAINER@ACCOUNT/news leaves out the account."""

    protocol = "abfs"

    @classmethod
    def _strip_protocol(cls, path):
        parts = fsspec.utils.infer_storage_options(path)
        path = f"/{parts['username']}{parts['path']}" if "username" in parts else path
        return super()._strip_protocol(path)


@pytest.fixture(scope="module")
def sftp(require, tmp_path_factory):
    """The server's host and port, and the folder that it serves."""
    require("asyncssh")
    require("paramiko")
    folder, port = tmp_path_factory.mktemp("sftp"), free_port()
    command = [sys.executable, Path(__file__).with_name("sftp_server.py"), folder, port, PASSWORD]
    with started(command, tmp_path_factory.mktemp("server") / "log", env={}) as server:
        server.wait_until(lambda: "listening" in server.output)
        yield f"{LOOPBACK}:{port}", folder


def live_through_two_nights(wsd, url, folder, tmp_path, *flags):
    """``url`` leads to ``folder``. Returns all that the commands printed."""
    news, store = f"{url}/news", f"{url}/stores/news"
    (folder / "news").mkdir()
    shutil.copy(SAMPLE / FIRST, folder / "news")
    printed = [wsd("count", news, "--out", store, *flags)]
    shutil.copy(SAMPLE / SECOND, folder / "news")
    printed += [
        wsd("update", store, news, *flags),
        wsd("path", store, "documents", *flags),
        wsd("export", store, "pairs", "--to", f"{url}/exports/pairs.tsv", *flags),
        wsd("vacuum", store, "--keep", 1, *flags),
        wsd("verify", store, *flags),
        wsd("status", store, *flags),
        wsd("status", store, "--json", *flags),
        wsd("update", store, f"{url}/nothing", *flags, status=2),
    ]
    wsd("count", folder / "news", "--out", tmp_path / "local")
    assert_same_results(folder / "stores/news", tmp_path / "local", tables=["vocabulary", "pairs"])
    assert (folder / "exports/pairs.tsv").stat().st_size
    return "".join(out + err for out, err in printed)


def test_on_sftp_the_password_is_neither_printed_nor_stored(in_process, wsd, rows, sftp, tmp_path):
    host, folder = sftp
    printed = live_through_two_nights(wsd, f"sftp://ann:{PASSWORD}@{host}", folder, tmp_path, *NO_KEYS)
    assert f"sftp://ann@{host}/news/{FIRST}" in printed
    assert "s3cr" not in printed
    assert not [file for file in folder.rglob("*") if file.is_file() and b"s3cr" in file.read_bytes()]
    files = {row["file"] for row in rows(folder / "stores/news", "documents")}
    assert files == {f"sftp://ann@{host}/news/{name}" for name in (FIRST, SECOND)}


def test_spark_s_tasks_get_the_password(spark, wsd, sftp):
    host, folder = sftp
    shutil.copy(SAMPLE / FIRST, folder)
    url = f"sftp://bob:{PASSWORD}@{host}"
    assert "documents" in wsd("ingest", f"{url}/{FIRST}", "--out", f"{url}/by-spark", *NO_KEYS).err


@pytest.mark.parametrize(("password", "why"), [("wrong", "cannot log in"), ("wrong/one", "storage option")])
def test_a_password_that_fails_is_not_printed(wsd, sftp, password, why):
    printed = wsd("status", f"sftp://eve:{password}@{sftp[0]}/store", *NO_KEYS, status=2).err
    assert why in printed
    assert "wrong" not in printed


def test_a_server_that_is_down_is_worth_another_try(require, wsd):
    require("paramiko")
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))  # holds the port, and does not listen
        url = f"sftp://{LOOPBACK}:{deaf.getsockname()[1]}/store"
        assert "cannot reach" in wsd("status", url, *NO_KEYS, status=1).err


def test_on_hdfs(in_process, wsd, tmp_path, monkeypatch):
    monkeypatch.setitem(_registry, "hdfs", Hdfs)
    live_through_two_nights(wsd, f"hdfs://namenode.invalid:8020{tmp_path}", tmp_path, tmp_path)


@pytest.mark.parametrize("named", ["", "/", "/news", "/news/", "/news/*.txt", "/*/a.txt", "/news/a.txt"])
def test_an_azure_url_keeps_its_container_and_account(named, monkeypatch):
    monkeypatch.setitem(_registry, "abfs", Abfs)
    container = "abfs://text@account.invalid"
    Abfs().pipe_file("/text/news/a.txt", b"river bank")
    (file,) = find_inputs([container + named], Opener()).files
    assert file.url == f"{container}/news/a.txt"
