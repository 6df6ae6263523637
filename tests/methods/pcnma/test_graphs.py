from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from wsd_spark.methods.pcnma import graphs
from wsd_spark.methods.pcnma.graphs import dice_links, node_figures, summed_figures


def enumerated(nodes, joined):
    """The four figures of each node, by listing every shape that passes through it."""

    def ratio(closed):
        return np.mean(closed) if closed else 0

    linked = [v for v in nodes if joined[v, nodes].any()]
    figures = []
    for v in nodes:
        others = [u for u in nodes if u != v]
        triangles = [joined[a, b] for a, b in combinations(others, 2) if joined[v, a] and joined[v, b]]
        paths = [
            (a, u, b) for a, u, b in permutations(others, 3) if joined[v, a] & joined[v, b] & joined[a, u]
        ]
        squares = [joined[u, b] for a, u, b in paths]
        diamonds = [chord for a, u, b in paths if joined[u, b] for chord in (joined[v, u], joined[a, b])]
        figures.append(
            [*map(ratio, (triangles, squares, diamonds)), joined[v, nodes].sum() / max(1, len(linked))]
        )
    return np.array(figures).reshape(-1, 4)


@settings(max_examples=30)
@given(st.integers(0, 1000), st.floats(0, 1))
def test_figures_equal_enumeration(seed, density):
    rng = np.random.default_rng(seed)
    joined = np.triu(rng.random((9, 9)) < density, 1)
    joined |= joined.T
    members = rng.random((4, 9)) < [[0.8], [0], [0.5], [1]]
    expected = np.vstack([enumerated(np.flatnonzero(row), joined) for row in members])
    assert node_figures(sparse.csr_array(members), sparse.csr_array(joined)) == pytest.approx(expected)


def test_a_diamond_by_hand_in_batches_of_any_size(monkeypatch):
    monkeypatch.setattr(graphs, "_BATCH_WORK", 1)
    joined = sparse.csr_array(np.array([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], bool))
    on_chord, tip = [2 / 3, 1 / 2, 1 / 2, 3 / 4], [1, 1, 1 / 2, 2 / 4]
    found = node_figures(sparse.csr_array(np.ones((3, 4), bool)), joined)
    assert found == pytest.approx(np.array([on_chord, on_chord, tip, tip] * 3))


def test_local_graphs_follow_their_definition(monkeypatch):
    monkeypatch.setattr(graphs, "MAX_NEIGHBOURS", 3)
    rng = np.random.default_rng(1)
    once = np.triu(rng.poisson(2.8, (12, 12)))
    together, counts = np.triu(once, 1) + np.triu(once, 1).T, rng.integers(5, 30, 12)
    together[together < graphs.MIN_TOGETHER] = 0
    dice = 2 * together / np.add.outer(counts, counts)
    passes = (together / counts[:, None] >= 0.15) & (dice >= 0.12)
    assert passes.sum(axis=1).max() > 3
    passes &= np.argsort(np.argsort(-dice * passes, axis=1, kind="stable"), axis=1) < 3
    links = dice_links(sparse.coo_array(once), counts, node_share=0.15, node_dice=0.12, edge_dice=0.05)
    found = np.array([summed_figures(links, np.array([word])) for word in range(12)])
    for word in range(12):
        nodes = np.flatnonzero(passes[word] | passes[passes[word]].any(axis=0))
        expected = np.zeros((12, 4))
        expected[nodes] = enumerated(nodes, dice >= 0.05)
        assert found[word] == pytest.approx(expected)
    assert found.any(axis=(0, 1)).all()
    assert summed_figures(links, np.arange(12)) == pytest.approx(found.sum(axis=0))
