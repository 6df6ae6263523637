"""Draws a bounded sample of each target's contexts, the same however the corpus is partitioned.

A context's rank is a seeded hash of its words, and the sample is the contexts of lowest rank. A target's
frequency tells how low that will be, so tasks pass on little more than the sample. Equal contexts have
equal ranks, and are drawn once: boilerplate cannot fill a sample.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from wsd_spark.arrays import run_bounds
from wsd_spark.senses.contexts import REACH, cut_windows
from wsd_spark.senses.targets import Occurrences

CONTEXT = np.dtype(
    [
        ("rank", "<f8"),
        ("target", "<i4"),
        ("part", "<i4"),
        ("start", "<u4"),
        ("end", "<u4"),
        ("window", "<i4", 2 * REACH + 1),
    ]
)

_SPARE = 1.25  # enough that chance, and a few repeated contexts, seldom leave a sample short


def rank_limits(counts: np.ndarray, sample_size: int) -> np.ndarray:
    """For targets of these frequencies, the rank under which a context may be in the sample."""
    return (_SPARE * sample_size + 20) / np.maximum(counts, 1)


def candidates(
    ids: np.ndarray, occurrences: Iterable[Occurrences], limits: np.ndarray, *, part: int, seed: int
) -> np.ndarray:
    """The contexts in one stream that may be in their target's sample, as CONTEXT records."""
    lowest, batches = np.ones(len(limits)), []
    for targets, starts, ends in occurrences:
        windows = cut_windows(ids, starts, ends)
        ranks = hash_ranks(windows, seed)
        # A target that occurs only in boilerplate may have nothing under its limit, yet needs a context.
        np.minimum.at(lowest, targets, ranks)
        drawn = np.flatnonzero(ranks <= np.maximum(limits, lowest)[targets])
        batch = np.empty(len(drawn), CONTEXT)
        batch["part"] = part
        for name, values in (
            ("rank", ranks),
            ("target", targets),
            ("start", starts),
            ("end", ends),
            ("window", windows),
        ):
            batch[name] = values[drawn]
        batches.append(batch)
    records = np.concatenate([np.empty(0, CONTEXT), *batches])
    return records.take(_distinct(records, np.maximum(limits, lowest)))


def samples(records: np.ndarray, limits: np.ndarray, sample_size: int) -> Iterator[np.ndarray]:
    """The sample of each target among the candidates, in order of rank."""
    lowest = np.ones(len(limits))
    np.minimum.at(lowest, records["target"], records["rank"])
    order = _distinct(records, np.maximum(limits, lowest))
    for members in np.split(order, run_bounds(records["target"][order])[1:-1]) if len(order) else []:
        yield records.take(members[:sample_size])


def _distinct(records: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The first of each target's records of one rank, up to its limit, sorted by target and rank."""
    ranks, targets = records["rank"], records["target"]
    order = np.lexsort((ranks, targets))
    order = order[ranks[order] <= limits[targets[order]]]
    return order[(np.diff(ranks[order], prepend=-1) != 0) | (np.diff(targets[order], prepend=-1) != 0)]


def hash_ranks(windows: np.ndarray, seed: int) -> np.ndarray:
    """Uniform in [0, 1): a random linear hash of each int32 row, then the finaliser of SplitMix64."""
    factors = np.random.default_rng(seed).integers(1 << 64, size=windows.shape[1], dtype=np.uint64)
    mixed = np.einsum("ij,j->i", windows.view(np.uint32), factors, dtype=np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> shift)) * np.uint64(factor)
    return (mixed >> 11) / float(1 << 53)
