"""The SVD beside scikit-learn, SciPy and MLlib. Our times are those of the whole `embed` command."""

import numpy as np
from scipy import sparse

from benchmarks.speed.bench import Bench, opened, require
from wsd_spark.counts.stored import CountSet
from wsd_spark.vectors.weighting import word_matrix

RANK = 300
MLLIB_PATIENCE = 11  # times our time; MLlib is then stopped, and the ratio is a lower bound


def square(bench: Bench):
    ours, values, matrix = _embed(bench, 50_000, 50_000)
    found = {"wsd-spark": values}
    for peer in "scikit-learn", "svds":
        measured = bench.other("peer_svd", peer, bench.work / "matrix.npz", RANK, bench.work / "peer.npz")
        result = np.load(bench.work / "peer.npz")
        found[peer] = result["values"]
        print(
            f"  {peer}: {measured}; its SVD alone takes {result['seconds'] / ours.seconds:.2f} times our time"
        )
    exact = _reconstruction_error(matrix, found["svds"])
    for name, values in found.items():
        excess = _reconstruction_error(matrix, values) / exact - 1
        misses = np.abs(values / found["svds"] - 1)
        print(
            f"  {name}: reconstruction error {excess:+.3%} on svds; singular values off by at most "
            f"{misses[:100].max():.3%} in the first 100, {misses.max():.2%} in all"
        )
        require(excess < 0.005, f"the reconstruction error of {name}")


def wide(bench: Bench):
    ours, values, _ = _embed(bench, 7_000, 200_000)
    files = bench.work / "matrix.npz", RANK, bench.work / "peer.npz"
    theirs = bench.other("peer_svd", "mllib", *files, limit=MLLIB_PATIENCE * ours.seconds)
    print(f"  MLlib: {theirs}")
    print(f"  {'' if theirs.finished else 'more than '}{theirs.seconds / ours.seconds:.1f} times as fast")
    if not theirs.finished:
        bench.other("peer_svd", "scikit-learn", *files)
    miss = np.abs(values / np.load(bench.work / "peer.npz")["values"] - 1)[:100].max()
    judge = "MLlib" if theirs.finished else "scikit-learn"
    print(f"  the first 100 singular values are within {miss:.2%} of {judge}'s")
    require(miss < 0.01, "the singular values")


def huge(bench: Bench):
    measured = bench.other("huge_svd", bench.work / "huge", bench.work / "huge.npz")
    result = np.load(bench.work / "huge.npz")
    print(
        f"  1,000,000 × 1,000,000, {result['entries']:,} non-zeros, k = {len(result['values'])}: {measured}"
    )
    print(f"  UᵀU is within {result['skew']:.0e} of the identity")
    require(result["skew"] < 1e-3, "the singular vectors are not orthonormal")


def _embed(bench, *shape):
    store = bench.new_store()
    bench.ours("count", *bench.wikipedia, "--out", store, "--set", "matrix")
    measured = bench.ours(
        "embed", store, "--set", "matrix", "--rows", shape[0], "--columns", shape[1], "--dimensions", RANK
    )
    source = opened(store)
    counts = CountSet.open(source, "matrix")
    matrix = sum(word_matrix(counts.pairs(shard), weighting="ppmi", shape=shape) for shard in counts.shards)
    sparse.save_npz(bench.work / "matrix.npz", matrix, compressed=False)
    print(f"  embed, {shape[0]:,} × {shape[1]:,}, {matrix.nnz:,} non-zeros: {measured}")
    [spectrum] = source.result("vectors/matrix").tables["singular_values"]
    return measured, source.folder.read_table(spectrum)["value"].to_numpy(), matrix


def _reconstruction_error(matrix, values):
    """‖A − UΣVᵀ‖, which for a projection of A follows from the singular values alone."""
    return np.sqrt(np.square(matrix.data, dtype=np.float64).sum() - np.square(values, dtype=np.float64).sum())
