from collections import Counter

import pytest

from tests.methods.pcnma.support import block, documents, write_treebank
from wsd_spark.methods.pcnma import counting_stage as counting
from wsd_spark.methods.pcnma import nmf_stage as nmf

PCNMA = "--preset", "pcnma", "--targets", "bank,run.v,zebra"


@pytest.fixture
def store(tmp_path, wsd, in_process):
    """An ingested treebank of two files."""
    listed = documents(120)
    files = [write_treebank(tmp_path / f"{i}.conllu", listed[60 * i :][:60]) for i in range(2)]
    wsd("ingest", *files, "--out", tmp_path / "store")
    return tmp_path / "store"


def topics_and_senses(rows, store, word):
    topics = {row["doc_key"]: row["doc_id"].partition("-")[0] for row in rows(store, "documents")}
    return Counter(
        (topics[tag["doc_key"]], tag["sense"]) for tag in rows(store, "tags") if tag["word"] == word
    )


def test_a_treebank_gets_senses_tags_and_dimensions(store, wsd, rows, tmp_path):
    printed = wsd("induce", store, *PCNMA).err
    assert "NMF round 50 of 50: loss" in printed
    assert "'zebra' is no lemma" in printed
    wsd("tag", store)
    found = topics_and_senses(rows, store, "bank.n")
    assert len(found) == len({topic for topic, _ in found}) == len({sense for _, sense in found}) == 2

    texts = {row["doc_key"]: row["text"] for row in rows(store, "documents")}
    forms = {texts[tag["doc_key"]][tag["start"] : tag["end"]] for tag in rows(store, "tags")}
    assert forms == {"bank", "banks", "runs"}
    dimensions = {row["dimension"]: row for row in rows(store, "dimensions")}
    [wet] = [
        row for row in rows(store, "senses") if row["word"] == "bank.n" and "river" in row["substitutes"]
    ]
    assert ("water", wet["sense"]) in found
    assert "muddy" in wet["label"]
    assert all("bank" in example for example in wet["examples"])
    assert "amod→muddy" in dimensions[wet["dimension"]]["dependencies"]
    assert "bank.n: " in wsd("show", store, "bank.n").out

    wsd("tag", store, write_treebank(tmp_path / "new.conllu", documents(20, seed=1)))
    with_new = topics_and_senses(rows, store, "bank.n")
    assert with_new.keys() == found.keys()
    assert with_new.total() > found.total()


def test_row_blocks_in_tasks_give_the_senses_of_the_driver(store, wsd, rows, monkeypatch, tmp_path):
    flags = *PCNMA, "--nmf-rounds", 5
    wsd("induce", store, *flags)
    monkeypatch.setattr(nmf, "_DRIVER_ENTRIES", 0)
    monkeypatch.setattr(counting, "_BLOCK_ENTRIES", 400)
    monkeypatch.setattr(counting, "_TASK_BYTES", 2000)
    wsd("ingest", *sorted(tmp_path.glob("*.conllu")), "--out", tmp_path / "other")
    wsd("induce", tmp_path / "other", *flags)
    for table in "senses", "dimensions":
        assert rows(tmp_path / "other", table) == rows(store, table)


def test_spark_gives_the_senses_of_one_process(store, wsd, rows, monkeypatch, tmp_path, spark):
    flags = "--preset", "pcnma", "--targets", "bank", "--nmf-rounds", 1
    wsd("induce", store, *flags)
    wsd("ingest", *sorted(tmp_path.glob("*.conllu")), "--out", tmp_path / "other")
    wsd("annotate", tmp_path / "other")
    monkeypatch.undo()
    monkeypatch.setattr(nmf, "_DRIVER_ENTRIES", 0)
    wsd("induce", tmp_path / "other", *flags)
    for table in "senses", "dimensions":
        assert rows(tmp_path / "other", table) == rows(store, table)


def test_a_refresh_keeps_the_method_and_the_ids(store, wsd, rows, tmp_path):
    wsd("induce", store, "--preset", "nmf-lib", "--targets", "bank")
    wsd("tag", store)
    before = topics_and_senses(rows, store, "bank.n")
    wsd("update", store, write_treebank(tmp_path / "new.conllu", documents(40, seed=1)), "--refresh")
    after = topics_and_senses(rows, store, "bank.n")
    assert after.keys() == before.keys()
    assert after.total() > before.total()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("preset", ["pcnma", "nmf-con", "pcnma-wide"])
@pytest.mark.parametrize("copies", [1, 3])
def test_a_word_without_context_or_dependency_has_one_sense(tmp_path, wsd, rows, in_process, preset, copies):
    (tmp_path / "one.conllu").write_text((block([("Banks", "bank", "NOUN", 0, "root")]) + "\n\n") * copies)
    wsd("ingest", tmp_path / "one.conllu", "--out", tmp_path / "store")
    wsd("induce", tmp_path / "store", "--preset", preset, "--min-occurrences", 1)
    wsd("tag", tmp_path / "store")
    tags = [(tag["word"], tag["sense"], tag["confidence"]) for tag in rows(tmp_path / "store", "tags")]
    assert tags == [("bank.n", 1, 1)] * copies


def write_instances(path, word, listed):
    """Each sentence with *bank* as an instance of ``word``; its id starts with its topic."""
    sentences = [(topic, [row[0] for row in rows]) for topic, own in listed for rows in own]
    body = "".join(
        f'<instance id="{topic}.{number}"><context>{" ".join(forms).replace(" bank ", " <head>bank</head> ")}'
        "</context></instance>\n"
        for number, (topic, forms) in enumerate(sentences)
        if "bank" in forms
    )
    path.write_text(f'<corpus lang="en"><lexelt item="{word}">\n{body}</lexelt></corpus>\n')
    return path


def test_discriminate_learns_from_training_text_or_applies_a_store(store, wsd, tmp_path, require):
    require("en_core_web_sm")
    train, key = tmp_path / "train.txt", tmp_path / "out.key"
    train.write_text("\n".join(" ".join(row[0] for row in rows) for _, own in documents(80) for rows in own))
    test = write_instances(tmp_path / "test.xml", "bank-n", documents(20, seed=2))

    def found():
        lines = [line.split() for line in key.read_text().splitlines()]
        return sorted({(instance.partition(".")[0], label) for _, instance, label in lines})

    wsd("discriminate", test, "--preset", "pcnma", "--train", train, "--key", key)
    assert len(found()) == len({label for _, label in found()}) == 2

    applying = "--preset", "pcnma", "--store", store, "--key", key
    assert "has no senses by PCNMA" in wsd("discriminate", test, *applying, status=2).err
    wsd("induce", store, *PCNMA)
    wsd("discriminate", test, *applying)
    assert len(found()) == len({label for _, label in found()}) == 2
    unknown = write_instances(tmp_path / "unknown.xml", "zebra.n", documents(20, seed=2))
    assert "1 words that the model lacks" in wsd("discriminate", unknown, *applying).err
    assert found() == [("money", "zebra.n.1"), ("water", "zebra.n.1")]
    assert "needs a target" in wsd("discriminate", train, "--preset", "pcnma", "--key", key, status=2).err
