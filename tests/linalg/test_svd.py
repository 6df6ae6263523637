import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wsd_spark.linalg import blocks
from wsd_spark.linalg.blocks import Grid
from wsd_spark.linalg.svd import _Memory, randomized_svd, truncated_svd

WORKED = [
    [2, 0, 0, 1, 3, 1, 0, 0, 0, 0, 0],
    [0, 3, 0, 0, 0, 0, 2, 0, 0, 2, 1],
    [1, 0, 0, 2, 0, 3, 0, 1, 2, 0, 0],
    [0, 2, 1, 0, 0, 0, 2, 0, 1, 0, 1],
    [0, 0, 3, 0, 2, 0, 2, 0, 2, 1, 3],
    [0, 0, 0, 2, 3, 0, 0, 1, 2, 0, 0],
    [2, 0, 0, 1, 3, 2, 0, 1, 1, 0, 0],
    [0, 0, 0, 2, 3, 4, 0, 2, 0, 0, 0],
]


def test_worked_singular_values():
    _, values, _ = truncated_svd(np.array(WORKED), 8)
    assert values == pytest.approx([9.185, 6.363, 3.990, 3.251, 2.517, 2.303, 1.258, 0.660], abs=1e-3)


@pytest.mark.parametrize("rank", [3, 150])
def test_bands_change_no_bit(rank):
    rng = np.random.default_rng(0)
    matrix = sparse.csr_array(rng.random((300, rank), np.float32) @ rng.random((rank, 200), np.float32))

    def factors(most_bands):
        workspace = _Memory({(i, j): matrix[i::3, j::2] for i in range(3) for j in range(2)})
        left, values, right = randomized_svd(
            workspace, Grid(matrix.shape, (3, 2)), 101, power_iterations=2, seed=0, most_bands=most_bands
        )
        assert left.n_bands == most_bands
        return [array.tobytes() for array in (left.strip(workspace, 2), values, right.strip(workspace, 1))]

    assert factors(1) == factors(3) == factors(4)


def test_three_rows_of_four_million_columns():
    matrix = sparse.csr_array(([3.0, 2.0, 1.0], ([0, 1, 2], [0, 1, 2])), shape=(3, 4_000_000))
    assert truncated_svd(matrix, 300)[1] == pytest.approx([3, 2, 1], abs=1e-5)


@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 6), st.integers(4, 40), st.integers(0, 99))
def test_a_matrix_of_low_rank_is_rebuilt_on_any_grid(n_rows, n_columns, rank, side, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(3, size=(n_rows, rank)) @ rng.integers(3, size=(rank, n_columns))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_MAX_SIDE", side)
        left, values, right = truncated_svd(matrix, 10, seed=seed)
    assert len(values) == np.linalg.matrix_rank(matrix)
    np.testing.assert_allclose(left * values @ right.T, matrix, atol=1e-3)
    np.testing.assert_allclose(left.T @ left, np.eye(len(values)), atol=1e-3)
    np.testing.assert_allclose(right.T @ right, np.eye(len(values)), atol=1e-3)


def test_weak_directions_survive_beside_strong_ones():
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(size, 60)))[0] for size in (200, 300))
    values = np.geomspace(1e6, 1, 60)
    assert truncated_svd(left * values @ right.T, 40)[1] == pytest.approx(values[:40], rel=1e-3)


def test_signs_do_not_depend_on_the_seed():
    first, second = (truncated_svd(np.array(WORKED), 4, seed=seed)[0] for seed in (1, 2))
    assert first.dtype == np.float32
    np.testing.assert_allclose(first, second, atol=1e-4)


def test_a_block_row_holds_every_nth_row_and_column():
    matrix = np.array(WORKED, np.float32)
    rows, columns = np.nonzero(matrix * (np.arange(8) % 3 == 1)[:, None])
    strip = Grid(matrix.shape, (3, 4)).block_row(1, rows[::-1], columns[::-1], matrix[rows, columns][::-1])
    assert [block.toarray().tolist() for block in strip] == [matrix[1::3, j::4].tolist() for j in range(4)]
