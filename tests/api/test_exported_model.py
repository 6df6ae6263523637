import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import wsd_spark
from wsd_spark import Store


@pytest.fixture
def model(wsd, sample_store, tmp_path):
    """Exported from a curated store that is then gone."""
    store = shutil.copytree(sample_store, tmp_path / "store")
    wsd("curate", "name", store, "bank", 1, "first")
    wsd("export-model", store, "--to", tmp_path / "model")
    shutil.rmtree(store)
    return tmp_path / "model"


def stored_text(folder):
    tables = (pq.read_table(file) for file in folder.rglob("*.parquet"))
    columns = [column for table in tables for column in table.columns if "string" in str(column.type)]
    return str([column.to_pylist() for column in columns]) + "".join(
        map(Path.read_text, folder.rglob("*.json"))
    )


def test_a_model_holds_sentences_only_on_request(model, sample_store, tmp_path):
    store = Store(sample_store)
    sample = " ".join(store.senses("bank")[0].examples[0].split()[2:5])
    store.export_model(tmp_path / "with examples", with_examples=True)
    assert sample in stored_text(tmp_path / "with examples")
    assert sample not in stored_text(model)
    assert str(wsd_spark.SAMPLE) not in stored_text(model)


def test_a_model_tags_as_its_store_does(in_process, wsd, rows, model, sample_store):
    def tags(store):
        names = {row["doc_key"]: row["doc_id"] for row in rows(store, "documents")}
        found = ({**row, "doc_key": names[row["doc_key"]]} for row in rows(store, "tags"))
        return sorted(tuple(row.values()) for row in found)

    for files in "mpx*", "nwa*":
        wsd("tag", model, wsd_spark.SAMPLE / files, "--no-keep-duplicates")
    assert tags(model) == tags(sample_store)

    text = Store(sample_store).table("documents")["text"]
    here, there = Store(model).tag(text), Store(sample_store).tag(text)
    assert here.drop(columns="name").equals(there.drop(columns="name"))
    assert set(here.query("word == 'bank' and sense == 1")["name"]) == {"first"}
    assert wsd("show", model, "Bank").out.startswith("bank: 104 occurrences")
    assert len(Store(model).table("concordance", words="BANK")) == 104
    wsd("verify", model)


@pytest.mark.parametrize(
    "arguments", [["tag"], ["embed"], ["path", "pairs"], ["update", wsd_spark.SAMPLE], ["ingest", "--out"]]
)
def test_a_model_says_what_it_is_where_a_corpus_is_needed(wsd, model, arguments):
    command, *rest = arguments
    rest = [wsd_spark.SAMPLE, "--out", model] if command == "ingest" else [model, *rest]
    assert "is an exported model" in wsd(command, *rest, status=2).err
