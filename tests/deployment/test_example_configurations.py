"""The TOML files in conf/ do what their comments say."""

import shutil

from tests.deployment.standalone import REPOSITORY

NEWSWIRE, BIGRAMS = (REPOSITORY / "conf" / name for name in ("newswire.toml", "bigrams.toml"))


def test_newswire_counts_once_flags_select_the_sample(spark, wsd, rows, tmp_path):
    store = tmp_path / "store"
    selection = ["--sources", "nwa", "--until", "2024-12-31"]
    wsd("count", REPOSITORY / "wsd_spark/sample", "--out", store, "--config", NEWSWIRE, *selection)
    assert min(pair["n11"] for pair in rows(store, "pairs")) == 5


def test_bigrams_adds_a_set(wsd, rows, sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    wsd("count", "--out", store, "--config", BIGRAMS)
    counts = {
        (pair["word1"], pair["word2"]): pair["n11"] for pair in rows(store, "pairs", "--config", BIGRAMS)
    }
    assert min(counts.values()) == 3
    assert ("of", "the") in counts
    assert ("the", "of") not in counts
