"""The one inventory of a part of speech: clusters of words, and the clusters that are a word's senses."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from wsd_spark.pcnma.factors import Factors
from wsd_spark.settings.pcnma import PcnmaSettings

# A threshold of 0 would never stop. On SENSEVAL-2, supervised recall fell with more.
MAX_SENSES = 8
_WORDS_PER_CLUSTER = 8  # at least; the published sizes have 10 and 8.6


@dataclass(frozen=True)
class Inventory:
    """Words as the rows of L′, in clusters."""

    vectors: np.ndarray
    axes: np.ndarray  # (dimensions, components): L′ is the centred L times this, and M′ its transpose times M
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

    def dominant_dimensions(self, factors: Factors) -> np.ndarray:
        """For each cluster, the row of M that is most like the row of M′ for its largest component."""
        centroids = self.members @ self.vectors
        largest = np.abs(centroids).argmax(axis=1)
        signs = np.sign(centroids[np.arange(len(centroids)), largest])  # a component's own sign is arbitrary
        rows = (
            normalize(factors.features.T.astype(np.float64))
            if len(factors.features)
            else np.eye(len(self.axes))
        )
        return (rows @ rows.T @ self.axes[:, largest] * signs).argmax(axis=0)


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
    """Take from the vector all that it has of the last cluster's centroid, and find the rest's cluster."""
    senses, length = [first], np.linalg.norm(vector)
    before = centroids[first] @ vector / (length or 1)
    while len(senses) < min(MAX_SENSES, len(centroids)):
        vector = vector - (centroids[senses[-1]] @ vector) * centroids[senses[-1]]
        if np.linalg.norm(vector) <= 1e-9 * length:
            break
        cosines = centroids @ vector / np.linalg.norm(vector)
        cosines[senses] = -1
        best = int(cosines.argmax())
        if cosines[best] <= max(
            settings.sense_cosine, before if settings.sense_rule == "conservative" else 0
        ):
            break
        senses, before = [*senses, best], cosines[best]
    return senses
