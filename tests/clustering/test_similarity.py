import numpy as np
import pytest
from scipy import sparse

from wsd_spark.clustering.similarity import similarities

FORMS = pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])


@FORMS
def test_worked_values_for_real_vectors(form):
    left, right = form([[0.4, 0, 0.07, 0.348, 0]]), form([[0.32, 0.1, 0, 0.593, 0.2]])
    assert similarities(left, right, "cosine").item() == pytest.approx(0.880637, abs=1e-6)
    assert similarities(left, right, "euclidean").item() == pytest.approx(1 / (1 + 0.348317), abs=1e-6)


@FORMS
@pytest.mark.parametrize(
    ("measure", "expected"), [("match", 3), ("dice", 0.5455), ("jaccard", 0.375), ("overlap", 0.75)]
)
def test_worked_values_for_binary_vectors(form, measure, expected):
    seven, four = form([[1, 1, 1, 1, 1, 1, 1, 0]]), form([[0, 0, 0, 0, 1, 1, 1, 1]])
    assert similarities(seven, four, measure).item() == pytest.approx(expected, abs=5e-5)


@FORMS
def test_correlation_is_pearsons(form):
    rows = np.random.default_rng(0).poisson(1, (6, 20))
    np.testing.assert_allclose(
        similarities(form(rows), form(rows), "correlation"), np.corrcoef(rows), atol=1e-5
    )


@pytest.mark.parametrize("measure", ["cosine", "correlation", "match", "dice", "jaccard", "overlap"])
def test_a_zero_vector_is_like_nothing(measure):
    rows = np.array([[0, 0, 0], [1, 2, 0]])
    assert similarities(rows[:1], rows, measure).tolist() == [[0, 0]]
