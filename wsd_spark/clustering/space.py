"""Vector space and similarity space behind one interface.

The criteria need only sums of pairwise similarities. Both spaces therefore hold two sparse factors of the
similarity matrix, S = left · rightᵀ: the unit vectors twice, or the identity and S itself.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from wsd_spark.clustering.similarity import Matrix, similarities, unit_rows
from wsd_spark.settings.clustering import ClusteringSettings


@dataclass(frozen=True)
class Space:
    """n points, of which i and j have the similarity ``left[i] · right[j]``."""

    left: sparse.csr_array
    right: sparse.csr_array

    @classmethod
    def of(cls, vectors: Matrix, settings: ClusteringSettings) -> Self:
        if settings.space == "similarity" or settings.similarity not in ("cosine", "correlation"):
            pairwise = sparse.csr_array(similarities(vectors, vectors, settings.similarity))
            return cls(sparse.eye_array(vectors.shape[0], dtype=np.float32, format="csr"), pairwise)
        rows = sparse.csr_array(vectors, dtype=np.float32)
        if settings.similarity == "correlation":
            return cls._centred(rows)
        unit = unit_rows(rows)
        return cls(unit, unit)

    @classmethod
    def _centred(cls, rows: sparse.csr_array) -> Self:
        # One more column takes the product of the means away, and the rows stay sparse.
        shift = rows.sum(axis=1)[:, None] / np.float32(rows.shape[1] ** 0.5)
        spread = np.sqrt(np.maximum((rows * rows).sum(axis=1)[:, None] - shift**2, 1e-12))
        left, right = (sparse.hstack([rows, sparse.csr_array(side)]) / spread for side in (shift, -shift))
        return cls(left.tocsr(), right.tocsr())

    def __len__(self) -> int:
        return self.left.shape[0]

    def take(self, points: np.ndarray) -> Self:
        return type(self)(self.left[points], self.right[points])

    @cached_property
    def to_self(self) -> np.ndarray:
        """Each point's similarity to itself."""
        return (self.left * self.right).sum(axis=1, dtype=np.float64)

    @cached_property
    def to_all(self) -> np.ndarray:
        """Each point's summed similarity to all points."""
        return self.left @ self.right.sum(axis=0, dtype=np.float64)

    def to_points(self, points: np.ndarray) -> np.ndarray:
        """The similarity of every point to each of ``points``: (n, len(points))."""
        return self.left @ self.right[points].toarray().T

    def composites(self, labels: np.ndarray) -> np.ndarray:
        """The sum of each cluster's right factors: (k, columns)."""
        return _sum_by_cluster(self.right, labels)

    def summarise(self, labels: np.ndarray) -> np.ndarray:
        """For each cluster n_r, ‖D_r‖² and D_r · D, where D_r sums its vectors and D all: (k, 3)."""
        inner = (_sum_by_cluster(self.left, labels) * self.composites(labels)).sum(axis=1)
        return np.column_stack([np.bincount(labels), inner, np.bincount(labels, self.to_all)])


def _sum_by_cluster(rows: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    members = np.eye(labels.max() + 1)[labels]
    return np.ascontiguousarray((rows.T @ members).T)
