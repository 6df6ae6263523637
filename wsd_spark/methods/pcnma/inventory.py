"""The one inventory of a part of speech: clusters of words, and the clusters that are a word's senses."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from wsd_spark.methods.pcnma.settings import PcnmaSettings

# On SENSEVAL-2, supervised recall was level from 6 to 10 senses and fell beyond.
MAX_SENSES = 8
_WORDS_PER_CLUSTER = 8  # at least; the published sizes have 10 and 8.6


@dataclass(frozen=True)
class Inventory:
    """Words as the rows of L′, in clusters."""

    vectors: np.ndarray
    axes: np.ndarray  # (dimensions, components): L′ is the centred L times this
    clusters: np.ndarray  # of each word, from 0 without a gap

    @classmethod
    def of(cls, words: np.ndarray, *, variance: float, most_clusters: int, seed: int) -> "Inventory":
        """From L. The k-means is on unit vectors, since everything after it compares by cosine."""
        with threadpool_limits(1):  # the order of threads would change the sums
            vectors, axes = principal_components(words.astype(np.float64), variance)
            directions = normalize(vectors)
            n_distinct = len(np.unique(directions.round(6), axis=0))
            k = max(1, min(most_clusters, len(words) // _WORDS_PER_CLUSTER, n_distinct))
            labels = KMeans(k, n_init=1, random_state=seed % 2**32).fit_predict(directions)
        return cls(vectors, axes, np.unique(labels, return_inverse=True)[1])

    @property
    def members(self) -> sparse.csr_array:
        """(clusters, words), with a 1 for each member."""
        n = len(self.clusters)
        return sparse.csr_array((np.ones(n), (self.clusters, np.arange(n))))

    def senses(self, words: np.ndarray, settings: PcnmaSettings) -> list[list[int]]:
        """The clusters of each of these words, in the order in which they are found."""
        sums, found = self.members @ self.vectors, []
        centroids = normalize(sums)
        for word in words:
            own, others = self.clusters[word], centroids.copy()
            rest = sums[own] - self.vectors[word]  # nothing, if the word is alone in its cluster
            others[own] = rest / (np.linalg.norm(rest) or 1)
            first = own if rest.any() else int(np.argmax(others @ self.vectors[word]))
            found.append(_peel(self.vectors[word], others, int(first), settings))
        return found

    @property
    def dominant_dimensions(self) -> np.ndarray:
        """For each cluster, the latent dimension that its centroid's components together point to most."""
        return (self.members @ self.vectors @ self.axes.T).argmax(axis=1)


def principal_components(rows: np.ndarray, variance: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows on the fewest axes with this share of their variance, and those axes. 1 changes nothing."""
    if variance == 1:
        return rows, np.eye(rows.shape[1])
    centred = rows - rows.mean(axis=0)
    _, values, axes = np.linalg.svd(centred, full_matrices=False)
    explained = np.cumsum(values**2)
    kept = axes[: np.searchsorted(explained, variance * explained[-1]) + 1].T
    return centred @ kept, kept


def _peel(vector: np.ndarray, centroids: np.ndarray, first: int, settings: PcnmaSettings) -> list[int]:
    """Take the last sense out of the vector, and find the cluster of what is left, again and again."""
    senses, length = [first], np.linalg.norm(vector)
    while len(senses) < MAX_SENSES:
        last = centroids[senses[-1]]
        if settings.sense_rule == "liberal":
            vector = vector - (last @ vector) * last
        else:  # a dimension is only turned down, by its share of the centroid, so the last sense can win
            vector = vector * (1 - np.abs(last) / (np.abs(last).sum() or 1))
        cosines = centroids @ vector / max(np.linalg.norm(vector), 1e-6 * length, 1e-30)
        cosines[senses[:-1]] = -1
        best = int(cosines.argmax())
        if best in senses or cosines[best] <= settings.sense_cosine:
            break
        senses.append(best)
    return senses
