from pathlib import Path

import pyarrow.parquet as pq
import pytest

from wsd_spark.counts.measures import MEASURES

AS_NSP = "--config", Path(__file__).parents[2] / "conf/nsp.toml"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lines(path):
    return sorted(path.read_text().splitlines())


def test_output_equals_that_of_nsp(spark, wsd, data, tmp_path):
    nsp = data / "nsp"
    sets = {
        "plain": [],
        "removed": ["--remove", 2],
        "window5": ["--window", 5, "--stop-words", nsp / "stoplist-nsp.regex", "--min-count", 2],
    }
    for name, flags in sets.items():
        wsd("count", nsp / "input.txt", "--out", "store", "--set", name, *AS_NSP, *flags)
        wsd("export", "store", "pairs", "--set", name, "--to", "out.nsp")
        assert lines(tmp_path / "out.nsp") == lines(nsp / f"{name}.cnt")
    for measure in MEASURES:
        wsd(
            "export", "store", "pairs", "--set=window5", "--measure", measure, "--precision=6", "--to=out.nsp"
        )
        assert lines(tmp_path / "out.nsp") == lines(nsp / f"window5.{measure}")


def test_pattern_files_and_remove(spark, wsd, tmp_path):
    (tmp_path / "in.txt").write_text("don't <b class=x>go</b> don't go\ngo go go home\n")
    (tmp_path / "token").write_text("/\\w+'\\w+/\n/\\w+/\n")
    (tmp_path / "nontoken").write_text("/<[^>]*>/\n")
    flags = [
        "--token-file=token",
        "--nontoken-file=nontoken",
        "--window=2",
        "--stop-words=none",
        "--remove=2",
    ]
    wsd("count", "in.txt", "--out", "store", "--min-count=1", *flags)
    (tmp_path / "token").unlink()  # the store keeps the patterns
    assert "wrote 2 rows" in wsd("export", "store", "pairs", "--words", "GO", "--to", "out.nsp").err
    assert (tmp_path / "out.nsp").read_text() == "5\ndon't<>go<>3 3 5 \ngo<>go<>2 5 5 \n"

    wsd("export", "store", "pairs", "--measure", "dice", "--to", "out.parquet")
    assert {row["word1"]: row["dice"] for row in pq.read_table("out.parquet").to_pylist()} == {
        "don't": 0.75,
        "go": None,
    }
    assert "note: 1 pairs without" in wsd("export", "store", "pairs", "--measure=dice", "--to=out.nsp").err
    assert "for pairs" in wsd("export", "store", "vocabulary", "--to=words.nsp", status=2).err
    assert "tables pairs" in wsd("export", "store", "vocabulary", "--measure=ll", "--to=a.tsv", status=2).err


def test_scoring_a_count_file(wsd, tmp_path):
    (tmp_path / "in.cnt").write_bytes("10\r\nthé<>vert<>2 2 2 \r\n".encode("latin-1"))
    wsd("score", "in.cnt", "--counts-encoding", "latin-1", "--to", "out.nsp")
    assert (tmp_path / "out.nsp").read_text("utf-8") == "10\nthé<>vert<>1 10.0080 2 2 2 \n"
    wsd("score", "out.nsp", "--measure", "LEFTFISHER", "--to", "out.tsv")
    assert lines(tmp_path / "out.tsv") == [
        "thé\tvert\t2\t2\t2\t10\t1",
        "word1\tword2\tn11\tn1p\tnp1\tnpp\tleftFisher",
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--to in.nsp", "is the input"),
        ("--to a.xlsx", "should end in"),
        ("--to a.tsv --rank-cutoff 1", "not ranked"),
        ("--to a.nsp --pmi-exponent 2", "needs --measure pmi"),
    ],
)
def test_mistakes_leave_no_file(wsd, tmp_path, flags, message):
    (tmp_path / "in.nsp").write_text("0\n")
    assert message in wsd("score", "in.nsp", *flags.split(), status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.nsp"]
