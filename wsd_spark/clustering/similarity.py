"""Measures of how alike two vectors are.

Match, Dice and overlap compare sets: the features at which each vector is not zero. Jaccard is Tanimoto's
extended form, which is the same on binary vectors.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse

from wsd_spark.settings.clustering import Similarity

Matrix: TypeAlias = np.ndarray | sparse.csr_array
Measure = Callable[[Matrix, Matrix], np.ndarray]


def similarities(left: Matrix, right: Matrix, measure: Similarity) -> np.ndarray:
    """The similarity of each row of ``left`` (m, d) to each of ``right`` (n, d), as float32 (m, n)."""
    return _MEASURES[measure](left.astype(np.float32), right.astype(np.float32))


def unit_rows(rows: Matrix) -> Matrix:
    """Each row at length 1; a zero row stays zero."""
    lengths = np.sqrt(_squares(rows))
    return sparse.diags_array(_divide(np.ones_like(lengths), lengths), format="csr") @ rows


def _dot(left: Matrix, right: Matrix) -> np.ndarray:
    product = left @ right.T
    return product if isinstance(product, np.ndarray) else product.toarray()


def _squares(rows: Matrix) -> np.ndarray:
    return (rows * rows).sum(axis=1)


def _divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def _cosine(left: Matrix, right: Matrix) -> np.ndarray:
    return _dot(unit_rows(left), unit_rows(right))


def _correlation(left: Matrix, right: Matrix) -> np.ndarray:
    # Centring the products, not the vectors, keeps sparse vectors sparse.
    def sum_and_spread(rows: Matrix) -> tuple[np.ndarray, np.ndarray]:
        scaled_sum = rows.sum(axis=1) / np.float32(rows.shape[1] ** 0.5)
        return scaled_sum, np.sqrt(np.maximum(_squares(rows) - scaled_sum**2, 0))

    (left_sum, left_spread), (right_sum, right_spread) = sum_and_spread(left), sum_and_spread(right)
    return _divide(_dot(left, right) - np.outer(left_sum, right_sum), np.outer(left_spread, right_spread))


def _euclidean(left: Matrix, right: Matrix) -> np.ndarray:
    squared = np.add.outer(_squares(left), _squares(right)) - 2 * _dot(left, right)
    return 1 / (1 + np.sqrt(np.maximum(squared, 0)))


def _jaccard(left: Matrix, right: Matrix) -> np.ndarray:
    shared = _dot(left, right)
    return _divide(shared, np.add.outer(_squares(left), _squares(right)) - shared)


def _on_sets(formula: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]) -> Measure:
    """The measure whose ``formula`` takes the number of shared features and the sizes of the two sets."""

    def measure(left: Matrix, right: Matrix) -> np.ndarray:
        left, right = (left != 0).astype(np.float32), (right != 0).astype(np.float32)
        return formula(_dot(left, right), left.sum(axis=1)[:, None], right.sum(axis=1)[None, :])

    return measure


_MEASURES: dict[Similarity, Measure] = {
    "cosine": _cosine,
    "correlation": _correlation,
    "euclidean": _euclidean,
    "match": _on_sets(lambda shared, a, b: shared),
    "dice": _on_sets(lambda shared, a, b: _divide(2 * shared, a + b)),
    "jaccard": _jaccard,
    "overlap": _on_sets(lambda shared, a, b: _divide(shared, np.minimum(a, b))),
}
