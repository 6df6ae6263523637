"""The log-likelihood ratio G² of a 2×2 table (Dunning 1993)."""

import numpy as np
from numpy.typing import ArrayLike


def excess(n11: ArrayLike, n1p: ArrayLike, np1: ArrayLike, npp: ArrayLike) -> np.ndarray:
    """Observed minus expected count: above 0 for words that attract each other."""
    return np.asarray(n11) - np.asarray(n1p, np.float64) * np.asarray(np1) / np.asarray(npp)


def log_likelihood(n11: ArrayLike, n1p: ArrayLike, np1: ArrayLike, npp: ArrayLike) -> np.ndarray:
    """G² = 2 Σ n ln(n / m) over the four cells, in float64; an empty cell adds 0.

    Every cell misses its expectation m by the same amount d, up to sign, so a term is n ln(1 + d / m).
    Taken that way, a score near 0 is not lost in the rounding of terms near 10¹⁰.
    """
    n11, n1p, np1, npp = (np.asarray(count, np.float64) for count in (n11, n1p, np1, npp))
    n2p, np2 = npp - n1p, npp - np1
    scaled_excess = n11 * npp - n1p * np1
    n12, n21 = n1p - n11, np1 - n11
    agreeing = _term(n11, scaled_excess, n1p * np1) + _term(n2p - n21, scaled_excess, n2p * np2)
    differing = _term(n12, -scaled_excess, n1p * np2) + _term(n21, -scaled_excess, n2p * np1)
    return np.maximum(2 * (agreeing + differing), 0)


def _term(observed: np.ndarray, scaled_excess: np.ndarray, scaled_expected: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(observed > 0, observed * np.log1p(scaled_excess / scaled_expected), 0.0)
