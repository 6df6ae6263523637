"""Most of these read CoNLL-U, which takes the same path as parsed text at a fraction of its cost."""

import random
import shutil

import pyarrow.parquet as pq
import pytest

from tests.annotation.treebank_support import conllu, text_of
from tests.engines import forbid_spark
from wsd_spark.annotation import annotating, parser
from wsd_spark.annotation import stage as annotate
from wsd_spark.settings.annotating import DEFAULT_MODEL

pytestmark = pytest.mark.usefixtures("in_process")

NOUNS = "The/the/DET/3/det {}/_/ADJ/3/amod banks/bank/NOUN/4/nsubj {}/_/VERB/0/root {}/_/NOUN/4/obj"
VERBS = "{}/_/NOUN/2/nsubj banked/bank/VERB/0/root {}/_/ADJ/4/amod {}/_/NOUN/2/obj"
TARGETS = ("--targets", "Bank.N,bank.v,the,bnak.n")


def treebank(path, seed, count=40):
    """Every second sentence has the noun *bank*, and the others the verb."""
    words = random.Random(seed)
    sentences = [
        form.format(*(words.choice("abcdef") + kind for kind in ("ox", "el", "um")))
        for form in [NOUNS, VERBS] * (count // 2)
    ]
    path.write_text("".join(f"# text = {text_of(s)}\n{conllu(s)}\n\n" for s in sentences))
    return path


@pytest.fixture
def without_spacy(monkeypatch):
    monkeypatch.setattr(parser, "find_spec", lambda name: None)
    parser._load.cache_clear()


@pytest.fixture
def annotated_documents(monkeypatch):
    """The key of each document that is annotated from now on."""
    keys = []

    def spy(documents, *arguments):
        keys.extend(documents["doc_key"].to_pylist())
        return annotating.annotate_documents(documents, *arguments)

    monkeypatch.setattr(annotate, "annotate_documents", spy)
    return keys


def tagged_forms(rows, store):
    texts = {row["doc_key"]: row["text"] for row in rows(store, "documents")}
    return [(tag["word"], texts[tag["doc_key"]][tag["start"] : tag["end"]]) for tag in rows(store, "tags")]


@pytest.mark.usefixtures("without_spacy")
def test_lemma_targets_in_a_treebank(wsd, rows, tmp_path, annotated_documents):
    store, forms = tmp_path / "store", [("bank.n", "banks"), ("bank.v", "banked"), ("the", "The")]
    said = wsd("run", treebank(tmp_path / "a.conllu", 0), "--out", store, *TARGETS).err
    assert "'bnak.n' is not in the corpus" in said
    assert sorted(tagged_forms(rows, store)) == sorted(forms * 20)
    assert wsd("show", store, "BANK.V").out.startswith("bank.v: 20 occurrences")

    wsd("update", store, treebank(tmp_path / "b.conllu", 1, count=4))
    wsd("tag", store, treebank(tmp_path / "c.conllu", 2, count=2))
    assert sorted(tagged_forms(rows, store)) == sorted(forms * 23)
    assert len(annotated_documents) == len(set(annotated_documents)) == 46
    wsd("update", store, "--refresh")
    assert len(annotated_documents) == 46
    wsd("export", store, "concordance", "--words", "bank.v", "--to", tmp_path / "lines.parquet")
    assert pq.read_table(tmp_path / "lines.parquet")["match"].to_pylist() == ["banked"] * 23


def test_a_stopped_run_goes_on_from_its_slices(wsd, rows, tmp_path, monkeypatch, annotated_documents):
    whole, sliced = tmp_path / "whole", tmp_path / "sliced"
    wsd("ingest", treebank(tmp_path / "a.conllu", 0), "--out", whole)
    shutil.copytree(whole, sliced)
    wsd("annotate", whole)

    annotated_documents.clear()
    monkeypatch.setattr(annotate, "_SLICE_BYTES", 500)
    with monkeypatch.context() as patch:
        spy = annotate.annotate_documents

        def fail_midway(*arguments):
            if len(annotated_documents) > 10:
                raise OSError("disk full")
            return spy(*arguments)

        patch.setattr(annotate, "annotate_documents", fail_midway)
        wsd("annotate", sliced, status=1)
    wsd("annotate", sliced)
    assert len(annotated_documents) == 40
    assert rows(sliced, "annotations") == rows(whole, "annotations")
    assert not list(sliced.glob("work/annotating*"))


def test_parsed_and_given_documents_side_by_side(wsd, rows, tmp_path, require):
    require(DEFAULT_MODEL)
    treebank(tmp_path / "b.conllu", 0, count=2)
    (tmp_path / "a.txt").write_text("Pilots bank planes.\n")
    (tmp_path / "c.jsonl").write_text('{"text": "Les rives", "language": "fr"}\n')
    wsd("ingest", *sorted(tmp_path.iterdir()), "--out", tmp_path / "store")
    said = wsd("annotate", tmp_path / "store").err
    assert "6 tokens parsed, 9 tokens from CoNLL-U" in said
    assert "documents in the language fr" in said
    annotations = rows(tmp_path / "store", "annotations")
    assert [row["doc_key"] for row in annotations] == [
        r["doc_key"] for r in rows(tmp_path / "store", "documents")
    ]
    assert annotations[0]["lemma"] == ["pilot", "bank", "plane", "."]
    assert annotations[1]["head"] == [2, 1, 1, 0, -1]


@pytest.mark.usefixtures("without_spacy")
def test_a_missing_parser_is_named_before_spark_starts(wsd, tmp_path, monkeypatch):
    text, store = tmp_path / "a.txt", tmp_path / "store"
    text.write_text("They banked it.\n")
    wsd("ingest", text, "--out", tmp_path / "plain")
    wsd("run", treebank(tmp_path / "a.conllu", 0), "--out", store, *TARGETS)
    forbid_spark(monkeypatch)
    for command in [
        ("annotate", tmp_path / "plain"),
        ("run", text, "--out", tmp_path / "new", *TARGETS),
        ("tag", store, text),
        ("update", store, text),
    ]:
        assert f"python -m spacy download {DEFAULT_MODEL}" in wsd(*command, status=2).err


@pytest.mark.usefixtures("without_spacy")
def test_a_token_with_a_suffix_is_a_plain_word(wsd, rows, tmp_path):
    (tmp_path / "a.txt").write_text("steep.a bank.n river.n\nrich.a bank.n loan.n\n" * 6)
    wsd(
        "run",
        tmp_path / "a.txt",
        "--out",
        tmp_path / "store",
        "--token-pattern",
        r"\S+",
        "--targets",
        "bank.n",
    )
    assert tagged_forms(rows, tmp_path / "store") == [("bank.n", "bank.n")] * 12


def test_documents_that_cannot_be_annotated_are_named(wsd, tmp_path, monkeypatch):
    (tmp_path / "a.conllu").write_text("# sent_id = s9\n" + conllu("Go/go/VERB/7/root") + "\n")
    wsd("ingest", tmp_path / "a.conllu", "--out", tmp_path / "store")
    assert "a.conllu, document s9: the head of 'Go'" in wsd("annotate", tmp_path / "store", status=2).err
    monkeypatch.setattr(annotating, "MAX_ANNOTATED_BYTES", 1)
    assert "document s9: the limit" in wsd("annotate", tmp_path / "store", status=2).err
