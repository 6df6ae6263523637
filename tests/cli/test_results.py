import csv
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd_spark.files import Opener
from wsd_spark.tables.export import export_rows

COLUMNS = {
    "documents": "doc_key doc_id date source file text",
    "vocabulary": "word count",
    "pairs": "word1 word2 n11 n1p np1 npp g2",
    "vectors": "word vector",
    "senses": "word sense count label examples",
    "tags": "doc_key start end word sense confidence",
}


def read_tsv(file):
    with file.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


@pytest.mark.parametrize("table", COLUMNS)
def test_every_table_is_exported_with_its_promised_columns(wsd, rows, sample_store, tmp_path, table):
    for name in "out.parquet", "out.tsv":
        wsd("export", sample_store, table, "--to", tmp_path / name)
    expected, promised = rows(sample_store, table), COLUMNS[table].split()
    unnamed = {"name": None} if table == "senses" else {}
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [row | unnamed for row in expected]
    assert list(expected[0])[: len(promised)] == promised
    assert [row[promised[0]] for row in read_tsv(tmp_path / "out.tsv")] == [
        str(row[promised[0]]) for row in expected
    ]


def test_a_concordance_has_the_text_around_each_tag(wsd, rows, sample_store, tmp_path):
    wsd("export", sample_store, "concordance", "--words", "Bank", "--to", tmp_path / "lines.parquet")
    lines = pq.read_table(tmp_path / "lines.parquet").to_pylist()
    documents = {row["doc_key"]: row for row in rows(sample_store, "documents")}
    assert len(lines) == sum(tag["word"] == "bank" for tag in rows(sample_store, "tags"))
    for line in lines:
        document = documents[line["doc_key"]]
        assert (line["match"].lower(), line["date"], line["source"]) == (
            "bank",
            document["date"],
            document["source"],
        )
        assert document["text"][: line["start"]].endswith(line["left"].removeprefix("… "))
        assert document["text"][line["end"] :].startswith(line["right"].removesuffix(" …"))


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    cells = ["=1+1", "@cell", "-", 'tab\t"quote"\nline', "plain"]
    export_rows(iter([pa.table({"text": cells, "n": [-1.5] * 5})]), str(tmp_path / "out.tsv"), Opener())
    assert read_tsv(tmp_path / "out.tsv") == [
        {"text": text, "n": "-1.5"} for text in ["'=1+1", "'@cell", *cells[2:]]
    ]


def test_show_prints_senses_and_collocations(wsd, rows, sample_store):
    shown = wsd("show", sample_store, "BANK").out
    assert shown.startswith("bank: 104 occurrences")
    assert all(row["label"][:40] in shown for row in rows(sample_store, "senses") if row["word"] == "bank")
    assert "central bank" in shown
    assert "no senses induced" in wsd("show", sample_store, "river").out
    assert "near spellings: bank" in wsd("show", sample_store, "bnak", status=2).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pairs", "--to", "out.xlsx"], "should end in"),
        (["concordance", "--to", "out.tsv"], "needs --words"),
        (["documents", "--words", "bank", "--to", "out.tsv"], "a table that has words"),
    ],
)
def test_a_refused_export_leaves_no_file(wsd, sample_store, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in wsd("export", sample_store, *arguments, status=2).err
    assert not list(tmp_path.iterdir())


def test_reading_results_needs_no_spark(sample_store, tmp_path):
    commands = [["show", "bank"], ["path", "tags"], ["export", "senses", "--to", str(tmp_path / "out.tsv")]]
    script = f"""import sys, wsd_spark
assert [wsd_spark.main([name, {str(sample_store)!r}, *rest]) for name, *rest in {commands}] == [0, 0, 0]
assert "pyspark" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_token_of_a_megabyte_is_shown_shortened(wsd, in_process, tmp_path):
    lines = [f"bank {'x' * 1_000_000} {word}" for word in ("river", "loan", "mud")] + ["red fox ran"] * 20
    (tmp_path / "text").write_text("\n".join(lines))
    wsd("run", tmp_path / "text", "--out", tmp_path / "store", "--targets", "bank", "--min-occurrences", 3)
    for command in "show", "neighbours":
        printed = wsd(command, tmp_path / "store", "bank").out
        assert "xxx…" in printed
        assert len(printed) < 5000
