"""Archives, and corpora with a file for each text."""

import gzip
import io
import tarfile
from datetime import date

import pytest

from tests.corpus.reading_support import read, texts, zipped
from wsd_spark.errors import InputError

pytestmark = pytest.mark.usefixtures("in_process")

SPEECHES = {"1946/ARG_1946.txt": "\ufeffRiver banks\r\nflooded.\r\n", "1947/NA_1947.txt": "They fell."}
BY_NAME = ("--text-unit", "file", "--name-pattern", r"(?P<country>[A-Z]+)_(?P<date>\d{4})")


def tarred(members, compression=""):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return packed.getvalue()


PACKERS = {
    "zip": zipped,
    "tar": tarred,
    "tgz": lambda members: tarred(members, "gz"),
    "zip in tar": lambda members: tarred({"inner.zip": zipped(members)}, "xz"),
    "gzip in zip": lambda members: zipped({f"{n}.gz": gzip.compress(t.encode()) for n, t in members.items()}),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_a_file_for_each_text_with_its_date_in_its_name(wsd, rows, tmp_path, packer):
    (tmp_path / "in").mkdir()
    clutter = {"__MACOSX/._ARG_1946.txt": "\0\5\26\7", "README.txt": "About"}
    (tmp_path / "in/speeches").write_bytes(PACKERS[packer](SPEECHES | clutter))
    wsd("ingest", tmp_path / "in", "--out", tmp_path / "store", *BY_NAME)
    columns = ("doc_id", "date", "date_precision", "country", "text")
    assert [tuple(map(row.get, columns)) for row in rows(tmp_path / "store", "documents")] == [
        ("ARG_1946", date(1946, 1, 1), "year", "ARG", "River banks\nflooded."),
        ("NA_1947", date(1947, 1, 1), "year", "NA", "They fell."),
    ]


def test_a_pattern_may_reach_into_folders_and_must_match_something(wsd, tmp_path):
    file = tmp_path / "a.zip"
    documents, tally = read(file, zipped(SPEECHES), name_pattern=r"(?<year>\d+)/(?<source>ARG)")
    assert [(d.date, d.source) for d in documents] == [(date(1946, 1, 1), "ARG")] * 2 + [(None, None)]
    assert tally == {"files whose names do not match --name-pattern: such as NA_1947.txt": 1}
    printed = wsd("ingest", file, "--out", tmp_path / "store", "--name-pattern", "(?P<id>x{3})", status=2)
    assert "matches no file's name, such as ARG_1946.txt" in printed.err


@pytest.mark.parametrize(("scheme", "packer"), [("zip", "zip"), ("tar", "tgz")])
def test_a_url_selects_members(tmp_path, scheme, packer):
    (file := tmp_path / "a.packed").write_bytes(PACKERS[packer](SPEECHES))
    for pattern in "1947", "**/NA_*", "1947/NA_1947.txt":
        assert texts(f"{scheme}://{pattern}::{file}") == ["They fell."]
    with pytest.raises(InputError, match="holds no file that matches 1948"):
        read(f"{scheme}://1948::{file}")


@pytest.mark.parametrize("spelling", ["{}", "zip://**::{}", "zip://*.txt::{}"])
def test_an_update_sees_a_correction_of_the_same_size(wsd, rows, tmp_path, spelling):
    file, store = tmp_path / "a.zip", tmp_path / "store"
    file.write_bytes(zipped({"a.txt": "river bank"}))
    wsd("ingest", spelling.format(file), "--out", store)
    file.write_bytes(zipped({"a.txt": "river band"}))
    wsd("update", store, spelling.format(file))
    assert [row["text"] for row in rows(store, "documents")] == ["river band"]


def test_an_update_with_another_selection_loses_nothing_and_doubles_nothing(wsd, rows, tmp_path):
    file, store = tmp_path / "a.zip", tmp_path / "store"
    file.write_bytes(zipped({"a/1.txt": "river bank", "b/1.txt": "rain fell"}))
    wsd("ingest", f"zip://a/1.txt::{file}", "--out", store)
    for selection in "zip://b::", "zip://a/*::", "":
        wsd("update", store, f"{selection}{file}")
        assert sorted(row["text"] for row in rows(store, "documents")) == ["rain fell", "river bank"]


@pytest.mark.parametrize("packer", ["zip", "tar", "tgz"])
def test_a_truncated_archive_is_an_error(tmp_path, packer):
    whole = PACKERS[packer](SPEECHES)
    for end in range(300, 2048, 50) if packer == "tar" else range(30, len(whole), 7):
        with pytest.raises(InputError, match="truncated"):
            read(tmp_path / "a", whole[:end])


def test_a_bad_member_is_named_and_can_be_skipped_alone(wsd, rows, tmp_path):
    file, store = tmp_path / "a.tar", tmp_path / "store"
    word = zipped({"x": "", "[Content_Types].xml": ""})
    file.write_bytes(tarred({"a.jsonl": '{"text": "one"}\n{"te', "b.docx": word, "c.txt": "two"}))
    assert "a.tar/a.jsonl, line 2" in wsd("ingest", file, "--out", store, status=2).err
    wsd("ingest", file, "--out", store, "--skip-bad-files")
    assert [(row["file"], row["text"]) for row in rows(store, "documents")] == [(f"{file}/c.txt", "two")]
    assert len(rows(store, "skipped")) == 2


def test_the_limit_of_nesting(tmp_path):
    nested = zipped({"a": zipped({"b": zipped({"c": "river"})})})
    assert texts(tmp_path / "a", nested) == ["river"]
    with pytest.raises(InputError, match="nested deeper than the limit of 3"):
        read(tmp_path / "a", zipped({"d": nested}))


def test_the_un_debates(data):
    [archive] = data.glob("un-debates/*")
    documents, tally = read(
        archive, text_unit="file", name_pattern=r"(?P<country>[A-Z]+)_\d+_(?P<date>\d{4})"
    )
    assert len({(d.fields["country"], d.date.year) for d in documents}) == 10_568
    assert [note for note in tally if "--join-hyphenated" not in note] == []
