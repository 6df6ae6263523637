"""Divides contexts into usages: small groups, each likely to lie within one sense.

Only the first contexts, the *core*, are compared with each other. The rest join the core's usages and
sharpen their centres, which makes two samples agree far better, at a cost linear in the sample's size.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numba import njit
from scipy import sparse

from wsd_spark.methods.default.graph import divide_graph, nearest_groups, neighbour_graph
from wsd_spark.senses.contexts import Contexts, row_product
from wsd_spark.senses.groups import group_sums
from wsd_spark.senses.tagger import reassign

_COPY_SIMILARITY = 0.95
_TELLING_DIMENSIONS = 32  # in these alone, all but a few pairs lie too far apart to be copies
_CONTEXTS_PER_USAGE, _LEAST_CONTEXTS = 8, 3
_MISFIT_SHARE, _MISFITS_PER_USAGE, _MOST_MISFITS = 0.15, 18, 400
_REASSIGNMENTS = 2


class Grain(NamedTuple):
    core_size: int
    most_usages: int  # of the core
    n_coordinates: int


@dataclass(frozen=True)
class Usages:
    """Near copies count once, so that boilerplate makes no usage by its numbers."""

    originals: np.ndarray  # the rows of the contexts that have a known word, and are no near copy
    sources: np.ndarray  # for each context the original that it is or copies, by its place there; else -1
    vectors: np.ndarray  # of the originals, as are the labels
    labels: np.ndarray  # from 0
    graph: sparse.csr_array | None  # of the core; None if there are too few contexts for two usages

    @classmethod
    def of(cls, contexts: Contexts, grain: Grain, *, smoothed: np.ndarray | None = None) -> Self:
        """For contexts in random order. ``smoothed`` vectors replace their own once copies are found."""
        known, sources = np.flatnonzero(contexts.is_known), np.full(len(contexts), -1)
        if not len(known):
            return cls(known, sources, contexts.vectors[known], known, None)
        own = _rows(contexts.vectors, known)
        heads = own[: grain.core_size]
        similarities = heads @ heads.T
        is_first = (similarities > _COPY_SIMILARITY).argmax(axis=1) == np.arange(len(heads))
        is_original = np.append(is_first, ~_are_copies(own[grain.core_size :], heads))
        core, originals = np.flatnonzero(is_original[: grain.core_size]), known[is_original]
        sources[originals] = np.arange(len(originals))
        sources[known[~is_original]] = (own[~is_original] @ heads.T)[:, core].argmax(axis=1)
        vectors = _rows(contexts.vectors if smoothed is None else smoothed, originals)
        if (n_usages := min(grain.most_usages, len(core) // _CONTEXTS_PER_USAGE)) < 2:
            return cls(originals, sources, vectors, np.zeros_like(originals), None)
        placed, rest = np.split(vectors, [len(core)])
        graph = neighbour_graph(similarities if smoothed is None and is_first.all() else placed @ placed.T)
        labels = divide_graph(graph, n_usages, grain.n_coordinates)
        return cls(
            originals, sources, vectors, np.append(labels, nearest_groups(rest, placed, labels)), graph
        )

    def spread(self, labels: np.ndarray) -> np.ndarray:
        """From a label for each original to one for each context, which is -1 without a known word."""
        return np.append(labels, -1)[self.sources]

    def refined(self, grain: Grain) -> np.ndarray:
        """Labels with further usages for rare senses, and with each context at its nearest centre."""
        if self.graph is None:
            return self.labels
        labels, vectors = self.labels.copy(), self.vectors
        if len(vectors) > grain.core_size:
            # A rare sense has too few contexts in the core to make a usage, but enough among the misfits.
            misfits = self._misfits()
            own = vectors[misfits]
            graph = neighbour_graph(own @ own.T)
            rare = divide_graph(graph, len(misfits) // _MISFITS_PER_USAGE, grain.n_coordinates)
            labels[misfits] = labels.max() + 1 + rare
        for _ in range(_REASSIGNMENTS):
            labels = reassign(vectors, labels)
        is_kept = (np.bincount(labels) >= _LEAST_CONTEXTS)[labels]
        labels[is_kept] = np.unique(labels[is_kept], return_inverse=True)[1]
        if not is_kept.all():
            labels[~is_kept] = nearest_groups(vectors[~is_kept], vectors[is_kept], labels[is_kept])
        return labels

    def _misfits(self) -> np.ndarray:
        """The originals that lie furthest from the other members of their usages."""
        sums = group_sums(self.vectors, self.labels, self.labels.max() + 1)
        products = _own_products(self.vectors, sums, self.labels) - 1
        fits = products / np.sqrt((np.square(sums).sum(axis=1)[self.labels] - 2 * products - 1).clip(1))
        return np.argsort(fits, kind="stable")[: min(int(_MISFIT_SHARE * len(fits)), _MOST_MISFITS)]


def _rows(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return vectors if len(rows) == len(vectors) else vectors[rows]


def _are_copies(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which unit vectors are near copies of one of the others."""
    own, theirs = vectors[:, :_TELLING_DIMENSIONS], others[:, :_TELLING_DIMENSIONS]
    halves = (np.einsum("ij,ij->i", rows, rows) / 2 for rows in (own, theirs))
    return _have_copy(vectors, others, own @ theirs.T, *halves)


@njit(cache=True, fastmath=True)
def _have_copy(
    vectors: np.ndarray,
    others: np.ndarray,
    products: np.ndarray,
    halves: np.ndarray,
    other_halves: np.ndarray,
) -> np.ndarray:
    """The products, and the halves of the squared lengths, are those in some dimensions."""
    found, near = np.zeros(len(vectors), np.bool_), np.empty(len(others) + 1, np.uint32)
    for row in range(len(vectors)):
        n_near, least = np.uint64(0), np.float32(halves[row] - (1 - _COPY_SIMILARITY))
        for other in range(len(others)):
            near[n_near] = other
            n_near += np.uint64(products[row, other] - other_halves[other] > least)
        for at in range(n_near):
            found[row] |= row_product(vectors, row, others, near[at], vectors.shape[1]) > _COPY_SIMILARITY
    return found


@njit(cache=True, fastmath=True)
def _own_products(vectors: np.ndarray, sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array(
        [row_product(vectors, row, sums, labels[row], sums.shape[1]) for row in range(len(labels))]
    )
