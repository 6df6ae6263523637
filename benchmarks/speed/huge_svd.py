"""Our SVD of a synthetic 1,000,000 × 1,000,000 matrix with 100M non-zeros: ``SCRATCH_FOLDER OUT.npz``."""

import sys
from functools import partial

import numpy as np

from wsd_spark.engine.starting import start_spark
from wsd_spark.files import Opener
from wsd_spark.linalg.blocks import Grid
from wsd_spark.settings.running import SparkSettings
from wsd_spark.store.folder import Folder
from wsd_spark.vectors.svd_stage import StoredMatrix
from wsd_spark.vectors.weighting import Entries

SIZE, PER_ROW, RANK, ROWS_PER_TASK = 1_000_000, 100, 300, 50_000


def entries(first_row):
    """Each row has one entry in each of 100 ranges of columns, which widen as words' ranks do."""
    rng = np.random.default_rng(first_row)
    edges = (np.linspace(0, 1, PER_ROW + 1) ** 2 * SIZE).astype(np.int32)
    columns = rng.integers(edges[:-1], edges[1:], (ROWS_PER_TASK, PER_ROW), np.int32).ravel()
    rows = np.repeat(np.arange(first_row, first_row + ROWS_PER_TASK, dtype=np.int32), PER_ROW)
    yield Entries(rows, columns, rng.standard_exponential(len(rows), np.float32))


def gram(matrix, factor, strip):
    vectors = factor.strip(matrix, strip)
    return vectors.T @ vectors


if __name__ == "__main__":
    folder = Folder(Opener(), sys.argv[1])
    matrix = StoredMatrix(folder / "matrix", Grid.for_matrix((SIZE, SIZE), SIZE * PER_ROW))
    with start_spark(SparkSettings(), folder) as engine:
        n_entries = matrix.fill(engine, entries, range(0, SIZE, ROWS_PER_TASK))
        left, values, _ = matrix.svd(engine, RANK, power_iterations=4, seed=0)
        grams = engine.map("check", partial(gram, matrix, left), range(matrix.grid.blocks[0]))
    folder.remove()
    np.savez(sys.argv[2], values=values, entries=n_entries, skew=np.abs(sum(grams) - np.eye(RANK)).max())
