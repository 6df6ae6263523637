"""Merges usages into a tree by average link, and cuts it into senses.

Any word's contexts fall into topics, so the least alike usages of a word with one meaning can look like two
senses. The word is therefore judged as a whole too, and one that seems to have one meaning is merged further.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numba import njit
from scipy.special import logit

from wsd_spark.methods.default.cues import PairCues
from wsd_spark.methods.default.judges import Judge
from wsd_spark.senses.agglomeration import Clusters, Merge, Sums, agglomerate

_EVEN = logit(0.56)  # at this granularity, groups merge down to even odds
_STEEPNESS = 1.5
_ONE_MEANING_WEIGHT = 3
_SMALL_SHARE, _SMALLNESS_WEIGHT = 0.2, 0.23  # the smaller a sense, the clearer it has to be
_FREQUENCY_RANGE = 5e-6, 3e-4  # the cue goes no further than the words that it was fitted on


class WordCues(NamedTuple):
    """What tells a word with several meanings from a word with several topics."""

    apart: float  # the share of its pairs of contexts whose usages seem to differ in sense
    last_merge: float  # the affinity at the root of its tree
    frequency: float  # the log of its share of the corpus: common words have more meanings
    # The rest are the means of these `PairCues`.
    neighbours: float
    topics: float
    case_difference: float
    discourse: float
    share: float


class _MeanOdds(Sums):
    @classmethod
    def of(cls, sizes: np.ndarray, odds: np.ndarray) -> Self:
        return cls(sizes.astype(np.float64), (odds * np.outer(sizes, sizes))[None])

    def affinities(self) -> np.ndarray:
        return _mean_odds(self.tables[0], self.sizes)

    def merges(self, min_size: float) -> Iterable[Merge]:
        """Compiled, since every word of a corpus needs them twice."""
        return map(Merge._make, _merges(self.tables[0].copy(), self.sizes.copy(), float(min_size)))


@njit(cache=True)
def _merges(sums: np.ndarray, sizes: np.ndarray, min_size: float) -> list[tuple[int, int, float]]:
    merges = [(0, 0, 0.0) for _ in range(0)]
    for n in range(len(sizes), 1, -1):
        odds, is_forced = _mean_odds(sums[:n, :n], sizes[:n]), sizes[:n].min() < min_size
        highest, kept, gone = -np.inf, 0, 1
        for row in range(n):
            for other in range(n if sizes[row] < min_size or not is_forced else 0):
                if other != row and odds[row, other] > highest:
                    highest, kept, gone = odds[row, other], min(row, other), max(row, other)
        merges.append((kept, gone, np.nan if is_forced else highest))
        sizes[kept] += sizes[gone]
        sums[kept] += sums[gone]
        sums[:, kept] += sums[:, gone]
        for row in range(n - 1):
            sizes[row] = sizes[row + (row >= gone)]
            for other in range(n - 1):
                sums[row, other] = sums[row + (row >= gone), other + (other >= gone)]
    return merges


@njit(cache=True)
def _mean_odds(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    smallness = _SMALLNESS_WEIGHT * np.maximum(np.log(_SMALL_SHARE * sizes.sum() / sizes), 0)
    return sums / (sizes[:, None] * sizes) + np.maximum(smallness[:, None], smallness)


def merge_usages(
    labels: np.ndarray, sizes: np.ndarray, odds: np.ndarray, *, granularity: float, min_size: float
) -> Clusters:
    """``odds`` are the log-odds that two usages share a sense, and so are the answer's affinities."""
    cut = (logit(granularity) - _EVEN) / _STEEPNESS
    return agglomerate(_MeanOdds.of(sizes, odds), labels, cut=cut, min_size=min_size)


def one_meaning_odds(cues: WordCues, judge: Judge) -> float:
    """What the word as a whole adds to the log-odds of all its pairs of usages."""
    return _ONE_MEANING_WEIGHT * max(0, -float(judge.log_odds(cues._asdict())))


def word_cues(cues: PairCues, sizes: np.ndarray, odds: np.ndarray, frequency: float) -> WordCues:
    pairs = (np.outer(sizes, sizes) - np.diag(sizes**2)) / (sizes.sum() ** 2 - sizes @ sizes)
    *_, last = _MeanOdds.of(sizes, odds).merges(0)
    return WordCues(
        np.vdot(odds < 0, pairs),
        _STEEPNESS * last.affinity + _EVEN,
        np.log(np.clip(frequency, *_FREQUENCY_RANGE)),
        *(np.vdot(getattr(cues, name), pairs) for name in WordCues._fields[3:]),
    )
