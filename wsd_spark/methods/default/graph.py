"""The graph of neighbouring contexts, and its groups.

A single context is a noisy sample of its sense, but its nearest neighbours mostly share that sense. So groups
are found in the graph of neighbours, by the coordinates of a diffusion map (Coifman and Lafon 2006).
"""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward

from wsd_spark.arrays import membership
from wsd_spark.senses.space import unit

_NEIGHBOURS_PER_ROOT = 1.2  # times the square root of the number of contexts
_DIFFUSION_STEPS = 4
_POWER_ITERATIONS = 4


def neighbour_graph(similarities: np.ndarray) -> sparse.csr_array:
    """Symmetric. A context's edges to its nearest fall in weight from 1 toward 0, and mutual ones add up."""
    size = len(similarities)
    degree = min(size - 1, max(4, int(_NEIGHBOURS_PER_ROOT * np.sqrt(size))))
    weights = np.tile(np.linspace(1, 0, degree, endpoint=False, dtype=np.float32), size)
    edges = (
        weights,
        nearest_others(similarities, degree).ravel(),
        np.arange(size + 1, dtype=np.int32) * degree,
    )
    directed = sparse.csr_array(edges, shape=(size, size))
    return directed + directed.T


def divide_graph(graph: sparse.csr_array, n_groups: int, n_coordinates: int) -> np.ndarray:
    """The group of each context, numbered from 0: Ward's clusters, then one step of k-means."""
    points = _diffusion_map(graph, n_coordinates)
    groups = fcluster(ward(points), n_groups, "maxclust")
    return np.unique(nearest_groups(points, points, groups - 1), return_inverse=True)[1]


def nearest_groups(vectors: np.ndarray, placed: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each vector the nearest centre of the ``groups`` of the ``placed`` vectors."""
    return (vectors @ unit(membership(groups).T @ placed).T).argmax(axis=1)


def _diffusion_map(graph: sparse.csr_array, n_coordinates: int) -> np.ndarray:
    """Unit rows from the walk's leading eigenvectors, which subspace iteration finds well enough."""
    roots = np.sqrt(graph.sum(axis=1))[:, None]
    stationary = roots / np.linalg.norm(roots)

    def step(vectors: np.ndarray) -> np.ndarray:
        return graph @ (vectors / roots) / roots - stationary * (stationary.T @ vectors)

    basis = np.random.default_rng(0).standard_normal((len(roots), n_coordinates + 4), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(step(step(basis)))[0]
    values, rotation = np.linalg.eigh(basis.T @ step(basis))
    return unit(basis @ (rotation * values.clip(0) ** _DIFFUSION_STEPS)[:, -n_coordinates:])


def nearest_others(similarities: np.ndarray, count: int) -> np.ndarray:
    """The ``count`` highest columns of each row but its own, highest first, and the first of equals."""
    floors = np.partition(similarities, -count - 1, axis=1)[:, -count - 1]
    return _ranked(similarities, floors, count)


@njit(cache=True)
def _ranked(similarities: np.ndarray, floors: np.ndarray, count: int) -> np.ndarray:
    """By insertion, since few of a row reach its floor."""
    nearest = np.zeros((len(similarities), count), np.int32)
    for row in range(len(similarities)):
        best = np.full(count, -np.inf, np.float32)
        for other, similarity in enumerate(similarities[row]):
            if similarity >= floors[row] and similarity > best[-1] and other != row:
                place = count - 1
                while place and similarity > best[place - 1]:
                    best[place], nearest[row, place] = best[place - 1], nearest[row, place - 1]
                    place -= 1
                best[place], nearest[row, place] = similarity, other
    return nearest
