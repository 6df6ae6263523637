"""Merges usages into a tree by average link, and cuts it into senses.

Any word's contexts fall into topics, so the least alike usages of a word with one meaning can look like two
senses. The word is therefore judged as a whole too, and one that seems to have one meaning is merged further.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from wsd_spark.methods.default.cues import PairCues
from wsd_spark.methods.default.judges import Judge
from wsd_spark.senses.agglomeration import Clusters, Sums, agglomerate

_EVEN_AFFINITY = 0.56  # where the odds are even, on the scale of the granularity
_STEEPNESS = 1.5
_ONE_MEANING_WEIGHT = 3
_SMALL_SHARE, _SMALLNESS_WEIGHT = 0.2, 0.23  # the smaller a sense, the clearer it has to be
_FREQUENCY_RANGE = 5e-6, 3e-4  # the cue goes no further than the words that it was fitted on


class WordCues(NamedTuple):
    """What tells a word with several meanings from a word with several topics."""

    apart: float  # the share of its pairs of contexts whose usages seem to differ in sense
    last_merge: float  # the log-odds at the root of its tree
    frequency: float  # the log of its share of the corpus: common words have more meanings
    # The rest are the means of these `PairCues`.
    neighbours: float
    topics: float
    case_difference: float
    discourse: float
    share: float


class _MeanOdds(Sums):
    def affinities(self) -> np.ndarray:
        smallness = np.log(_SMALL_SHARE * self.sizes.sum() / np.minimum.outer(self.sizes, self.sizes)).clip(0)
        odds = self.tables[0] / np.outer(self.sizes, self.sizes) + _SMALLNESS_WEIGHT * smallness
        return np.asarray(expit(_STEEPNESS * odds + logit(_EVEN_AFFINITY)))


def merge_usages(
    labels: np.ndarray, sizes: np.ndarray, odds: np.ndarray, *, cut: float, min_size: float
) -> Clusters:
    """``odds`` are the log-odds that two usages, which have these ``sizes``, share a sense."""
    sums = _MeanOdds(sizes.astype(np.float64), (odds * np.outer(sizes, sizes))[None])
    return agglomerate(sums, labels, cut=cut, min_size=min_size)


def one_meaning_odds(cues: WordCues, judge: Judge) -> float:
    """What the word as a whole adds to the log-odds of all its pairs of usages."""
    return _ONE_MEANING_WEIGHT * max(0, -float(judge.log_odds(cues._asdict())))


def word_cues(cues: PairCues, sizes: np.ndarray, odds: np.ndarray, frequency: float) -> WordCues:
    pairs = np.outer(sizes, sizes) - np.diag(sizes**2)
    tree = merge_usages(np.arange(len(sizes)), sizes, odds, cut=1, min_size=0)
    return WordCues(
        np.average(odds < 0, weights=pairs),
        logit(tree.affinities[2]),
        np.log(np.clip(frequency, *_FREQUENCY_RANGE)),
        *(np.average(getattr(cues, name), weights=pairs) for name in WordCues._fields[3:]),
    )
