"""Files that are unreadable, bad, half uploaded or oddly named: none is lost, and none counts twice."""

import errno
import os
import time

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.local import LocalFileOpener

from tests.engines import forbid_spark
from wsd_spark.corpus import arrivals, reading_stage
from wsd_spark.errors import InputError

pytestmark = pytest.mark.usefixtures("in_process")

BAD = '{"text": "lost"}\n{oops\n{"text": "lost"}\n'


def deliver(path, text, *, age=3600):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    os.utime(path, (time.time() - age,) * 2)
    return path


@pytest.fixture
def archive(tmp_path):
    return deliver(tmp_path / "archive/one.txt", "first text").parent


@pytest.fixture
def store(in_process, wsd, archive, tmp_path):
    wsd("count", archive, "--out", tmp_path / "store")
    return tmp_path / "store"


@pytest.fixture
def texts(rows):
    return lambda store: sorted(row["text"] for row in rows(store, "documents"))


def fail_reads(patch, name, number, *, after):
    """The storage fails once ``after`` reads of the file have gone well."""
    n_reads = iter(range(1000))

    def read(file, *size):
        if file.path.endswith(name) and next(n_reads) >= after:
            raise OSError(number, os.strerror(number))
        return file.f.read(*size)

    patch.setattr(LocalFileOpener, "read", read)


@pytest.mark.parametrize(("number", "after"), [(errno.EACCES, 0), (errno.EBUSY, 2), (errno.EIO, 4)])
def test_a_passing_fault_is_not_skipped_and_is_tried_again(wsd, archive, store, texts, number, after):
    pq.write_table(pa.table({"text": ["second text"]}), archive / "two")
    os.utime(archive / "two", (1, 1))
    with pytest.MonkeyPatch.context() as patch:
        fail_reads(patch, "/two", number, after=after)
        said = wsd("update", store, archive, "--skip-bad-files", status=1).err
    assert f"cannot read {archive}/two: {os.strerror(number)}" in said
    wsd("update", store, archive)
    assert texts(store) == ["first text", "second text"]


def test_a_file_that_vanishes_during_a_run_is_not_called_bad(wsd, archive, tmp_path, monkeypatch):
    two = deliver(archive / "two.txt", "second text")
    open_streams = reading_stage.open_streams
    monkeypatch.setattr(
        reading_stage,
        "open_streams",
        lambda *arguments: two.unlink(missing_ok=True) or open_streams(*arguments),
    )
    assert "vanished" in wsd("count", archive, "--out", tmp_path / "store", "--skip-bad-files", status=1).err


def test_a_broken_link_can_be_skipped_until_it_is_mended(wsd, archive, store, texts, tmp_path):
    (archive / "two.txt").symlink_to(tmp_path / "target")
    wsd("update", store, archive, "--skip-bad-files")
    assert "nothing new" in wsd("update", store, archive).err
    deliver(tmp_path / "target", "second text")
    wsd("update", store, archive)
    assert texts(store) == ["first text", "second text"]


def test_a_file_that_an_earlier_release_could_not_read_is_tried_again(wsd, archive, store, texts):
    def unreadable(*_):
        raise InputError("cannot read two.txt: Permission denied")

    deliver(archive / "two.txt", "second text")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading_stage, "digest", lambda *_: "")
        patch.setattr(reading_stage, "open_streams", unreadable)
        wsd("update", store, archive, "--skip-bad-files")
    wsd("update", store, archive)
    assert texts(store) == ["first text", "second text"]


@pytest.mark.parametrize("name", ["new.txt", "one.txt"])
def test_a_bad_file_is_named_by_each_update_and_read_only_when_it_changes(wsd, archive, store, texts, name):
    deliver(archive / name, BAD)
    wsd("update", store, archive, "--skip-bad-files")
    with pytest.MonkeyPatch.context() as patch:
        forbid_spark(patch)
        patch.setattr(arrivals, "open_input", lambda *_: pytest.fail("it was read"))
        said = wsd("update", store, archive, "--forget-missing").err
    assert f"skipped as bad, until it changes: {archive / name}" in said
    assert texts(store) == ["first text"]

    deliver(archive / name, BAD, age=60)
    assert f"{name}, line 2" in wsd("update", store, archive, status=2).err
    deliver(archive / name, "mended text")
    wsd("update", store, archive)
    assert wsd("update", store, archive).err == "nothing new: the store is up to date\n"
    assert texts(store) == ["first text", "mended text"][name == "one.txt" :]


@pytest.mark.parametrize("is_setting", [False, True])
def test_the_flag_of_an_update_holds_for_that_update_alone(wsd, archive, tmp_path, is_setting):
    store, flags = tmp_path / "store", ["--no-skip-bad-files", "--skip-bad-files"]
    wsd("count", archive, "--out", store, flags[is_setting])
    deliver(archive / "two.txt", "second text" if is_setting else BAD)
    wsd("update", store, archive, flags[not is_setting])
    deliver(archive / "three.txt", BAD + "\n")
    wsd("update", store, archive, status=0 if is_setting else 2)


def test_a_run_does_not_inherit_what_an_update_skipped(wsd, archive, store):
    deliver(archive / "two.txt", BAD)
    wsd("update", store, archive, "--skip-bad-files")
    assert "two.txt, line 2" in wsd("count", archive, "--out", store, status=2).err


@pytest.mark.parametrize("by_name", [False, True])
def test_a_first_run_leaves_an_upload_as_an_update_would(wsd, archive, texts, tmp_path, by_name):
    store, upload = tmp_path / "store", deliver(archive / "two.txt.part", "second text")
    inputs = sorted(archive.iterdir()) if by_name else [archive]
    assert f"{upload} seems to be still uploading" in wsd("count", *inputs, "--out", store).err
    assert texts(store) == ["first text"]


def test_an_upload_that_was_asked_for_gives_way_to_the_finished_file(wsd, archive, texts, tmp_path):
    store, upload = tmp_path / "store", deliver(archive / "two.txt.part", "second text")
    wsd("count", upload, "--out", store)
    deliver(upload.rename(archive / "two.txt"), "second text\nits end")
    wsd("update", store, archive)
    assert texts(store) == ["first text", "its end", "second text"]


@pytest.mark.parametrize(
    "name",
    ["Jan 5, 2024.txt", "x[1].txt", "a::b.txt", os.fsdecode(b"caf\xe9.txt"), r"caf\xe9.txt"],
    ids=ascii,
)
def test_a_file_of_any_name_is_read_and_forgotten(wsd, archive, store, texts, name):
    odd = deliver(archive / name, "second text")
    deliver(archive / "x1.txt", "third text")
    wsd("update", store, odd)
    wsd("update", store, archive)
    assert texts(store) == ["first text", "second text", "third text"]
    assert "nothing new" in wsd("update", store, archive).err
    odd.unlink()
    wsd("update", store, "--forget", name)
    assert texts(store) == ["first text", "third text"]


def test_commas_still_separate_the_files_to_forget(wsd, archive, store, texts):
    wsd("update", store, deliver(archive / "a", "a text"), deliver(archive / "b", "b text"))
    assert "no file a, c;" in wsd("update", store, "--forget", "a, c", status=2).err
    wsd("update", store, "--forget", "a,b")
    assert texts(store) == ["first text"]


@pytest.mark.parametrize("protocol", ["", "memory://"])
def test_two_colons_in_a_path_are_part_of_its_name(wsd, tmp_path, protocol):
    root = f"{protocol}{tmp_path}/news::2024"
    fs = fsspec.filesystem(protocol[:-3] or "file", auto_mkdir=True)
    fs.pipe_file(f"{root}/in/a::b.txt", b"red fox")
    wsd("count", f"{root}/in", "--out", f"{root}/store")
    assert "fox: 1 occurrence" in wsd("show", f"{root}/store", "fox").out


def test_a_store_whose_path_is_not_utf8_is_refused(wsd, archive, tmp_path):
    said = wsd("count", archive, "--out", tmp_path / os.fsdecode(b"caf\xe9"), status=2).err
    assert r"caf\xe9 is not" in said
