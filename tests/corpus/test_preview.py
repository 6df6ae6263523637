import gzip

import pytest

from tests.corpus.reading_support import GIGAWORD, zipped
from wsd_spark.engine import job


@pytest.fixture(autouse=True)
def no_engine(monkeypatch):
    monkeypatch.delattr(job.Job, "engine")


def test_a_dry_run_shows_each_kind_with_its_first_document(wsd, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.csv").write_text("id;date;party;text\n7;April 1865;Whig;River \x1bBanks!\n8;soon;Tory;No\n")
    (folder / "b.gz").write_bytes(gzip.compress(GIGAWORD.encode()))
    (folder / "c.zip").write_bytes(
        zipped({"1.txt": "Rain fell.", "2": "<s>\nbanks\tNNS\tbank\n</s>", "3.txt": "So"})
    )
    printed = wsd("ingest", folder, "--dry-run", "--keep-fields", "party", "--out", tmp_path / "store").out
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert {
        f"csv: 1 file, such as {folder}/a.csv",
        *("id 7", "date 1865-04 (a month)", "party Whig", "text River Banks!", "tokens river banks"),
        *(f"gigaword (gzip): 1 file, such as {folder}/b.gz", "source APW"),
        f"text (in an archive): 2 files, such as {folder}/c.zip/1.txt",
        "lemmas bank/NOUN",
        "note: dates that could not be read: 1; such as 'soon', see --date-format",
    } <= set(lines)
    assert not (tmp_path / "store").exists()


def test_a_dry_run_goes_on_past_a_refused_file(wsd, tmp_path):
    (tmp_path / "a.rtf").write_text(r"{\rtf1 River}")
    (tmp_path / "b.txt").write_text("Rain fell.")
    printed = wsd("ingest", tmp_path, "--dry-run", status=2).out
    assert "a.rtf is an RTF file" in printed
    assert "rain fell" in printed
    wsd("ingest", tmp_path, "--dry-run", "--skip-bad-files")


def test_any_other_run_needs_a_store(wsd, tmp_path):
    assert "--out" in wsd("ingest", tmp_path, status=2).err
