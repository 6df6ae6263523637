from math import log, log2, sqrt
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wsd_spark.counts.measures import MEASURES, association
from wsd_spark.settings.association import Measure


def by_definition(n11, n12, n21, n22):
    table = np.array([[n11, n12], [n21, n22]])
    npp = table.sum()
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / npp
    cells = list(zip(table.flat, expected.flat, strict=True))
    m11 = expected[0, 0]
    x2 = sum((n - m) ** 2 / m for n, m in cells if m)
    return {
        "ll": 2 * sum(n * log(n / m) for n, m in cells if n),
        "tmi": sum(n / npp * log2(n / m) for n, m in cells if n),
        "pmi": log2(n11 / m11),
        "ps": n11 * (log(n11 / m11) - 1),
        "x2": x2,
        "phi": x2 / npp,
        "tscore": (n11 - m11) / sqrt(n11),
        "dice": 2 * n11 / (2 * n11 + n12 + n21),
        "jaccard": n11 / (n11 + n12 + n21),
        "odds": n11 * n22 / ((n12 or 1) * (n21 or 1)),
        "leftFisher": stats.fisher_exact(table, "less").pvalue,
        "rightFisher": stats.fisher_exact(table, "greater").pvalue,
        "twotailed": stats.fisher_exact(table).pvalue,
    }


@given(st.integers(1, 30), st.integers(0, 60), st.integers(0, 60), st.integers(0, 5000))
def test_every_measure_equals_its_definition(n11, n12, n21, n22):
    scores = {m: association(m, n11, n11 + n12, n11 + n21, n11 + n12 + n21 + n22) for m in get_args(Measure)}
    assert scores == pytest.approx(by_definition(n11, n12, n21, n22), rel=1e-7, abs=1e-10)


def test_fisher_keeps_its_precision_in_a_large_corpus():
    table = 9, 100_000, 120_002, 4_000_000_000
    assert association("rightFisher", *table) == pytest.approx(stats.poisson.sf(8, 3.00005), rel=1e-3)
    assert association("leftFisher", *table) + association("rightFisher", 10, *table[1:]) == pytest.approx(
        1, abs=1e-14
    )
    strong = 13_000_000, 100_000_000, 230_000_000, 4_000_000_000
    assert [association(m, *strong) for m in ("leftFisher", "rightFisher", "twotailed")] == [1, 0, 0]


@pytest.mark.parametrize("measure", MEASURES)
def test_only_impossible_tables_have_no_score(measure):
    scores = association(measure, [3, 3, 1, 0], [3, 2, 3, 1], [3, 3, 3, 1], 3)
    assert np.isfinite(scores).tolist() == [True, False, False, False]
    assert association(measure, [], [], [], 0).shape == (0,)
