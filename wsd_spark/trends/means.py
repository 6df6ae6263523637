"""Tests whether a mean over stories differs between two periods, when stories come in bursts.

A story has a value from 0 to 1, and a period is a row of *stretches* of a few days. A stretch's mean strays
from the period's by the luck of its stories, and by a variance of its own: what was in the news. That
variance is estimated as in DerSimonian and Laird (1986). A burst raises it along with the mean, and so cannot
prove a change. The test is G², on the numbers of independent trials that would give the same variances.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from wsd_spark.counts.likelihood import log_likelihood

_SPARE_FREEDOM = 2  # for variances that err upward; in simulations p still holds with three stretches each
_TINY = 1e-12


@dataclass(frozen=True)
class Differences:
    """For each test, what the later mean less the earlier amounts to."""

    p_of_rise: np.ndarray
    p_of_fall: np.ndarray
    margin: np.ndarray  # half the width of a 95% interval


def measure_means(
    tests: np.ndarray, is_later: np.ndarray, stories: np.ndarray, sums: np.ndarray, squares: np.ndarray
) -> pd.DataFrame:
    """The arrays have an entry for each stretch of each test: its stories, their values' sum and squares.

    Tests are numbered from 0, and each has stories in both periods. The answer has a row for each,
    with its means ``earlier`` and ``later``, and whatever else `compare_means` needs.
    """
    n_tests = tests.max(initial=-1) + 1

    def by_period(values: np.ndarray) -> np.ndarray:
        return np.bincount(tests + n_tests * is_later, values, 2 * n_tests).reshape(2, n_tests)

    size = by_period(stories)
    means = (by_period(sums) / size).clip(0, 1)
    pooled = np.average(means, axis=0, weights=size).clip(_TINY, 1 - _TINY) if n_tests else np.zeros(0)
    story_variance = (by_period(squares).sum(axis=0) / size.sum(axis=0) - pooled**2).clip(_TINY)

    freedom = by_period(np.ones(len(tests))) - 1
    lumpiness = by_period(stories**2) / size**2  # 1 over the effective number of stretches
    excess = by_period(sums**2 / stories) - size * means**2 - freedom * story_variance
    variance = story_variance / size + lumpiness * _burst_variance(excess, size * (1 - lumpiness), freedom)

    trials = pooled * (1 - pooled) / variance
    columns = {"earlier": means[0], "later": means[1], "earlier_trials": trials[0], "later_trials": trials[1]}
    return pd.DataFrame(columns | {"freedom": freedom.sum(axis=0), "error": np.sqrt(variance.sum(axis=0))})


def compare_means(means: pd.DataFrame, *, drift: float = 0) -> Differences:
    """A difference of ``drift`` is no change."""
    earlier, later, freedom, error = means[["earlier", "later", "freedom", "error"]].to_numpy(float).T
    trials = means[["earlier_trials", "later_trials"]].to_numpy(float).T
    hits = trials * np.array([earlier, (later - drift).clip(0, 1)])
    g2 = log_likelihood(hits[1], trials[1], hits.sum(axis=0), trials.sum(axis=0))
    # Where each period is a single stretch, nothing is known of bursts, and only stories count.
    student = stats.t(freedom + _SPARE_FREEDOM) if freedom.any() else stats.norm()
    score = np.sign(later - drift - earlier) * np.sqrt(np.nan_to_num(g2, posinf=0))
    return Differences(student.sf(score), student.cdf(score), student.isf(0.025) * error)


def _burst_variance(excess: np.ndarray, weight: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """Each period's own estimate or that of both, whichever is larger.

    A period of a day or two shows nothing of how days differ, so it must borrow from the other.
    """
    own = np.where(freedom > 0, excess / weight.clip(_TINY), 0)
    both = np.where(freedom.any(axis=0), excess.sum(axis=0) / weight.sum(axis=0).clip(_TINY), 0)
    return np.maximum(own, both).clip(0)
