"""What happens to a matrix before its rows are used: presence, row and column weights, and the SVD."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from wsd_spark.clustering.similarity import Matrix
from wsd_spark.linalg.svd import truncated_svd
from wsd_spark.settings.discrimination import RowModel, VectorSettings

MIN_RANK = 10  # SenseClusters' rule: a matrix too narrow for this many dimensions is left as it is

# The new size of each entry. The logarithm is of 1 + x, so that a count of 1 does not vanish.
_ROW_MODELS: dict[RowModel, Callable[[sparse.csr_array], np.ndarray]] = {
    "none": lambda sizes: sizes.data,
    "maxtf": lambda sizes: (
        0.5 + 0.5 * sizes.data / np.repeat(sizes.max(axis=1).toarray(), np.diff(sizes.indptr))
    ),
    "sqrt": lambda sizes: np.sqrt(sizes.data),
    "log": lambda sizes: np.log2(1 + sizes.data),
}


def scale(matrix: sparse.csr_array, settings: VectorSettings, *, seed: int) -> Matrix:
    """``matrix`` without its empty columns, weighted and reduced. An empty row stays all zero."""
    matrix = matrix.astype(np.float32)
    matrix.eliminate_zeros()
    if not matrix.nnz:
        return sparse.csr_array((matrix.shape[0], 1), dtype=np.float32)
    matrix = weight(matrix[:, np.flatnonzero(np.bincount(matrix.indices))], settings)
    rank = svd_rank(matrix.shape[1], settings)
    return reduce(matrix, rank, seed=seed) if rank and matrix.count_nonzero() else matrix


def weight(matrix: sparse.csr_array, settings: VectorSettings) -> sparse.csr_array:
    """``matrix``, whose stored entries are not zero, under the row and column models."""
    weighted = matrix.sign() if settings.binary else matrix.copy()
    weighted.sum_duplicates()
    weighted.data = np.sign(weighted.data) * _ROW_MODELS[settings.row_model](abs(weighted))
    if settings.column_model == "idf":
        n_rows = np.count_nonzero(np.diff(weighted.indptr))
        weighted.data *= np.log2(n_rows / np.bincount(weighted.indices)[weighted.indices])
    return weighted


def svd_rank(n_columns: int, settings: VectorSettings) -> int:
    """How many dimensions to keep, or 0 for no SVD."""
    affordable = int(n_columns / settings.svd_reduction)
    return min(settings.svd_rank, affordable) if settings.svd and affordable >= MIN_RANK else 0


def reduce(matrix: sparse.csr_array, rank: int, *, seed: int) -> np.ndarray:
    """The rows as U·Σ, in at most ``rank`` dimensions."""
    filled = np.flatnonzero(np.diff(matrix.indptr))
    left, values, _ = truncated_svd(matrix[filled], rank, seed=seed)
    reduced = np.zeros((matrix.shape[0], len(values)), dtype=np.float32)
    reduced[filled] = left * values
    return reduced
