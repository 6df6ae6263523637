"""Measures of a clustering against senses, each from a table of shape (clusters, senses).

They start from the table because a key may have thousands of words, and scikit-learn would build it again
for every measure of each. The tests hold them to scikit-learn's values.
"""

import numpy as np
from scipy.special import entr

from wsd_spark.evaluation.confusion import Confusion


def mapped_precision_recall(confusion: Confusion) -> tuple[float, float]:
    """Instances that agree with the mapping, over those in mapped clusters and over all (Purandare 2004)."""
    rows, columns = confusion.mapping
    agreeing = confusion.counts[rows, columns].sum()
    return _ratio(agreeing, confusion.counts[rows].sum()), _ratio(agreeing, confusion.instances)


def purity(table: np.ndarray) -> float:
    """The share of instances that have the commonest sense of their cluster."""
    return _ratio(table.max(axis=1).sum(), table.sum())


def entropy(table: np.ndarray) -> float:
    """The size-weighted entropy of the senses in a cluster, from 0 (pure) to 1 (also for an empty table)."""
    if not table.any():
        return 1.0
    return _ratio(_entropy(table) - _entropy(table.sum(axis=1)), np.log(table.shape[1]))


def v_measure(table: np.ndarray) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
    if 1 in table.shape:
        return float(table.size == 1)
    both = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return float(np.clip(2 * (both - _entropy(table)) / both, 0, 1))


def paired_f(table: np.ndarray) -> float:
    """F over pairs of instances (Manandhar et al. 2010).

    As in the official scorer a singleton counts as one pair, a hit if it is a singleton on both sides.
    """
    clusters, senses = table.sum(axis=1), table.sum(axis=0)
    hits = _pairs(table) + table[np.ix_(clusters == 1, senses == 1)].sum()
    found, wanted = (_pairs(sizes) + np.count_nonzero(sizes == 1) for sizes in (clusters, senses))
    return _ratio(2 * hits, int(found + wanted))


def adjusted_rand(table: np.ndarray) -> float:
    """Agreement on pairs of instances, 0 by chance and 1 at best (Hubert and Arabie 1985)."""
    hits, found, wanted = _pairs(table), _pairs(table.sum(axis=1)), _pairs(table.sum(axis=0))
    if hits == found == wanted:
        return 1.0
    pairs = _pairs(table.sum())
    return 2 * (hits * pairs - found * wanted) / ((found + wanted) * pairs - 2 * found * wanted)


def b_cubed_precision_recall(table: np.ndarray) -> tuple[float, float]:
    """The share of an instance's cluster that has its sense, and the reverse (Bagga and Baldwin 1998)."""
    precision, recall = ((table**2 / table.sum(axis, keepdims=True)).sum() / table.sum() for axis in (1, 0))
    return float(precision), float(recall)


def harmonic_mean(precision: float, recall: float) -> float:
    """F, which is 0 where both are."""
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _entropy(counts: np.ndarray) -> float:
    return float(entr(counts / counts.sum()).sum())


def _pairs(sizes: np.ndarray) -> int:
    return int((sizes * (sizes - 1) // 2).sum())
