"""Graphs of co-occurring words, and four figures that say how tightly a node is woven into one.

Many graphs are measured at once, as the blocks of one block-diagonal adjacency matrix. Memory follows the
number of paths of two edges in a batch.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd_spark.arrays import run_bounds

FIGURES = ("triangles", "squares", "diamonds", "degree")
GRAPH_REACH = 10  # words co-occur, and are in a context's graph, within this many tokens

# Rare words pass every threshold by chance, and a graph costs up to the cube of its nodes.
MIN_TOGETHER, MAX_NEIGHBOURS = 3, 10

_BATCH_WORK = 1 << 22  # pairs of nodes that share a graph


class Links(NamedTuple):
    """Two matrices over all terms: the Dice score of each word's neighbours, and which nodes are joined."""

    neighbours: sparse.csr_array
    edges: sparse.csr_array


def dice_links(
    pairs: sparse.coo_array, counts: np.ndarray, *, node_share: float, node_dice: float, edge_dice: float
) -> Links:
    """The links of the co-occurrences in ``pairs``, which holds each once. The thresholds are δ, δ′ and θ."""
    kept = (pairs.row != pairs.col) & (pairs.data >= MIN_TOGETHER)
    first, second = np.append(pairs.row[kept], pairs.col[kept]), np.append(pairs.col[kept], pairs.row[kept])
    together = np.tile(pairs.data[kept], 2)
    dice = 2 * together / (counts[first] + counts[second])

    def where(passes: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((dice[passes], (first[passes], second[passes])), shape=pairs.shape)

    neighbours = where((together / counts[first] >= node_share) & (dice >= node_dice))
    return Links(neighbours, where(dice >= edge_dice).astype(bool))


def summed_figures(links: Links, words: np.ndarray) -> np.ndarray:
    """Every term's four figures, summed over the local graphs of ``words``."""
    steps = _strongest(links.neighbours)
    near = steps[words]
    members = sparse.csr_array(near + near @ steps)
    figures = node_figures(members, links.edges)
    return np.column_stack([np.bincount(members.indices, figure, members.shape[1]) for figure in figures.T])


def node_figures(members: sparse.csr_array, edges: sparse.csr_array) -> np.ndarray:
    """The (entries, 4) figures of each entry of ``members``, a row of which names the nodes of one graph.

    Its indices are sorted in place. A node without an edge has zeros, and does not count as a node.
    """
    members.sort_indices()
    work = np.cumsum(np.diff(members.indptr).astype(np.int64) ** 2)
    batches = pairwise(run_bounds(work // _BATCH_WORK))
    found = [_figures(members[start:end], edges) for start, end in batches]
    return np.concatenate([np.zeros((0, len(FIGURES))), *found])


def _strongest(scores: sparse.csr_array) -> sparse.csr_array:
    """True at the highest scores of each row."""
    entries = scores.tocoo()
    order = np.lexsort((entries.col, -entries.data, entries.row))
    kept = order[np.arange(len(order)) - scores.indptr[entries.row] < MAX_NEIGHBOURS]
    return sparse.csr_array(
        (np.ones(len(kept), bool), (entries.row[kept], entries.col[kept])), shape=scores.shape
    )


def _figures(members: sparse.csr_array, edges: sparse.csr_array) -> np.ndarray:
    graph = np.repeat(np.arange(members.shape[0]), np.diff(members.indptr))
    adjacency = _side_by_side(members, graph, edges)
    degree = adjacency.sum(axis=1)
    paths = adjacency @ adjacency  # the common neighbours of two nodes
    on_edge = paths * adjacency  # the triangles on each edge

    triangles = on_edge.sum(axis=1) / 2
    squares = _pairs_in_rows(paths) - degree * (degree - 1) / 2
    at_a_tip = ((adjacency @ (on_edge - adjacency)) * adjacency).sum(axis=1) / 2
    diamonds = _pairs_in_rows(on_edge) + at_a_tip

    # A node could lie on a shape wherever only the shape's closing edge is in question.
    possible = [
        degree * (degree - 1) / 2,
        ((adjacency @ degree - degree) * (degree - 1) - 2 * triangles) / 2,
        2 * squares,
        np.bincount(graph, degree > 0, members.shape[0])[graph],
    ]
    return np.column_stack([triangles, squares, diamonds, degree]) / np.maximum(
        np.column_stack(possible), 0.5
    )


def _side_by_side(members: sparse.csr_array, graph: np.ndarray, edges: sparse.csr_array) -> sparse.csr_array:
    """The adjacency matrix of all the graphs, whose nodes are numbered as the entries of ``members``."""
    n = members.nnz
    numbers = sparse.csr_array((np.arange(1, n + 1), members.indices, members.indptr), shape=members.shape)
    joined = edges[members.indices] * numbers[graph]
    return sparse.csr_array((np.ones(joined.nnz), joined.data - 1, joined.indptr), shape=(n, n))


def _pairs_in_rows(counts: sparse.csr_array) -> np.ndarray:
    """For each row, the sum of C(x, 2) over its entries."""
    pairs = counts.data * (counts.data - 1) / 2
    return sparse.csr_array((pairs, counts.indices, counts.indptr), shape=counts.shape).sum(axis=1)
