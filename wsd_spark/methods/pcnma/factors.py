"""Interleaved NMF: A ≈ LM, B ≈ NO, C ≈ PQ and D ≈ RS, with N = R = L, P = Oᵀ and M = Q.

The factors are all that is held here: 17 MB at the published size. The matrices may lie anywhere.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from wsd_spark.linalg.nmf import normalised, update_rows


class Matrix(Protocol):
    """A sparse matrix X, wherever its rows are."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def update(self, rows: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
        """`update_rows` on all of X."""


class Factors(NamedTuple):
    """Each has a column for each latent dimension. The rows of L sum to 1, and the columns of the others."""

    words: np.ndarray  # L
    context_words: np.ndarray  # Oᵀ
    features: np.ndarray  # Mᵀ
    figures: np.ndarray  # Sᵀ


class LatentModel(NamedTuple):
    """One part of speech, before its words are clustered."""

    factors: Factors
    folded_features: np.ndarray  # A·Mᵀ, with a distribution over the dimensions for each feature
    figures: np.ndarray  # D


def interleaved_nmf(
    a: Matrix,
    b: Matrix,
    c: Matrix,
    d: np.ndarray,
    *,
    dimensions: int,
    rounds: int,
    seed: int,
    on_round: Callable[[int, float], None],
) -> Factors:
    """``b`` and ``c`` are transposed. ``on_round`` gets a round's number, and the loss on A before it."""
    rng, by_figure = np.random.default_rng(seed), sparse.csr_array(d.T, dtype=np.float32)
    words, context_words, features, figures = (
        normalised(rng.random((matrix.shape[0], dimensions), np.float32), axis=0)
        for matrix in (a, b, c, by_figure)
    )
    for number in range(1, rounds + 1):
        # The scale of a row of L cancels in every update, so it stays at the word's count, for the loss.
        words, loss = a.update(words, features)
        context_words = normalised(b.update(context_words, words)[0], axis=0)
        figures = normalised(update_rows(by_figure, figures, words)[0], axis=0)
        features = normalised(c.update(features, context_words)[0], axis=0)
        on_round(number, loss)
    return Factors(normalised(words, axis=1), context_words, features, figures)
