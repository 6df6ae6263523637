import importlib.resources
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import svds

from tests import naive
from tests.conftest import SAMPLE_TARGETS
from wsd_spark.errors import WsdSparkError


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / "store")


def tagged_passages(rows, store):
    texts = {row["doc_key"]: row["text"] for row in rows(store, "documents")}
    return sorted((texts[tag.pop("doc_key")], *tag.values()) for tag in rows(store, "tags"))


def test_every_occurrence_is_tagged_at_its_place(rows, sample_store):
    tags = tagged_passages(rows, sample_store)
    for text, start, end, word, _, confidence in tags:
        assert " ".join(naive.tokens(text[start:end])) == word
        assert 0 <= confidence <= 1
    lines = [
        naive.tokens(line) for row in rows(sample_store, "documents") for line in row["text"].split("\n")
    ]
    phrases = Counter(
        " ".join(line[i : i + n]) for line in lines for n in (1, 2) for i in range(len(line) - n + 1)
    )
    assert Counter(tag[3] for tag in tags) == {
        target: phrases[target] for target in SAMPLE_TARGETS.split(",")
    }
    assert len({tag[:4] for tag in tags}) == len(tags)


def test_senses_are_sized_labelled_and_illustrated(rows, sample_store):
    senses, tags = rows(sample_store, "senses"), rows(sample_store, "tags")
    assert {(row["word"], row["sense"]): row["count"] for row in senses} == Counter(
        (tag["word"], tag["sense"]) for tag in tags
    )
    for row in senses:
        assert row["label"]
        assert row["examples"]
        assert all(row["word"] in example.lower() for example in row["examples"])


@pytest.mark.parametrize(
    ("word", "one", "other"),
    [("bank", "river", "mortgage"), ("court", "judge", "serve"), ("plant", "factory", "roots")],
)
def test_the_samples_senses_come_apart(rows, sample_store, word, one, other):
    senses = {one: Counter(), other: Counter()}
    for text, start, _, tagged, sense, _ in tagged_passages(rows, sample_store):
        paragraph = naive.tokens(text.split("\n")[text.count("\n", 0, start)])
        for clue in senses.keys() & paragraph if tagged == word else ():
            senses[clue][sense] += 1
    assert senses[one].most_common(1)[0][0] != senses[other].most_common(1)[0][0]


def test_stage_by_stage_on_other_partitions_equals_run(wsd, rows, sample_store, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.spark_engine.local_task_memory", lambda *_: 1 << 20)
    files = sorted((importlib.resources.files("wsd_spark") / "sample").glob("*.sgml"), reverse=True)
    (tmp_path / "all").write_bytes(b"".join(file.read_bytes() for file in files))
    store = tmp_path / "store"
    wsd("ingest", tmp_path / "all", "--out", store)
    wsd("count", "--out", store)
    assert "wsd-spark embed" in wsd("induce", store, status=2).err
    assert "vectors/frames" in wsd("embed", store).err
    wsd("induce", store, "--targets", SAMPLE_TARGETS)
    wsd("tag", store)
    for table in "vocabulary", "vectors", "senses":
        assert rows(store, table) == rows(sample_store, table)
    assert tagged_passages(rows, store) == tagged_passages(rows, sample_store)


def test_a_rerun_starts_no_spark_and_publishes_nothing(wsd, store):
    said = wsd("run", "--sample", "--out", store, "--targets", SAMPLE_TARGETS).err
    assert "start Spark" not in said
    assert "(version 1)" in said


def test_a_failed_run_publishes_nothing_and_the_next_resumes(wsd, rows, store, monkeypatch):
    def fail(*_):
        raise WsdSparkError("the cluster went away")

    before, command = rows(store, "senses"), ["run", "--sample", "--out", store, "--top", 3]
    with monkeypatch.context() as patch:
        patch.setattr("wsd_spark.tagging.stage._tag", fail)
        wsd(*command, status=1)
    assert rows(store, "senses") == before

    times = dict(line.split()[:2] for line in wsd(*command).err.splitlines() if line)
    assert times["senses"] == "reused" != times["tags"]
    vocabulary = [row["word"] for row in rows(store, "vocabulary")]
    assert "the" not in (targets := {row["word"] for row in rows(store, "senses")})
    assert len(targets) == 3
    assert max(map(vocabulary.index, targets)) < 40


def test_missing_and_rare_targets_are_reported_with_near_spellings(wsd, rows, store, tmp_path):
    (tmp_path / "targets.txt").write_text("BANK\r\nplnat\r\nmortgage\r\n", encoding="utf-8-sig")
    said = wsd("induce", store, "--targets-file", tmp_path / "targets.txt", "--min-occurrences", 50).err
    assert "'plnat' is not in the corpus; near spellings: plant" in said
    assert "'mortgage' is too rare" in said
    assert {row["word"] for row in rows(store, "senses")} == {"bank"}
    assert "wsd-spark tag" in wsd("path", store, "tags", status=2).err
    assert "near spellings: plant" in wsd("induce", store, "--targets", "plnat", status=2).err


def test_inflections_count_as_their_lemma(wsd, rows, store):
    wsd("induce", store, "--targets", "judges", "--inflections", "english")
    wsd("tag", store)
    found = {(tag[3], tag[0][tag[1] : tag[2]].lower()) for tag in tagged_passages(rows, store)}
    assert found == {("judge", "judge"), ("judge", "judges")}


def test_new_text_is_tagged_without_being_counted(wsd, rows, store, tmp_path):
    lines = [
        "Floodwater from the river covered the muddy BANK.",
        "Café loans: the bank cut mortgage rates.",
        "bank",
    ]
    (tmp_path / "new.txt").write_text("\n".join(lines))
    vocabulary, n_tags = rows(store, "vocabulary"), len(rows(store, "tags"))
    for _ in range(2):
        wsd("tag", store, tmp_path / "new.txt")

    tags = tagged_passages(rows, store)
    senses = {tag[0]: tag[4] for tag in tags if tag[0] in lines and tag[0][tag[1] : tag[2]].lower() == "bank"}
    labels = {row["sense"]: row["label"] for row in rows(store, "senses") if row["word"] == "bank"}
    assert "river" in labels[senses[lines[0]]]
    assert senses[lines[1]] != senses[lines[0]]
    assert senses["bank"] == 1
    assert len(tags) == n_tags + 4  # "the river" is a target too
    assert rows(store, "vocabulary") == vocabulary


def test_a_context_that_fits_no_sense_can_be_left_without_one(wsd, rows, store):
    wsd("tag", store, "--min-confidence", 0.9)
    tags = rows(store, "tags")
    assert {tag["sense"] is None for tag in tags} == {True, False}
    assert all((tag["sense"] is None) == (tag["confidence"] < np.float32(0.9)) for tag in tags)


def test_singular_values_of_a_real_matrix_agree_with_scipy(wsd, rows, data, spark, tmp_path):
    store = tmp_path / "store"
    wsd("count", data / "reuters21578/reut2-000.sgm.gz", "--out", store, "--ordered")
    wsd("embed", store, "--weighting", "g2", "--dimensions", 40)
    ids = {row["word"]: number for number, row in enumerate(rows(store, "vocabulary"))}
    first, second, scores = zip(
        *((ids[p["word1"]], ids[p["word2"]], p["g2"]) for p in rows(store, "pairs")), strict=True
    )
    left, values, _ = svds(
        sparse.csr_array((scores, (first, second)), shape=(len(ids), len(ids))), 40, random_state=0
    )

    misses = np.abs([row["value"] for row in rows(store, "singular_values")] / values[::-1] - 1)
    assert misses[:20].max() < 1e-3
    assert misses.max() < 1e-2  # a randomized SVD is least exact where it is cut
    ours = {ids[row["word"]]: abs(row["vector"][0]) for row in rows(store, "vectors")}
    assert [ours[i] for i in range(len(ids))] == pytest.approx(
        np.abs(left[:, -1]) * np.sqrt(values[-1]), abs=1e-2
    )
