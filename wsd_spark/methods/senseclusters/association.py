"""The pairs that pass the cutoffs on frequency, score and rank."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd_spark.counts.likelihood import excess
from wsd_spark.counts.measures import association
from wsd_spark.counts.pairs import PairTable
from wsd_spark.settings.discrimination import FeatureSettings


class ScoredPairs(NamedTuple):
    """Pairs of word ids. Without order, the lower id comes first."""

    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray
    ordered: bool

    def matrix(self, n_words: int) -> sparse.csr_array:
        """The scores by first word × second word; symmetric for pairs without order."""
        matrix = sparse.csr_array((self.scores, (self.first, self.second)), shape=(n_words, n_words))
        return matrix if self.ordered else (matrix + sparse.triu(matrix, 1).T).tocsr()


def significant_pairs(pairs: PairTable, settings: FeatureSettings) -> ScoredPairs:
    """The pairs that ``settings`` keep, with their scores."""
    kept = np.flatnonzero(pairs.n11 >= settings.min_frequency)
    if settings.association == "count":
        scores = pairs.n11[kept].astype(np.float64)
    else:
        tables = pairs.n11[kept], pairs.n1p[kept], pairs.np1[kept], pairs.npp
        scores = association(settings.association, *tables)
        scored = (
            pairs.has_table[kept]
            & ~np.isnan(scores)
            & ((excess(*tables) >= 0) | (not settings.attracted_only))
        )
        kept, scores = kept[scored], scores[scored]
    least = -np.inf if settings.min_score is None else settings.min_score
    if settings.max_rank is not None:
        least = max(least, np.unique(scores)[-settings.max_rank :].min(initial=np.inf))
    kept, scores = kept[scores >= least], scores[scores >= least]
    return ScoredPairs(pairs.first[kept], pairs.second[kept], scores, pairs.ordered)
