from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.counts.pairs import Marginals, PairRule, PairTable, count_pairs, pair_runs, split_by_shard
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.vectors.weighting import word_matrix

# In these contexts lower-case words are stop words.
TWINKLE = [
    "TWINKLE TWINKLE LITTLE STAR",
    "how i WONDER what you are",
    "up above the WORLD so HIGH",
    "like a DIAMOND in the SKY",
]
SHELLS = ["she SELLS SEA SHELLS on the SEA SHORE", "SHELLS she SELLS on SALES SMELL"]


def scored(contexts, window, ordered, min_count=1):
    tokens = Tokenizer(keep_case=True).tokenize(contexts)
    words = tokens.words.to_pylist()
    rule = PairRule(window, ordered, np.array([word.islower() for word in words]))
    pairs = count_pairs(tokens.ids, rule, min_count=min_count)
    rows = zip(pairs.first, pairs.second, pairs.n11, pairs.n1p, pairs.np1, pairs.g2.round(4), strict=True)
    return {f"{words[a]} {words[b]}": (n11, n1p, np1, pairs.npp, g2) for a, b, n11, n1p, np1, g2 in rows}


def test_worked_bigrams():
    assert scored(TWINKLE, 5, True) == {
        "TWINKLE TWINKLE": (1, 5, 1, 8, 1.0243),
        "TWINKLE LITTLE": (2, 5, 2, 8, 2.2672),
        "TWINKLE STAR": (2, 5, 3, 8, 0.0358),
        "LITTLE STAR": (1, 1, 3, 8, 2.2092),
        "WORLD HIGH": (1, 1, 1, 8, 6.0283),
        "DIAMOND SKY": (1, 1, 1, 8, 6.0283),
    }


def test_worked_bigrams_of_one_long_context():
    wide = scored([" ".join(TWINKLE)], 5, True)
    assert (len(wide), wide["WORLD HIGH"][3]) == (9, 11)
    assert {pair: row[:3] for pair, row in scored([" ".join(TWINKLE)], 2, True).items()} == {
        "TWINKLE TWINKLE": (1, 2, 1),
        "TWINKLE LITTLE": (1, 2, 1),
        "LITTLE STAR": (1, 1, 1),
    }


def test_worked_cooccurrences():
    assert scored(SHELLS, 3, False) == {
        "SELLS SEA": (1, 4, 3, 7, 1.2429),
        "SELLS SHELLS": (2, 4, 3, 7, 0.1965),
        "SEA SHELLS": (1, 3, 3, 7, 0.1965),
        "SEA SHORE": (1, 3, 1, 7, 1.9225),
        "SELLS SALES": (1, 4, 2, 7, 0.0580),
        "SALES SMELL": (1, 2, 1, 7, 2.9690),
    }


def test_marginals_count_pairs_and_not_words():
    assert scored(["GO GO GO GO"], 2, True) == {"GO GO": (3, 3, 3, 3, 0)}
    assert scored(["TICK TOCK TICK TOCK TICK"], 3, True)["TICK TOCK"] == (2, 4, 3, 7, 0.1965)


def test_order_is_kept_only_when_asked_for():
    contexts = ["HOT TEA"] * 3 + ["TEA HOT"]
    assert {pair: row[0] for pair, row in scored(contexts, 2, True).items()} == {"HOT TEA": 3, "TEA HOT": 1}
    assert {pair: row[0] for pair, row in scored(contexts, 2, False).items()} == {"HOT TEA": 4}


def test_a_word_with_itself_counts_once_and_has_no_score():
    *table, g2 = scored(["VERY VERY GOOD"], 2, False)["VERY VERY"]
    assert table == [1, 2, 2, 2]
    assert np.isnan(g2)


def test_pairs_do_not_cross_contexts():
    assert {pair: row[3] for pair, row in scored(["RED FOX", "OLD DOG"], 5, True).items()} == {
        "RED FOX": 2,
        "OLD DOG": 2,
    }


@pytest.mark.parametrize("between", [("ZZZ", "YYY"), ("the", "the")])
def test_a_rare_or_stopped_word_keeps_its_place(between):
    contexts = [f"RIVER {word} BANK" for word in between]
    assert scored(contexts, 2, True, min_count=2) == {}
    assert scored(contexts, 3, True, min_count=2)["RIVER BANK"][0] == 2


@pytest.mark.parametrize(
    ("table", "expected", "tolerance"),
    [
        ((13_000_000, 100_000_000, 230_000_000, 4_000_000_000), 7_533_306.3733, 5e-5),
        ((3, 100_000, 120_002, 4_000_000_000), 8.3e-10, 5e-12),
        ((2, 2, 2, 10), 10.0080, 5e-5),
    ],
)
def test_log_likelihood_of_hard_tables(table, expected, tolerance):
    assert log_likelihood(*table) == pytest.approx(expected, abs=tolerance)


@given(st.tuples(st.integers(1, 1000), *[st.integers(0, 1000)] * 3))
def test_log_likelihood_equals_its_definition(cells):
    n11, n12, n21, n22 = cells
    table = n11, n11 + n12, n11 + n21, sum(cells)
    assert log_likelihood(*table) == pytest.approx(naive.g2(*table), abs=1e-9)
    assert np.sign(excess(*table).round(9)) == np.sign(n11 * n22 - n12 * n21)


@given(
    streams=st.lists(st.lists(st.lists(st.integers(0, 7), max_size=15), max_size=4), max_size=4),
    window=st.integers(2, 7),
    ordered=st.booleans(),
    stop=st.sets(st.integers(0, 7), max_size=3),
    stop_mode=st.sampled_from(["or", "and"]),
    run_size=st.integers(1, 60),
    n_shards=st.integers(1, 5),
)
def test_counts_equal_a_naive_loop_however_the_work_is_split(
    streams, window, ordered, stop, stop_mode, run_size, n_shards
):
    rule = PairRule(window, ordered, np.isin(np.arange(8), list(stop)), stop_mode)
    ids = [np.array([i for context in stream for i in [*context, BREAK]], np.int32) for stream in streams]
    shards = [[] for _ in range(n_shards)]
    for run in pair_runs(ids, rule, run_size=run_size):
        for shard, part in split_by_shard(run, n_shards):
            shards[shard].append(part.pack())
    merged = [merge_runs(map(Run.unpack, blocks)) for blocks in shards]
    marginals = Marginals.zeros(8)
    for run in merged:
        marginals.add(run, ordered=ordered)

    tables = [PairTable.of(run, marginals, ordered=ordered) for run in merged]
    rows = [
        ((a, b), (*counts, t.npp))
        for t in tables
        for a, b, *counts in zip(t.first, t.second, t.n11, t.n1p, t.np1, strict=True)
    ]
    contexts = [context for stream in streams for context in stream]
    assert sorted(rows) == sorted(naive.pair_tables(contexts, window, ordered, stop, stop_mode).items())


@given(
    st.lists(
        st.dictionaries(st.integers(0, 9) | st.integers(0, 2**64 - 1), st.integers(1, 2**59)), max_size=8
    )
)
def test_counts_past_32_bits_survive_packing_and_merging(parts):
    runs = [
        Run(np.array(sorted(part), np.uint64), np.array([part[key] for key in sorted(part)], np.int64))
        for part in parts
    ]
    merged = merge_runs(Run.unpack(run.pack()) for run in runs)
    expected = sum(map(Counter, parts), Counter())
    assert list(zip(merged.keys.tolist(), merged.counts.tolist(), strict=True)) == sorted(expected.items())


def test_marginals_past_32_bits_are_exact():
    marginals = Marginals.zeros(2)
    for _ in range(3):
        marginals.add(Run(np.array([1], np.uint64), np.array([2**53 + 1])), ordered=True)
    assert marginals.total == marginals.as_first[0] == marginals.as_second[1] == 3 * (2**53 + 1)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("weighting", ["counts", "g2", "ppmi"])
def test_word_matrix_equals_its_definition(weighting, ordered):
    ids = np.random.default_rng(0).integers(9, size=120, dtype=np.int32)
    tables = naive.pair_tables([ids.tolist()], 3, ordered)
    if not ordered:
        tables |= {(b, a): (n11, np1, n1p, npp) for (a, b), (n11, n1p, np1, npp) in tables.items()}
    smoothed_total = sum(np1**0.75 for np1 in {b: table[2] for (_, b), table in tables.items()}.values())
    expected = np.zeros((9, 9))
    for (a, b), (n11, n1p, np1, npp) in tables.items():
        if weighting == "counts":
            expected[a, b] = n11
        elif weighting == "ppmi":
            expected[a, b] = max(0, np.log((n11 / n1p) / (np1**0.75 / smoothed_total)))
        elif ordered or a != b:
            expected[a, b] = naive.g2(n11, n1p, np1, npp)

    pairs = count_pairs(ids, PairRule(3, ordered, np.zeros(9, bool)))
    matrix = word_matrix(pairs, weighting=weighting, shape=(5, 7))
    np.testing.assert_allclose(matrix.toarray(), expected[:5, :7], atol=1e-5)
