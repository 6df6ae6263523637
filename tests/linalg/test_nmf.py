import numpy as np
import pytest
from scipy import sparse
from scipy.special import kl_div
from sklearn.decomposition import non_negative_factorization

from wsd_spark.linalg.nmf import FLOOR, normalised, update_rows


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.4, (40, 60)).astype(np.float32)
    counts[7] = 0
    return sparse.csr_array(counts), rng.random((40, 5), np.float32), rng.random((60, 5), np.float32)


def test_an_update_and_its_loss_equal_the_dense_formulas(problem):
    matrix, left, right = problem
    counts, fit = matrix.toarray(), left.astype(float) @ right.T
    updated, loss = update_rows(matrix, left, right)
    assert updated.dtype == np.float32
    assert updated == pytest.approx(left * ((counts / fit) @ right) / right.sum(axis=0), rel=1e-5, abs=1e-12)
    assert loss == pytest.approx(kl_div(counts, fit).sum(), rel=1e-5)


def test_the_loss_falls_to_that_of_scikit_learn(problem):
    matrix, left, right = problem
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "tol": 0, "max_iter": 30, "init": "custom"}
    w, h, _ = non_negative_factorization(matrix.toarray(), left.copy(), right.T.copy(), 5, **options)
    losses = []
    for _ in range(30):
        left, loss = update_rows(matrix, left, right)
        right, _ = update_rows(matrix.T.tocsr(), right, left)
        losses.append(loss)
    assert (np.diff(losses) < 0).all()
    assert update_rows(matrix, left, right)[1] == pytest.approx(
        kl_div(matrix.toarray(), w @ h).sum(), rel=1e-3
    )


def test_row_blocks_give_the_same_bits(problem):
    matrix, left, right = problem
    whole, loss = update_rows(matrix, left, right)
    blocks = [update_rows(matrix[i::3], left[i::3].copy(), right) for i in range(3)]
    assert all(np.array_equal(rows, whole[i::3]) for i, (rows, _) in enumerate(blocks))
    assert sum(part for _, part in blocks) == pytest.approx(loss)


def test_an_empty_row_stays_positive_and_normalises_to_uniform(problem):
    updated, _ = update_rows(*problem)
    assert (updated[7] == FLOOR).all()
    assert normalised(updated, axis=1)[7] == pytest.approx(0.2)
    assert normalised(updated, axis=0).sum(axis=0) == pytest.approx(1)
