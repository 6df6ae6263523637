"""The thesis's methods with a store, and in Spark's tasks."""

import shutil
from collections import Counter

import pytest

from wsd_spark.files import Opener
from wsd_spark.methods.senseclusters.stored import StoreCounts
from wsd_spark.store.store import Snapshot

RIVER = [
    "the river rose over the muddy bank",
    "anglers on the bank watched the river water",
    "flood water cut the river bank",
]
MONEY = [
    "the bank raised interest rates",
    "customers pay the bank interest on loans",
    "the central bank cut rates on loans",
]
PLANTS = [
    "the plant has deep roots",
    "roots feed the plant",
    "workers left the plant",
    "the plant hired workers",
]


@pytest.fixture
def discriminate(wsd, tmp_path):
    table, key = tmp_path / "instances.csv", tmp_path / "out.key"
    lines = [f"bank,{text}" for text in RIVER + MONEY] + [f"plant,{text}" for text in PLANTS]
    table.write_text("\n".join(["word,text", *lines]))

    def run(*flags):
        wsd("discriminate", table, "--key", key, *flags)
        return {int(id_): cluster for _, id_, cluster in map(str.split, key.read_text().splitlines())}

    return run


@pytest.mark.parametrize("training", [[], ["--local-training"]])
def test_a_store_trains_a_preset(discriminate, sample_store, training):
    key = discriminate("--store", sample_store, "--preset", "words", "--clusters", 2, *training)
    assert key[1] == key[2] == key[3] != key[4] == key[5] == key[6]


@pytest.mark.parametrize("method", ["", "--preset sc1 --clusters 2"])
def test_tasks_give_the_same_key_as_one_process(discriminate, sample_store, method):
    flags = ["--store", sample_store, *method.split()]
    alone = discriminate(*flags)
    assert len(alone) == 10
    assert discriminate(*flags, "--master", "local[2]") == alone


@pytest.mark.parametrize("training", [[], ["--global-training"]])
def test_induce_with_a_preset_makes_senses_that_tag(wsd, rows, sample_store, tmp_path, training):
    store = shutil.copytree(sample_store, tmp_path / "store")
    wsd("induce", store, "--targets", "bank,plant", "--preset", "sc1", "--clusters", 3, *training)
    wsd("tag", store)
    assert Counter(row["word"] for row in rows(store, "senses")) == {"bank": 3, "plant": 3}
    assert len({(row["word"], row["sense"]) for row in rows(store, "tags")}) == 6


def test_bigrams_that_a_store_lacks_are_counted_as_its_own_would_be(wsd, sample_store, tmp_path):
    def bigrams(store):
        tables = StoreCounts(Snapshot.open(str(store), Opener()), "default").pair_tables(ordered=True)
        return sorted(row for t in tables for row in zip(t.first, t.second, t.n11, t.n1p, t.np1, strict=True))

    store = shutil.copytree(sample_store, tmp_path / "store")
    wsd("count", "--out", store, "--set", "bigrams", "--ordered", "--window", 2)
    assert len(StoreCounts(Snapshot.open(str(store), Opener()), "default").fingerprints) == 2
    assert bigrams(sample_store) == bigrams(store) != []


def test_a_stores_vectors_give_neighbours(wsd, sample_store):
    assert "interest\trates\t" in wsd("neighbours", sample_store, "Interest").out
