"""The thirteen measures of association of the Ngram Statistics Package (Banerjee and Pedersen 2003).

n11 counts a pair, n1p the pairs with its first word, np1 those with its second word, and npp all pairs.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wsd_spark.counts.fisher import fisher_tails
from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.settings.association import Measure


class _Tables(NamedTuple):
    """In float64, since products of counts overflow int64."""

    n11: np.ndarray
    n1p: np.ndarray
    np1: np.ndarray
    npp: np.ndarray


def association(
    measure: Measure, n11: ArrayLike, n1p: ArrayLike, np1: ArrayLike, npp: ArrayLike
) -> np.ndarray:
    """The scores of 2×2 tables whose counts broadcast to one shape; NaN where ``is_table`` is false.

    As in NSP, ``rightFisher`` and ``twotailed`` are probabilities: the lower, the more significant.
    """
    counts = np.broadcast_arrays(*(np.asarray(count, np.float64) for count in (n11, n1p, np1, npp)))
    possible = is_table(*counts)
    scores = np.full(possible.shape, np.nan)
    scores[possible] = MEASURES[measure](_Tables(*(count[possible] for count in counts)))
    return scores


def is_table(n11: np.ndarray, n1p: np.ndarray, np1: np.ndarray, npp: np.ndarray | int) -> np.ndarray:
    """Whether the pair was seen, and no cell of its table is negative."""
    return (n11 > 0) & (n11 <= n1p) & (n11 <= np1) & (n1p - n11 <= npp - np1)


def _observed_over_expected(t: _Tables) -> np.ndarray:
    return t.n11 * t.npp / (t.n1p * t.np1)


def _phi_squared(t: _Tables) -> np.ndarray:
    spread = t.n1p * (t.npp - t.n1p) * t.np1 * (t.npp - t.np1)
    # A word that is in every pair says nothing about the other.
    return np.divide(
        (t.n11 * t.npp - t.n1p * t.np1) ** 2, spread, out=np.zeros_like(spread), where=spread > 0
    )


def _odds_ratio(t: _Tables) -> np.ndarray:
    n12, n21 = t.n1p - t.n11, t.np1 - t.n11
    return t.n11 * (t.npp - t.n1p - n21) / (np.maximum(n12, 1) * np.maximum(n21, 1))


MEASURES: dict[Measure, Callable[[_Tables], np.ndarray]] = {
    "ll": lambda t: log_likelihood(*t),
    "tmi": lambda t: log_likelihood(*t) / (2 * np.log(2) * t.npp),
    "pmi": lambda t: np.log2(_observed_over_expected(t)),
    "ps": lambda t: t.n11 * (np.log(_observed_over_expected(t)) - 1),
    "x2": lambda t: _phi_squared(t) * t.npp,
    "phi": _phi_squared,
    "tscore": lambda t: excess(*t) / np.sqrt(t.n11),
    "dice": lambda t: 2 * t.n11 / (t.n1p + t.np1),
    "jaccard": lambda t: t.n11 / (t.n1p + t.np1 - t.n11),
    "odds": _odds_ratio,
    "leftFisher": lambda t: fisher_tails(*t)[:, 0],
    "rightFisher": lambda t: fisher_tails(*t)[:, 1],
    "twotailed": lambda t: fisher_tails(*t)[:, 2],
}
