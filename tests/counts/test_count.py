import gzip
import tempfile
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import naive

pytestmark = pytest.mark.usefixtures("spark")

WORDS = ["the", "of", "river", "Bank", "bank", "café", "cafe\u0301", "ﬁve", "x1"]
CONTEXTS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30), min_size=8, max_size=25)


def tables(pairs):
    assert len({(row["word1"], row["word2"]) for row in pairs}) == len(pairs)
    return {(row["word1"], row["word2"]): (row["n11"], row["n1p"], row["np1"], row["npp"]) for row in pairs}


@settings(max_examples=6, suppress_health_check=list(HealthCheck))
@given(
    CONTEXTS,
    st.integers(1, 5),
    st.integers(2, 7),
    st.booleans(),
    st.integers(1, 2),
    st.sampled_from([6000, 20_000, 10**9]),
)
def test_counts_equal_a_naive_loop_however_the_input_is_split(
    wsd, rows, contexts, n_files, window, ordered, min_count, memory
):
    lines = [" ".join(context) for context in contexts]
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsd_spark.engine.spark_engine.local_task_memory", lambda *_: memory)
        for number in range(n_files):
            Path(folder, f"{number}.gz").write_bytes(
                gzip.compress("\n".join(lines[number::n_files]).encode())
            )
        store = Path(folder, "store")
        flags = "--window", window, "--ordered" if ordered else "--unordered", "--min-count", min_count
        wsd("count", f"{folder}/*.gz", "--out", store, "--keep-duplicates", *flags)
        pairs, vocabulary = rows(store, "pairs"), rows(store, "vocabulary")

    tokens = [naive.tokens(line) for line in lines]
    assert {row["word"]: row["count"] for row in vocabulary} == Counter(
        word for line in tokens for word in line
    )
    assert tables(pairs) == naive.pair_tables(tokens, window, ordered, {"the", "of"}, min_count=min_count)
    for row, table in zip(pairs, tables(pairs).values(), strict=True):
        if ordered or row["word1"] != row["word2"]:
            assert row["g2"] == pytest.approx(naive.g2(*table), abs=1e-9)
            assert row["attracts"] == (table[0] * table[3] > table[1] * table[2])
        else:
            assert row["g2"] is None


def test_sets_are_added_without_the_input_and_keep_their_own_tokens(wsd, rows, tmp_path):
    text, store = tmp_path / "text.txt", tmp_path / "store"
    text.write_text("Hot tea, hot-pot\nhot tea\n")
    wsd("count", text, "--out", store, "--window", 2)
    text.unlink()
    flags = "--window", 2, "--ordered", "--min-count", 1, "--keep-case", "--token-pattern", r"[\w-]+"
    wsd("count", "--out", store, "--set", "exact", *flags)
    assert tables(rows(store, "pairs")) == {("hot", "tea"): (3, 4, 3, 4)}
    assert tables(rows(store, "pairs", "--set", "exact")) == {
        ("Hot", "tea"): (1, 1, 2, 3),
        ("hot", "tea"): (1, 1, 2, 3),
        ("tea", "hot-pot"): (1, 1, 1, 3),
    }
    assert "only for: default, exact" in wsd("path", store, "pairs", "--set", "exakt", status=2).err


def test_text_without_a_pair_gives_an_empty_table(wsd, rows, tmp_path):
    (tmp_path / "text.txt").write_text("one\ntwo\n")
    wsd("count", tmp_path / "text.txt", "--out", tmp_path / "store")
    assert rows(tmp_path / "store", "pairs") == []
    assert "the word matrix is empty" in wsd("embed", tmp_path / "store", status=2).err


def test_unsegmented_text_is_warned_about(wsd, tmp_path):
    (tmp_path / "zh.txt").write_text("我们今天去北京大学学习中文。\n")
    assert "--segmenter icu" in wsd("count", tmp_path / "zh.txt", "--out", tmp_path / "store").err


@pytest.mark.parametrize("table", ["documents", "vocabulary", "pairs", "vectors", "senses", "tags"])
def test_spark_and_duckdb_read_what_path_prints(wsd, rows, spark, sample_store, table):
    folder, expected = wsd("path", sample_store, table).out.strip(), rows(sample_store, table)
    frame = spark.read.parquet(folder)
    assert (frame.columns, len(frame.collect())) == (list(expected[0]), len(expected))
    assert len(duckdb.execute("FROM read_parquet(?)", [folder]).fetchall()) == len(expected)
