"""Lee and Seung's (2001) multiplicative update for the KL divergence, on the non-zeros alone.

For X ≈ W Hᵀ both factors are tall, with a row for each row or column of X, so the update of H is that of W
on Xᵀ. A row of W is updated from its own row of X, so any cut of X into row blocks gives the same bits.
Beyond a block and the factors, it needs no memory.
"""

import numpy as np
from numba import njit
from scipy import sparse

# No factor falls below this. A zero could never grow again, and subnormal numbers are slow.
FLOOR = np.float32(1e-15)


def update_rows(block: sparse.csr_array, rows: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
    """The next float32 ``rows`` for ``block ≈ rows @ other.T``, and the divergence before that step."""
    updated, weights = np.zeros_like(rows), other.sum(axis=0, dtype=np.float64)
    loss = _add_ratios(block.indptr, block.indices, block.data, rows, other, updated)
    loss += rows.sum(axis=0, dtype=np.float64) @ weights
    updated *= rows
    updated /= weights.astype(np.float32)
    return np.maximum(updated, FLOOR, out=updated), float(loss)


def normalised(factor: np.ndarray, *, axis: int) -> np.ndarray:
    """``factor`` with sums of 1 along ``axis``, and nothing below the floor. Zeros become uniform."""
    floored = np.maximum(factor, FLOOR)
    floored /= floored.sum(axis=axis, keepdims=True, dtype=np.float64).astype(floored.dtype)
    return np.maximum(floored, FLOOR, out=floored)


@njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _add_ratios(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    other: np.ndarray,
    out: np.ndarray,
) -> float:
    """``out += (X / X̂) @ other`` with X̂ = ``rows @ other.T``; returns Σ x ln(x / x̂) − x."""
    loss = 0.0
    for row in range(len(indptr) - 1):
        own, total, last = rows[row], out[row], indptr[row + 1] - 1
        # Two entries at once overlap their cache misses. An odd one out is paired with itself, at weight 0.
        for first in range(indptr[row], last + 1, 2):
            second = min(first + 1, last)
            u, v = other[indices[first]], other[indices[second]]
            fit_u = fit_v = np.float32(0)
            for k in range(len(own)):
                fit_u += own[k] * u[k]
                fit_v += own[k] * v[k]
            a, b = values[first] / fit_u, values[second] / fit_v
            loss += values[first] * (np.log(a) - np.float32(1))
            if second > first:
                loss += values[second] * (np.log(b) - np.float32(1))
            else:
                b = np.float32(0)
            for k in range(len(own)):
                total[k] += a * u[k] + b * v[k]
    return loss
