"""Chooses the lines whose senses would teach most."""

import numpy as np

from wsd_spark.teaching.classifier import confidences
from wsd_spark.teaching.neighbours import Neighbourhood

_COPY = 0.9  # the cosine above which two lines ask the same question


def most_telling(around: Neighbourhood, scores: np.ndarray, is_open: np.ndarray, count: int) -> np.ndarray:
    """Rows of ``around`` among ``is_open``: doubtful ones that are like many other doubtful ones.

    Each is chosen for the doubt that it covers beyond what those before it do, so that they differ.
    """
    doubts = 1 - confidences(scores, np.full(len(scores), -1.0))
    likeness = (around.vectors @ around.vectors.T).clip(0)
    np.fill_diagonal(likeness, 0)
    is_open, covered = is_open & around.contexts.is_known, np.zeros(len(around), np.float32)
    chosen: list[int] = []
    while len(chosen) < count and is_open.any():
        gains = ((likeness - covered).clip(0) @ doubts) * doubts
        chosen.append(best := int(np.where(is_open, gains, -1).argmax()))
        covered = np.maximum(covered, likeness[best])
        is_open &= likeness[best] < _COPY
        is_open[best] = False
    return np.array(chosen, np.int64)
