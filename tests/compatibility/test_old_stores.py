"""Every release must open the stores that earlier ones wrote. `make_store.py` made them."""

import json
import re
import shutil

import pyarrow.parquet as pq
import pytest

from tests.compatibility.make_store import CORPUS, ONLY_TAGGED, SAMPLE, SENSE_NAME, archive_of
from tests.deployment.results import assert_same_results
from wsd_spark.store.manifest import FORMAT

FORMAT_1_TABLES = [
    *("documents", "skipped", "vocabulary", "pairs", "vectors", "singular_values"),
    *("senses", "sense_history", "curation", "tags", "concordance", "trends"),
]


@pytest.fixture(params=range(1, FORMAT + 1), ids="format {}".format)
def store(request, in_process, tmp_path):
    shutil.unpack_archive(archive_of(request.param), tmp_path / "store")
    return tmp_path / "store"


def places(tags):
    return sorted((tag["start"], tag["end"], tag["word"], tag["sense"]) for tag in tags)


def test_it_is_whole_and_names_no_machine(store, wsd):
    assert "have the right checksums" in wsd("verify", store).out
    status = json.loads(wsd("status", store, "--json").out)
    assert [file["file"] for file in status["inputs"]] == [f"memory://archive/{name}" for name in CORPUS]
    assert {(run["state"], run["host"]) for run in status["runs"]} == {("succeeded", "host")}
    assert len(status["runs"]) == len(list(store.glob("journal/*.json")))
    for file in *store.glob("*/*.json"), *store.glob("finished/*"):
        assert not re.search(r'"/\w', file.read_text()), file


def test_it_is_shown_and_exported(store, wsd, tmp_path):
    assert SENSE_NAME in wsd("show", store, "bank").out
    tables = {}
    for table in FORMAT_1_TABLES:
        words = ["--words", "bank"] if table == "concordance" else []
        wsd("export", store, table, *words, "--to", tmp_path / f"{table}.parquet")
        tables[table] = pq.read_table(tmp_path / f"{table}.parquet").to_pylist()
        assert tables[table], table
    texts = {document["doc_key"]: document["text"] for document in tables["documents"]}
    assert all(
        texts[tag["doc_key"]][tag["start"] : tag["end"]].lower() == tag["word"] for tag in tables["tags"]
    )
    assert len(tables["tags"]) == len(re.findall(r"(?i)\b(?:bank|plant)\b", " ".join(texts.values())))
    wsd("rollback", store)
    assert SENSE_NAME not in wsd("show", store, "bank").out
    wsd("report", store)
    assert "plant" in (store / "report.html").read_text()


def test_its_senses_tag_as_they_did(store, wsd, rows, tmp_path):
    keys = {document["doc_key"] for document in rows(store, "documents") if ONLY_TAGGED in document["file"]}
    before = rows(store, "tags")
    (tmp_path / "copy.sgml").write_bytes((SAMPLE / ONLY_TAGGED).read_bytes() + b"\n")
    wsd("tag", store, tmp_path / "copy.sgml")
    again = [tag for tag in rows(store, "tags") if tag not in before]
    assert places(again) == places(tag for tag in before if tag["doc_key"] in keys)
    assert len({(tag["word"], tag["sense"]) for tag in again}) > 2


def test_it_is_updated_and_refreshed(store, wsd, tmp_path):
    archive = [SAMPLE / name for name in (*CORPUS, ONLY_TAGGED)]
    word_rules = 1 if json.loads(wsd("status", store, "--json").out)["format"] == 1 else 2
    plan = wsd("update", store, *archive, "--refresh").err
    assert (plan.count("only moved: "), plan.count("new: ")) == (2, 1)
    assert json.loads(wsd("status", store, "--json").out)["format"] == FORMAT
    wsd("count", *archive, "--out", tmp_path / "new", "--word-rules", word_rules)
    assert_same_results(store, tmp_path / "new", tables=["vocabulary", "pairs"])
    assert SENSE_NAME in wsd("curate", "list", store).out
    wsd("verify", store)
