"""How far a word's uses on one side of a comparison lie from those on the other.

The score is the mean of two distances. One is between the sides' shares of senses. The other is between their
contexts, and so sees what the senses miss: the sides' shares of small clusters of contexts, and how much
nearer a context's neighbours are on its own side. A word whose contexts are all alike has little to change
between, so that distance counts by their variety. What chance alone would give is taken off each.
"""

import datetime
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from scipy.special import entr, ndtri, stdtrit

from wsd_spark.arrays import membership
from wsd_spark.senses.space import unit
from wsd_spark.trends.timeline import turning_point

EARLIER, LATER = 0, 1

# These were set on planted changes, DWUG English and NorDiaChange together.
_CLUSTERS = (8, 12, 16)
_DIMENSIONS = 10
_NEIGHBOURS = 5
_VARIETY_POWER = 2
_MOST_FOR_DISTANCE, _MOST_FOR_DOUBT = 25, 4  # a real change has a divergence of about 12 times the distance

_SHUFFLES, _RESAMPLES = 50, 200
_LEAST_DOCUMENTS = 4  # on each side; with fewer, each use is taken for a document of its own
_PRIOR_CONTEXTS = 20  # a period with fewer contexts of its own mostly has the background of its side


class DatedUses(NamedTuple):
    """An element for each use. Those of a side beyond `LATER` only help to date a change."""

    vectors: np.ndarray | None  # (n, d), of length 1 or 0
    senses: np.ndarray | None  # from 0; at least one of the two is given
    sides: np.ndarray
    documents: np.ndarray
    periods: np.ndarray  # datetime64


@dataclass(frozen=True)
class Background:
    """How the contexts of all words differ by side and by period: an era's vocabulary, which is no change."""

    of_sides: np.ndarray  # (3, d)
    periods: np.ndarray
    of_periods: np.ndarray  # beyond that of their sides, and a last row of zeros

    @classmethod
    def of(cls, text: DatedUses) -> Self:
        """From the uses of random words."""
        assert text.vectors is not None
        vectors, members = text.vectors - text.vectors.mean(axis=0), text.sides == np.arange(3)[:, None]
        of_sides = (members @ vectors / members.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)
        periods, numbers = np.unique(text.periods, return_inverse=True)
        members = numbers == np.arange(len(periods) + 1)[:, None]
        sums = members @ (vectors - of_sides[text.sides])
        return cls(of_sides, periods, sums / (members.sum(axis=1, keepdims=True) + _PRIOR_CONTEXTS))

    def at(self, uses: DatedUses) -> np.ndarray:
        is_known = np.isin(uses.periods, self.periods)
        numbers = np.where(is_known, np.searchsorted(self.periods, uses.periods), -1)
        return self.of_sides[uses.sides] + self.of_periods[numbers]


def measure_change(uses: DatedUses, background: Background | None) -> tuple[float, float, float]:
    """The score, 0 for no change, and its 95% interval from resampling documents.

    Each side needs two uses. Memory grows with the square of their number.
    """
    is_compared, rng = uses.sides <= LATER, np.random.default_rng(0)
    is_later = uses.sides[is_compared] == LATER
    documents = _numbered_documents(uses.documents[is_compared], is_later)
    draws = _Draws.of(documents, is_later, rng)
    distances = []
    if uses.senses is not None:
        distances.append(_distance(draws.divergence(membership(uses.senses[is_compared]))))
    if uses.vectors is not None and background:
        vectors = unit(
            uses.vectors - background.of_sides[uses.sides] * uses.vectors.any(axis=1, keepdims=True)
        )
        distances.append(_between_contexts(vectors[is_compared], is_later, documents, draws, rng))
    scores = np.mean(distances, axis=0)
    low, high = np.percentile(scores[1:], [2.5, 97.5])
    return scores[0], min(low, scores[0]), max(high, scores[0])


def time_of_change(uses: DatedUses, background: Background | None) -> datetime.date | None:
    """The first day of the period from which a word's senses and contexts differ most from those before."""
    features = [] if uses.senses is None else [membership(uses.senses) / 2]
    if uses.vectors is not None and background:
        features.append(uses.vectors - background.at(uses))
    periods, numbers = np.unique(uses.periods, return_inverse=True)
    members = membership(numbers).T
    turn = turning_point(members @ np.hstack(features), members.sum(axis=1))
    return None if turn is None else periods[turn].item()


class _Draws(NamedTuple):
    """Each use's weight on each side, (2, draws, n), as it is and resampled; and with the sides shuffled."""

    resampled: np.ndarray  # the first draw is the sample itself
    shuffled: np.ndarray
    widening: float  # few documents vary less among themselves than they do from all others

    @classmethod
    def of(cls, documents: np.ndarray, is_later: np.ndarray, rng: np.random.Generator) -> Self:
        """By Rubin's (1981) bootstrap, in which no document is ever left out, and so no side is empty."""
        sides_of_documents = np.bincount(documents, is_later).astype(bool)
        weights = rng.standard_exponential((1 + _RESAMPLES, len(sides_of_documents)), np.float32)
        weights[0] = 1
        shuffled = rng.permuted(np.tile(sides_of_documents, (_SHUFFLES, 1)), axis=1).take(documents, axis=1)
        both = (
            np.array([~is_later, is_later])[:, None] * weights[:, documents],
            np.array([~shuffled, shuffled]),
        )
        resampled, shuffled = ((each / each.sum(axis=2, keepdims=True)).astype(np.float32) for each in both)
        few = np.bincount(sides_of_documents).min()
        return cls(
            resampled, shuffled, np.sqrt((few + 1) / (few - 1)) * stdtrit(few - 1, 0.975) / ndtri(0.975)
        )

    def divergence(self, members: np.ndarray) -> np.ndarray:
        """Jensen and Shannon's, in bits, between the sides' shares of some groups, less that of chance."""
        found, by_chance = (
            _jensen_shannon(*(weights @ members)) for weights in (self.resampled, self.shuffled)
        )
        return self._around_first(found) - by_chance.mean()

    def sum_of_means(self, values: np.ndarray) -> np.ndarray:
        return self._around_first((self.resampled @ values).sum(axis=0))

    def _around_first(self, values: np.ndarray) -> np.ndarray:
        """Resampling adds a divergence of its own by chance, so only its spread is kept."""
        return values[0] + self.widening * np.append(0, values[1:] - values[1:].mean())


def _between_contexts(
    vectors: np.ndarray, is_later: np.ndarray, documents: np.ndarray, draws: _Draws, rng: np.random.Generator
) -> np.ndarray:
    """The distance in each draw."""
    cosines = vectors @ vectors.T
    clusters = draws.divergence(_clusters(cosines, rng)) / len(_CLUSTERS)
    divergence = clusters + draws.sum_of_means(_neighbour_gaps(cosines, is_later, documents))
    within = _mean_cosine_within_sides(cosines, is_later)
    # Clusters can part the sides by mere traces of an era's vocabulary, which leave the centres together.
    apart = max(within - cosines[np.ix_(is_later, ~is_later)].mean(), 0)
    most = _MOST_FOR_DISTANCE * apart + _MOST_FOR_DOUBT / min(is_later.sum(), (~is_later).sum())
    return (1 - within) ** _VARIETY_POWER * _distance(divergence * most / max(divergence[0], most))


def _numbered_documents(documents: np.ndarray, is_later: np.ndarray) -> np.ndarray:
    if min(len(np.unique(documents[side])) for side in (is_later, ~is_later)) < _LEAST_DOCUMENTS:
        return np.arange(len(documents))
    return np.unique(documents, return_inverse=True)[1]


def _jensen_shannon(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = first.astype(np.float64), second.astype(np.float64)
    return (entr((first + second) / 2) - (entr(first) + entr(second)) / 2).sum(axis=1) / np.log(2)


def _distance(divergence: np.ndarray) -> np.ndarray:
    return np.sqrt(divergence.clip(0))


def _clusters(cosines: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The `membership` in several cuts of Ward's tree over the contexts' first principal components."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True) + cosines.mean()
    basis = rng.standard_normal((len(cosines), 3 * _DIMENSIONS), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(centred @ (centred @ basis))[0]
    variances, axes = np.linalg.eigh(basis.T @ centred @ basis)
    tree = linkage(pdist((basis @ axes * np.sqrt(variances.clip(0)))[:, -_DIMENSIONS:]), "ward")
    return np.hstack([membership(fcluster(tree, count, "maxclust") - 1) for count in _CLUSTERS])


def _neighbour_gaps(cosines: np.ndarray, is_later: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """For each use, its cosine with its nearest neighbours on its own side, less that on the other.

    Neighbours come from other documents. Both sides offer equally many, or the larger would lie nearer.
    """
    offered = np.unique(documents, return_index=True)[1]  # one use of each document
    sides = np.sort(offered[~is_later[offered]]), np.sort(offered[is_later[offered]])
    size = min(map(len, sides)) - 1
    nearness = []
    for side in sides:
        rows = cosines[:, side[: size + 1]]
        is_own = documents[:, None] == documents[side[: size + 1]]
        is_own[:, -1] |= ~is_own.any(axis=1)  # every use goes without one
        count = min(_NEIGHBOURS, size)
        nearness.append(np.partition(np.where(is_own, -1, rows), -count, axis=1)[:, -count:].mean(axis=1))
    return (nearness[LATER] - nearness[EARLIER]) * np.where(is_later, 1, -1)


def _mean_cosine_within_sides(cosines: np.ndarray, is_later: np.ndarray) -> float:
    blocks = (cosines[np.ix_(side, side)] for side in (is_later, ~is_later))
    return float(
        np.mean([(block.sum() - block.trace()) / (block.size - len(block)) for block in blocks]).clip(0, 1)
    )
