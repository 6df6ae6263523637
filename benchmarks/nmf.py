"""The NMF's speed beside scikit-learn's, and its memory at PCNMA's published size.

    python benchmarks/nmf.py speed
    python benchmarks/nmf.py memory [--rounds N]

Times are of the processor, on one thread.
"""

import argparse
import resource
import tempfile
import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.files import Opener
from wsd_spark.linalg.nmf import update_rows
from wsd_spark.methods.pcnma.factors import interleaved_nmf
from wsd_spark.methods.pcnma.nmf_stage import RowBlocks, write_block
from wsd_spark.store.folder import Folder

DIMENSIONS = 50
_BLOCK_CELLS = 1 << 23


def topical_counts(shape: tuple[int, int], total: int, rng: np.random.Generator) -> sparse.csr_array:
    """Counts from a mixture of topics, each with Zipf's law over its own order of the rows and columns."""
    topics, places = rng.integers(DIMENSIONS, size=total), []
    for size in shape:
        orders = np.array([rng.permutation(size) for _ in range(DIMENSIONS)])
        places.append(orders[topics, (size ** rng.random(total)).astype(int) - 1])
    return sparse.csr_array((np.ones(total, np.float32), tuple(places)), shape=shape)


def speed(rounds: int) -> None:
    """From the same start, until our loss is no higher than scikit-learn's after ``rounds``."""
    rng = np.random.default_rng(0)
    matrix = topical_counts((5000, 80_000), 500_000, rng)
    left, right = (rng.random((size, DIMENSIONS), np.float32) for size in matrix.shape)
    update_rows(matrix, left, right)  # compiles

    start = time.process_time()
    peer = NMF(DIMENSIONS, init="custom", solver="mu", beta_loss="kullback-leibler", max_iter=rounds, tol=0)
    with warnings.catch_warnings(action="ignore"):
        found = peer.fit_transform(matrix, W=left.copy(), H=right.T.copy())
    peer_seconds = time.process_time() - start
    wanted = update_rows(matrix, found, np.ascontiguousarray(peer.components_.T))[1]

    start, transposed, done = time.process_time(), matrix.T.tocsr(), 0
    while (step := update_rows(matrix, left, right))[1] > wanted and done < 2 * rounds:
        left, right, done = step[0], update_rows(transposed, right, step[0])[0], done + 1
    seconds = time.process_time() - start
    print(f"{matrix.shape}, {matrix.nnz:,} non-zeros")
    print(f"scikit-learn: loss {wanted:,.0f} after {rounds} rounds, {peer_seconds:.1f} s")
    print(f"ours: loss {step[1]:,.0f} after {done} rounds, {seconds:.1f} s")
    print(f"{peer_seconds / seconds:.1f} times as fast")


def memory(rounds: int) -> None:
    """The worst case, which no corpus reaches: every cell of A, B and C is filled."""
    with tempfile.TemporaryDirectory() as path:
        folder = Folder(Opener(), path)
        shapes = {"A": (5000, 80_000), "B": (2000, 5000), "C": (80_000, 2000)}
        a, b, c = (_full(folder / name, shape) for name, shape in shapes.items())
        start = time.process_time()
        interleaved_nmf(
            a,
            b,
            c,
            np.ones((5000, 4)),
            dimensions=DIMENSIONS,
            rounds=rounds,
            seed=0,
            on_round=lambda *_: None,
        )
    entries = sum(block.rows for matrix in (a, b, c) for block in matrix.blocks)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{entries:,} non-zeros: {seconds / rounds:.1f} s a round, {peak:.2f} GB at most")


def _full(folder: Folder, shape: tuple[int, int]) -> RowBlocks:
    height, blocks = _BLOCK_CELLS // shape[1], []
    rows, columns = np.indices((height, shape[1]), np.int32).reshape(2, -1)
    counts = np.random.default_rng(0).integers(1, 9, len(rows))
    for first in range(0, shape[0], height):
        own = slice((shape[0] - first) * shape[1])
        blocks.append(write_block(folder, str(first), first + rows[own], columns[own], counts[own]))
    return RowBlocks(InProcessEngine(), folder, shape, blocks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("--rounds", type=int, default=50)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        {"speed": speed, "memory": memory}[arguments.what](arguments.rounds)
