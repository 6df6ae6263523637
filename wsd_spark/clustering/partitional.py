"""k-means and repeated bisections, for any criterion and in either space."""

from functools import cached_property

import numpy as np

from wsd_spark.clustering.criteria import merit, refine
from wsd_spark.clustering.result import Clusterer
from wsd_spark.clustering.similarity import Matrix
from wsd_spark.clustering.space import Space
from wsd_spark.settings.clustering import ClusteringSettings


class KMeans(Clusterer):
    """All k clusters at once, from k random points. I1 is k-means on unit vectors, I2 its spherical form."""

    @cached_property
    def _space(self) -> Space:
        return Space.of(self.vectors, self.settings)

    def partition(self, k: int) -> np.ndarray:
        return _best_of_trials(self._space, k, self.settings, np.random.default_rng(self.seed))


class RepeatedBisections(Clusterer):
    """Splits one cluster in two until there are k, each time by the split that is best for the whole."""

    def __init__(self, vectors: Matrix, settings: ClusteringSettings, seed: int) -> None:
        super().__init__(vectors, settings, seed)
        self._space = Space.of(vectors, settings)
        self._rng = np.random.default_rng(seed)
        self._levels = [np.zeros(len(self._space), dtype=np.int64)]
        self._summary = self._space.summarise(self._levels[0])
        # For each cluster that was tried: the points that would leave it, and the summary of both halves.
        self._splits: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def partition(self, k: int) -> np.ndarray:
        while len(self._levels) < k:
            self._levels.append(self._split_best(self._levels[-1]))
        return self._levels[k - 1]

    def _split_best(self, labels: np.ndarray) -> np.ndarray:
        for cluster in np.flatnonzero(self._summary[:, 0] > 1).tolist():
            if cluster not in self._splits:
                self._splits[cluster] = self._bisect(np.flatnonzero(labels == cluster))
        chosen = max(self._splits, key=lambda c: merit(self._summary_after(c), self.settings.criterion))
        labels = labels.copy()
        labels[self._splits[chosen][0]] = len(self._summary)
        self._summary = self._summary_after(chosen)
        del self._splits[chosen]
        return labels

    def _bisect(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        part = self._space.take(points)
        halves = _best_of_trials(part, 2, self.settings, self._rng)
        summary = part.summarise(halves)
        summary[:, 2] = np.bincount(halves, self._space.to_all[points])
        return points[halves == 1], summary

    def _summary_after(self, cluster: int) -> np.ndarray:
        staying, leaving = self._splits[cluster][1]
        summary = np.vstack([self._summary, leaving])
        summary[cluster] = staying
        return summary


class RefinedBisections(RepeatedBisections):
    """Repeated bisections, after which a point may move to any of the k clusters."""

    def partition(self, k: int) -> np.ndarray:
        rng = np.random.default_rng(self.seed)
        return refine(self._space, super().partition(k), self.settings.criterion, rng)


def _best_of_trials(
    space: Space, k: int, settings: ClusteringSettings, rng: np.random.Generator
) -> np.ndarray:
    def trial() -> np.ndarray:
        seeds = rng.choice(len(space), k, replace=False)
        to_seeds = space.to_points(seeds)
        # Sparse vectors often share nothing with any seed: spread those, or the first seed gets them all.
        labels = np.where(to_seeds.any(axis=1), to_seeds.argmax(axis=1), rng.integers(k, size=len(space)))
        labels[seeds] = np.arange(k)
        return refine(space, labels, settings.criterion, rng)

    trials = (trial() for _ in range(settings.trials))
    return max(trials, key=lambda labels: merit(space.summarise(labels), settings.criterion))
