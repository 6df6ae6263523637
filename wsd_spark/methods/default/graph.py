"""The graph of neighbouring contexts, and its groups.

A single context is a noisy sample of its sense, but its nearest neighbours mostly share that sense. So groups
are found in the graph of neighbours, by the coordinates of a diffusion map (Coifman and Lafon 2006).
"""

from functools import cache

import numpy as np
from numba import njit
from scipy import sparse

from wsd_spark.methods.default.ward import ward_groups
from wsd_spark.senses.contexts import row_product
from wsd_spark.senses.groups import group_sums
from wsd_spark.senses.space import unit

_NEIGHBOURS_PER_ROOT = 1.2  # times the square root of the number of contexts
_DIFFUSION_STEPS = 4
_POWER_ITERATIONS = 4
_LANES = 32  # a loop over fewer floats is not vectorised
_NOISE = 1e-9  # of a squared length


def neighbour_graph(similarities: np.ndarray) -> sparse.csr_array:
    """Symmetric. A context's edges to its nearest fall in weight from 1 toward 0, and mutual ones add up."""
    size = len(similarities)
    degree = min(size - 1, max(4, int(_NEIGHBOURS_PER_ROOT * np.sqrt(size))))
    return sparse.csr_array(_both_ways(nearest_others(similarities, degree)), shape=(size, size))


def divide_graph(graph: sparse.csr_array, n_groups: int, n_coordinates: int) -> np.ndarray:
    """The group of each context, numbered from 0: Ward's clusters, then one step of k-means."""
    points = _diffusion_map(graph, n_coordinates)
    return np.unique(nearest_groups(points, points, ward_groups(points, n_groups)), return_inverse=True)[1]


def nearest_groups(vectors: np.ndarray, placed: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each vector the nearest centre of the ``groups`` of the ``placed`` vectors."""
    return (vectors @ unit(group_sums(placed, groups, groups.max() + 1)).T).argmax(axis=1)


def _diffusion_map(graph: sparse.csr_array, n_coordinates: int) -> np.ndarray:
    """Unit rows from the walk's leading eigenvectors, which subspace iteration finds well enough."""
    start = _random_basis(graph.shape[0], n_coordinates + 4)
    basis, stepped = _iterate(graph.data, graph.indices, graph.indptr, start)
    values, rotation = np.linalg.eigh(basis.T @ stepped)
    return unit(basis @ (rotation * values.clip(0) ** _DIFFUSION_STEPS)[:, -n_coordinates:])


@cache
def _random_basis(size: int, width: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((size, width), np.float32)


@njit(cache=True)
def _both_ways(nearest: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The arrays of a CSR matrix, in which a mutual edge stands twice."""
    size, degree = nearest.shape
    bounds = np.zeros(size + 1, np.int32)
    bounds[1:] = np.cumsum(np.bincount(nearest.ravel(), minlength=size) + degree)
    weights, others, ends = np.empty(bounds[-1], np.float32), np.empty(bounds[-1], np.int32), bounds.copy()
    for row in range(size):
        for place, other in enumerate(nearest[row]):
            weights[ends[row]] = weights[ends[other]] = 1 - place / degree
            others[ends[row]], others[ends[other]] = other, row
            ends[row] += 1
            ends[other] += 1
    return weights, others, bounds


@njit(cache=True, fastmath=True, error_model="numpy")
def _iterate(
    weights: np.ndarray, others: np.ndarray, bounds: np.ndarray, basis: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """An orthonormal basis, and one more step from it."""
    size, width = basis.shape
    roots = np.sqrt(
        np.array([weights[bounds[row] : bounds[row + 1]].sum() for row in range(size)], np.float32)
    )
    scaled = np.empty_like(weights)
    for row in range(size):
        for edge in range(bounds[row], bounds[row + 1]):
            scaled[edge] = weights[edge] / (roots[row] * roots[others[edge]])
    walk = scaled, others, bounds, roots / np.linalg.norm(roots)
    padded = np.zeros((size, -(-width // _LANES) * _LANES), np.float32)
    padded[:, :width] = basis
    for _ in range(_POWER_ITERATIONS):
        padded[:, :width] = _orthonormal(
            np.ascontiguousarray(_step(walk, _step(walk, padded))[:, :width].T)
        ).T
    return padded[:, :width], _step(walk, padded)[:, :width]


@njit(fastmath=True)
def _step(walk: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    """Without the part that the walk leaves as it is. Edges are taken four at a time."""
    weights, others, bounds, stationary = walk
    stepped, resting = np.empty_like(vectors), stationary @ vectors
    for row in range(len(vectors)):
        for i in range(len(resting)):
            stepped[row, i] = -stationary[row] * resting[i]
        last = bounds[row + 1] - 1
        for edge in range(bounds[row], last + 1, 4):
            second, third, fourth = min(edge + 1, last), min(edge + 2, last), min(edge + 3, last)
            a, b, c, d = others[edge], others[second], others[third], others[fourth]
            of_a, of_b = weights[edge], weights[second] * np.float32(second > edge)
            of_c, of_d = (
                weights[third] * np.float32(third > second),
                weights[fourth] * np.float32(fourth > third),
            )
            for i in range(len(resting)):
                stepped[row, i] += (
                    of_a * vectors[a, i] + of_b * vectors[b, i] + of_c * vectors[c, i] + of_d * vectors[d, i]
                )
    return stepped


@njit(fastmath=True, error_model="numpy")
def _orthonormal(rows: np.ndarray) -> np.ndarray:
    """By Gram and Schmidt, in place. A row that lies in the span of the earlier ones becomes zero."""
    width = rows.shape[1]
    for row in range(len(rows)):
        before = row_product(rows, row, rows, row, width)
        for earlier in range(row):
            overlap = row_product(rows, row, rows, earlier, width)
            for i in range(width):
                rows[row, i] -= overlap * rows[earlier, i]
        square = row_product(rows, row, rows, row, width)
        factor = np.float32(1 / np.sqrt(square) if square > _NOISE * before else 0)
        for i in range(width):
            rows[row, i] *= factor
    return rows


def nearest_others(similarities: np.ndarray, count: int) -> np.ndarray:
    """The ``count`` highest columns of each row but its own, highest first, and the first of equals."""
    floors = np.partition(similarities, -count - 1, axis=1)[:, -count - 1]
    return _ranked(similarities, floors, count)


@njit(cache=True)
def _ranked(similarities: np.ndarray, floors: np.ndarray, count: int) -> np.ndarray:
    """Each of the few that reach their row's floor counts those that beat it, which needs no branch."""
    nearest = np.zeros((len(similarities), count + 1), np.int32)
    others, values = (
        np.empty(similarities.shape[1] + 1, np.int32),
        np.empty(similarities.shape[1] + 1, similarities.dtype),
    )
    for row in range(len(similarities)):
        size, floor = np.uint64(0), floors[row]
        for other in range(similarities.shape[1]):
            others[size], values[size] = other, similarities[row, other]
            size += np.uint64((similarities[row, other] >= floor) & (other != row))
        for own in range(size):
            place = np.int32(0)
            for rival in range(size):
                place += np.int32(
                    (values[rival] > values[own]) | ((values[rival] == values[own]) & (rival < own))
                )
            nearest[row, np.minimum(place, count)] = others[own]
    return np.ascontiguousarray(nearest[:, :count])
