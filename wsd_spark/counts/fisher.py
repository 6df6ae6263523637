"""Fisher's exact test for many 2×2 tables.

The hypergeometric terms are summed outward from the mode, each from its neighbour, and then normalised.
No factorial is formed, so precision holds at totals of 10¹⁰, and a table costs about √m11 steps.
"""

import numpy as np
from numba import njit

# Terms this far below the observed one cannot change a float64 sum.
_NEGLIGIBLE = 1e-18
_UNDERFLOW = 1e-300
# Tables that are equally likely in theory differ by rounding.
_TIE = 1 + 1e-9


@njit(cache=True)
def _neighbour_ratio(k: float, step: int, n1p: float, np1: float, npp: float) -> float:
    """P(k + step) / P(k), which is 0 at either end of the range."""
    n22 = npp - n1p - np1 + k
    if step > 0:
        return (n1p - k) * (np1 - k) / ((k + 1) * (n22 + 1))
    return k * n22 / ((n1p - k + 1) * (np1 - k + 1))


@njit(cache=True)
def _tails(n11: float, n1p: float, np1: float, npp: float) -> tuple[float, float, float]:
    mode = min(np.floor((n1p + 1) * (np1 + 1) / (npp + 2)), n1p, np1)
    k, observed, step = mode, 1.0, 1 if n11 > mode else -1
    while (n11 - k) * step > 0 and observed > _UNDERFLOW:
        observed *= _neighbour_ratio(k, step, n1p, np1, npp)
        k += step
    least = max(observed * _NEGLIGIBLE, _UNDERFLOW)
    total = left = right = both = 0.0
    for step in (1, -1):
        k, term = (mode, 1.0) if step > 0 else (mode - 1, _neighbour_ratio(mode, -1, n1p, np1, npp))
        while term > least:
            total += term
            left += term * (k <= n11)
            right += term * (k >= n11)
            both += term * (term <= observed * _TIE)
            term *= _neighbour_ratio(k, step, n1p, np1, npp)
            k += step
    return left / total, right / total, both / total


@njit(cache=True)
def fisher_tails(n11: np.ndarray, n1p: np.ndarray, np1: np.ndarray, npp: np.ndarray) -> np.ndarray:
    """The left, right and two-tailed p of n possible tables, in shape (n, 3)."""
    tails = np.empty((len(n11), 3))
    for i in range(len(n11)):
        tails[i] = _tails(n11[i], n1p[i], np1[i], npp[i])
    return tails
