"""Turns pair counts into the entries of a word matrix."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd_spark.counts.pairs import PairTable
from wsd_spark.settings.embedding import Weighting

# Raising context counts to this power damps PMI's liking for rare contexts (Levy, Goldberg and Dagan 2015).
_CONTEXT_POWER = 0.75


class Entries(NamedTuple):
    """Non-zeros of a matrix: int32 rows and columns, float32 values."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def matrix_entries(pairs: PairTable, *, weighting: Weighting, shape: tuple[int, int]) -> Entries:
    """The entries that some pairs give to a matrix of first × second word ids, cut to ``shape``.

    Pairs without order fill both sides of the diagonal.
    """
    rows, columns = pairs.first, pairs.second
    values = pairs.g2 if weighting == "g2" else pairs.n11
    if not pairs.ordered:
        mirrored = rows != columns
        rows, columns = np.append(rows, columns[mirrored]), np.append(columns, rows[mirrored])
        values = np.append(values, values[mirrored])
    inside = (rows < shape[0]) & (columns < shape[1])
    rows, columns, values = rows[inside], columns[inside], values[inside]
    if weighting == "ppmi":
        smoothed = pairs.marginals.as_second**_CONTEXT_POWER
        values = np.log(values * smoothed.sum() / (pairs.marginals.as_first[rows] * smoothed[columns]))
    positive = values > 0
    return Entries(rows[positive], columns[positive], values[positive].astype(np.float32))


def word_matrix(pairs: PairTable, *, weighting: Weighting, shape: tuple[int, int]) -> sparse.csr_array:
    """The whole matrix of `matrix_entries`, for counts that fit in memory."""
    rows, columns, values = matrix_entries(pairs, weighting=weighting, shape=shape)
    return sparse.csr_array((values, (rows, columns)), shape=shape)
