"""Index arithmetic that NumPy lacks."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges ``start .. start + size``, end to end."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - (ends - sizes), sizes) + np.arange(ends[-1] if len(ends) else 0)


def run_bounds(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts, and the last one ends."""
    if not len(values):
        return np.zeros(1, np.int64)
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]]))


def first_of_each(values: np.ndarray, limit: int) -> np.ndarray:
    """Which elements are among the first ``limit`` of their run of equal ``values``."""
    bounds = run_bounds(values)
    return np.arange(len(values)) - np.repeat(bounds[:-1], np.diff(bounds)) < limit


def groups(labels: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct integer label, in rising order, with its positions, in rising order."""
    narrow = labels.astype(np.min_scalar_type(labels.max(initial=0)))  # up to 16 bits NumPy sorts by radix
    order = np.argsort(narrow, kind="stable")
    for start, end in pairwise(run_bounds(narrow[order])):
        yield int(labels[order[start]]), order[start:end]


def membership(labels: np.ndarray) -> np.ndarray:
    """(n, clusters), with a 1 for each label that is not negative."""
    return (labels[:, None] == np.arange(labels.max(initial=-1) + 1)).astype(np.float32)


def hash_ranks(rows: np.ndarray, seed: int) -> np.ndarray:
    """Uniform in [0, 1): a random linear hash of each int32 row, then the finaliser of SplitMix64."""
    factors = np.random.default_rng(seed).integers(1 << 64, size=rows.shape[1], dtype=np.uint64)
    mixed = np.einsum("ij,j->i", rows.view(np.uint32), factors, dtype=np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> shift)) * np.uint64(factor)
    return (mixed >> 11) / float(1 << 53)
