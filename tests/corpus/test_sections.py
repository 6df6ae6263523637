"""A file that many tasks read gives what one task would. The texts are model-written."""

import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd_spark import SAMPLE, Store

pytestmark = pytest.mark.usefixtures("in_process")

LINES = [
    f"Ferry {number} left the quay at dawn, with {'crème ' * (number % 7)}on board." for number in range(200)
]
ENDS = "\n", "\r\n", "\r", "\n\n"
RECORDS = [
    {"text": line, "date": "soon" if number % 9 else "2024-01-02"} for number, line in enumerate(LINES)
]
CONTENTS = {
    "lines.txt": "\ufeff" + "".join(line + ENDS[number % 4] for number, line in enumerate(LINES)),
    "long.txt": "\n".join([LINES[0], " ".join(LINES), LINES[1]]),
    "records.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "news.sgml": (SAMPLE / "nwa_eng_202401.sgml").read_text(encoding="utf-8"),
    "wiki_00": "".join(
        f'<doc id="{n}" url="u" title="T">\nT\n\n{line}\n</doc>\n' for n, line in enumerate(LINES)
    ),
}


def write(file):
    if file.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(RECORDS), file, row_group_size=9)
    else:
        file.write_bytes(CONTENTS[file.name].encode())
    os.utime(file, (0, 0))
    return file


@pytest.mark.parametrize("block", [97, 1000])
@pytest.mark.parametrize("name", [*CONTENTS, "rows.parquet"])
def test_sections_give_the_same_documents_and_notes(name, block, tmp_path, wsd, monkeypatch):
    file = write(tmp_path / name)
    wsd("ingest", file, "--out", tmp_path / "whole")
    monkeypatch.setattr("wsd_spark.corpus.arrivals.BLOCK_BYTES", block)
    monkeypatch.setattr("wsd_spark.corpus.reading_stage._TASK_BYTES", 5000)
    wsd("ingest", file, "--out", tmp_path / "divided")
    whole, divided = Store(tmp_path / "whole"), Store(tmp_path / "divided")
    assert len(list(tmp_path.glob("divided/data/*/documents/*"))) > 1
    assert divided.table("documents")["doc_key"].diff().min() > 0
    assert (
        divided.table("documents")
        .drop(columns="doc_key")
        .equals(whole.table("documents").drop(columns="doc_key"))
    )
    assert divided.table("skipped").equals(whole.table("skipped"))
    assert "only moved: " in wsd("update", tmp_path / "divided", file.rename(tmp_path / f"moved-{name}")).err


def test_a_fault_in_a_late_section_names_its_line_and_spoils_the_whole_file(tmp_path, wsd, monkeypatch):
    monkeypatch.setattr("wsd_spark.corpus.arrivals.BLOCK_BYTES", 1000)
    monkeypatch.setattr("wsd_spark.corpus.reading_stage._TASK_BYTES", 5000)
    bad, good = tmp_path / "bad.jsonl", write(tmp_path / "long.txt")
    bad.write_text(CONTENTS["records.jsonl"] + "\n{oops\n")
    assert "bad.jsonl, line 201: " in wsd("ingest", bad, "--out", tmp_path / "store", status=2).err
    wsd("ingest", bad, good, "--out", tmp_path / "store", "--skip-bad-files")
    store = Store(tmp_path / "store")
    assert len(store.table("documents")) == 3
    assert store.table("skipped")["reason"].str.startswith("bad file").tolist() == [True]
