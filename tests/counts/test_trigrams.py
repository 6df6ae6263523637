from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from wsd_spark import Store
from wsd_spark.ngrams.measures import TRIGRAM_MEASURES
from wsd_spark.ngrams.trigrams import MAX_WORDS, TrigramKeys

AS_NSP = "--config", Path(__file__).parents[2] / "conf/nsp.toml"
PLACES = {
    "n111": "111",
    "n1pp": "1pp",
    "np1p": "p1p",
    "npp1": "pp1",
    "n11p": "11p",
    "n1p1": "1p1",
    "np11": "p11",
    "nppp": "ppp",
}


def naive(lines, stop, remove):
    found = Counter(three for words in lines for three in zip(words, words[1:], words[2:], strict=False))
    found = {three: count for three, count in found.items() if count >= remove and stop not in three}

    def total(own, places):
        return sum(
            n
            for other, n in found.items()
            if all(p == "p" or a == b for p, a, b in zip(places, own, other, strict=True))
        )

    return {
        three: [total(three, places) for places in PLACES.values()] for three, n in found.items() if n > 1
    }


@pytest.mark.parametrize(("n_shards", "remove"), [(1, 1), (3, 1), (16, 3)])
def test_counts_and_marginals_equal_naive_ones_and_follow_an_update(
    in_process, wsd, tmp_path, monkeypatch, n_shards, remove
):
    monkeypatch.setattr(TrigramKeys, "least_shards", n_shards)
    random, lines, store = np.random.default_rng(0), [], tmp_path / "store"
    for name in "first", "second":
        new = [
            random.choice(["ab", "cd", "é", "the", name], size).tolist()
            for size in random.integers(1, 15, 40)
        ]
        (tmp_path / f"{name}.txt").write_text("\n".join(map(" ".join, new)), encoding="utf-8")
        if lines:
            wsd("update", store, tmp_path / "second.txt")
        else:
            wsd(
                "count",
                tmp_path / "first.txt",
                "--out",
                store,
                "--ngram",
                3,
                "--set",
                "three",
                "--remove",
                remove,
            )
        lines += new
        rows = Store(store).table("ngrams", set="three")
        assert {tuple(row[:3]): list(row[3:]) for row in rows.values} == naive(lines, "the", remove)
    assert len(Store(store).table("ngrams", set="three", words="É")) == (rows == "é").any(axis=1).sum()
    export = "export", store, "ngrams", "--to", tmp_path / "out.nsp"
    assert "trigrams have ll" in wsd(*export, "--set=three", "--measure=dice", status=2).err
    assert "--ngram 3" in wsd(*export, status=2).err
    assert "adjacent" in wsd("count", "--out", store, "--ngram=3", "--window=5", status=2).err


def test_keys_hold_the_last_words_of_the_largest_vocabulary():
    keys = TrigramKeys(MAX_WORDS, TrigramKeys(MAX_WORDS, 1).least_shards)
    ids = np.arange(MAX_WORDS - 3, MAX_WORDS, dtype=np.int32)
    [(shard, run)] = keys.of_stream(ids, np.zeros(MAX_WORDS, bool), 0)
    assert np.concatenate(keys.words(run.keys, shard)).tolist() == ids.tolist()


def test_output_equals_that_of_nsp(in_process, wsd, data, tmp_path):
    store, out = tmp_path / "store", tmp_path / "out.nsp"
    wsd("count", data / "nsp/input.txt", "--out", store, "--set", "three", "--ngram", 3, *AS_NSP)
    for ending in "cnt", *TRIGRAM_MEASURES:
        scoring = [] if ending == "cnt" else ["--measure", ending, "--precision", 6]
        wsd("export", store, "ngrams", "--set", "three", "--to", out, *scoring)
        assert sorted(out.read_text().splitlines()) == sorted(
            (data / f"nsp/trigram.{ending}").read_text().splitlines()
        )
