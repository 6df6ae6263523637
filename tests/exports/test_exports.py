import csv
import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest

from tests.annotation.treebank_support import annotated, text_of
from tests.engines import replace_spark
from wsd_spark import Store, main
from wsd_spark.exports.vertical import METADATA, vertical_text
from wsd_spark.tables.catalogue import TABLES
from wsd_spark.text.tokens import Tokenizer

TEI = {"": "http://www.tei-c.org/ns/1.0"}
ODD = 'Él <b> & "Co" \x07 saw 🙂 the river bank. "It was steep."\n=1+1, said the bank'
NAME = 'a <b> & "c", d'


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    (folder / "odd.jsonl").write_text(json.dumps({"text": ODD, "title": NAME}))
    with pytest.MonkeyPatch.context() as patch:
        replace_spark(patch)
        inputs = "--sample", str(folder / "odd.jsonl")
        assert (
            main(["run", *inputs, "--out", str(folder / "store"), "--targets", "bank,the river,river"]) == 0
        )
    Store(folder / "store").name_sense("bank", 1, NAME)
    return folder / "store"


def test_entries_hold_each_sense_with_its_collocates_and_dated_examples(store, wsd, tmp_path):
    wsd(
        "export",
        store,
        "entries",
        "--words",
        "bank,the river",
        "--entry-language",
        "en",
        "--to",
        tmp_path / "e.xml",
    )
    root, senses = ElementTree.parse(tmp_path / "e.xml").getroot(), Store(store).senses("bank")
    assert [orth.text for orth in root.iterfind(".//entry/form/orth", TEI)] == ["bank", "the river"]
    ids = [
        each.get("{http://www.w3.org/XML/1998/namespace}id")
        for tag in ("entry", "sense")
        for each in root.iterfind(f".//{tag}", TEI)
    ]
    assert len({name for name in ids if re.fullmatch(r"[a-z][\w.]*", name)}) == len(ids)
    first, *others = root.find(".//entry", TEI).findall("sense", TEI)
    assert (first.findtext("def", namespaces=TEI), 1 + len(others)) == (NAME, len(senses))
    assert tuple(quote.text for quote in first.iterfind("cit/quote", TEI)) == senses[0].examples
    assert first.find("cit/bibl/date", TEI).get("when").startswith("2024-")
    own = Store(store).table("sketch", words="bank").query("sense == 1")
    found = {(gram.text, int(gram.get("n"))) for gram in first.iterfind("gramGrp/gram", TEI)}
    assert set() < found <= set(zip(own["collocate"], own["count"], strict=True))


def test_a_vertical_file_is_well_formed_and_has_all_text_and_tags(store, wsd, tmp_path):
    wsd("export", store, "documents", "--to", tmp_path / "all.vert")
    content = (tmp_path / "all.vert").read_text("utf-8")
    texts, opened = ElementTree.fromstring(f"<all>{content}</all>"), Store(store)
    rows = [html.unescape(line).split("\t") for line in content.splitlines() if not line.startswith("<")]
    assert {len(row) for row in rows} == {4}
    assert "".join(row[0] for row in rows) == re.sub(
        r"[\s\x07]", "", "".join(opened.table("documents")["text"])
    )
    for sense in [*opened.senses("bank"), *opened.senses("river")]:
        assert (
            sum(row[1:] == [sense.word, str(sense.sense), sense.name or "_"] for row in rows) == sense.count
        )
    [odd] = (text for text in texts if text.get("title") == NAME)
    assert [[s.text.split()[0] for s in p] for p in odd] == [["Él", '"'], ["="]]


def test_annotations_add_lemma_and_part_of_speech():
    sentence = "Éva/éva/PROPN/2/nsubj banks/bank/VERB/0/root"
    documents = pa.table({"doc_key": [7], "text": [text_of(sentence)]} | {name: [None] for name in METADATA})
    tags = pa.Table.from_pylist(
        [{"doc_key": 7, "start": 4, "end": 9, "word": "bank.v", "sense": 2, "name": None}]
    )
    lines = vertical_text(documents, tags, Tokenizer(), annotated(sentence)).decode().splitlines()
    assert lines[1:-1] == [
        "<p>",
        "<s>",
        "Éva\téva\tPROPN\t_\t_\t_",
        "banks\tbank\tVERB\tbank.v\t2\t_",
        "</s>",
        "</p>",
    ]


@pytest.mark.parametrize("ending", ["vec", "bin"])
def test_gensim_loads_the_vectors(store, wsd, tmp_path, require, ending):
    wsd("export", store, "vectors", "--to", tmp_path / f"words.{ending}")
    loaded = require("gensim.models").KeyedVectors.load_word2vec_format(
        tmp_path / f"words.{ending}", binary=ending == "bin"
    )
    table = Store(store).table("vectors")
    assert loaded.index_to_key == list(Store(store).table("vocabulary")["word"][: len(table)])
    np.testing.assert_array_equal(loaded[list(table["word"])], np.stack(table["vector"]))


def test_every_table_is_a_csv_for_excel(store, wsd, tmp_path):
    for name in TABLES.keys() - {"sense_history", "annotations", "dimensions", "ngrams"}:
        words = ["bank"] if name == "concordance" else []
        wsd("export", store, name, "--to", tmp_path / f"{name}.csv", *(f"--words={word}" for word in words))
        content, table = (tmp_path / f"{name}.csv").read_bytes(), Store(store).table(name, words=words)
        assert content.startswith(b"\xef\xbb\xbf" + ",".join(table.columns).encode() + b"\r\n")
        rows = list(csv.reader(content.decode().splitlines(keepends=True)))
        assert [len(row) for row in rows] == [table.shape[1]] * (len(table) + 1)
    assert """"'=1+1, said the ",bank,""" in (tmp_path / "concordance.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("table", "name", "hint"), [("entries", "a.tsv", ".xml"), ("senses", "a.vert", "documents")]
)
def test_a_wrong_ending_is_explained(store, wsd, tmp_path, table, name, hint):
    assert hint in wsd("export", store, table, "--to", tmp_path / name, status=2).err
    assert not [*tmp_path.iterdir()]
