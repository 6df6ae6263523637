"""A peer's SVD of a saved matrix: ``PEER MATRIX.npz RANK OUT.npz``. Saves the values and the seconds."""

import sys
import time

import numpy as np
from scipy import sparse


def scikit_learn(matrix, rank):
    from sklearn.utils.extmath import randomized_svd

    # The same oversampling and iterations as ours, for the same accuracy.
    return randomized_svd(matrix, rank, n_oversamples=30, n_iter=4, random_state=0)[1]


def scipy_svds(matrix, rank):
    from scipy.sparse.linalg import svds

    return svds(matrix, rank, solver="propack", return_singular_vectors=False, random_state=0)[::-1]


def mllib(matrix, rank):
    from pyspark.mllib.linalg import Vectors
    from pyspark.mllib.linalg.distributed import RowMatrix
    from pyspark.sql import SparkSession

    spark = (
        SparkSession.builder.config("spark.driver.memory", "12g")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    indices, values = (np.split(array, matrix.indptr[1:-1]) for array in (matrix.indices, matrix.data))
    rows = [Vectors.sparse(matrix.shape[1], *row) for row in zip(indices, values, strict=True)]
    return RowMatrix(spark.sparkContext.parallelize(rows).cache()).computeSVD(rank).s.toArray()


if __name__ == "__main__":
    peer, file, rank, out = sys.argv[1:]
    loaded, start = sparse.load_npz(file), time.perf_counter()
    found = {"scikit-learn": scikit_learn, "svds": scipy_svds, "mllib": mllib}[peer](loaded, int(rank))
    np.savez(out, values=found, seconds=time.perf_counter() - start)
