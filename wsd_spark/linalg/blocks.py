"""A sparse matrix as a grid of CSR blocks, and a block's product with a dense panel.

Row r lies in block row ``r % n``, at ``r // n``, and likewise columns. Dealing them out in turn balances
the blocks of a matrix whose first rows are by far the fullest. The grid follows from the matrix alone, so
sums keep their order however the work is partitioned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from wsd_spark.arrays import groups

_MAX_SIDE = 1 << 17  # 170 MB of panel at 330 columns
_MAX_STRIP_ENTRIES = 1 << 24
_MIN_STRIP_ENTRIES = 1 << 21  # less is not worth a task
_WANTED_STRIPS = 4


@dataclass(frozen=True)
class Grid:
    """How a matrix of ``shape`` is cut into ``blocks[0]`` × ``blocks[1]`` blocks."""

    shape: tuple[int, int]
    blocks: tuple[int, int]

    @classmethod
    def for_matrix(cls, shape: tuple[int, int], n_entries: int) -> "Grid":
        by_entries = max(
            1, min(_WANTED_STRIPS, n_entries // _MIN_STRIP_ENTRIES), n_entries // _MAX_STRIP_ENTRIES
        )
        down, across = (min(size, max(by_entries, -(-size // _MAX_SIDE))) for size in shape)
        return cls(shape, (down, across))

    def size(self, axis: int, strip: int) -> int:
        """The rows (axis 0) or columns (axis 1) in one strip of blocks."""
        return len(range(strip, self.shape[axis], self.blocks[axis]))

    def block_row(
        self, strip: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
    ) -> Iterator[sparse.csr_array]:
        """The blocks of one block row, left to right, from its entries in any order."""
        down, across = self.blocks
        positions = dict(groups(columns % across))
        for column_strip in range(across):
            at = positions.get(column_strip, np.empty(0, np.int64))
            shape = self.size(0, strip), self.size(1, column_strip)
            yield sparse.csr_array((values[at], (rows[at] // down, columns[at] // across)), shape=shape)


def interleave(panels: Sequence[np.ndarray]) -> np.ndarray:
    """The whole array whose rows were dealt out to ``panels``."""
    whole = np.empty((sum(map(len, panels)), panels[0].shape[1]), panels[0].dtype)
    for strip, panel in enumerate(panels):
        whole[strip :: len(panels)] = panel
    return whole


def add_product(block: sparse.csr_array, panel: np.ndarray, out: np.ndarray, *, transpose: bool) -> None:
    """``out += block @ panel``, or ``block.T @ panel``, in float32.

    SciPy's product cannot add in place, and is compiled without wide vector instructions.
    """
    if transpose:
        block = block.T.tocsr()
    _add_product(block.indptr, block.indices, block.data, panel, out)


@njit(cache=True, fastmath={"contract"})
def _add_product(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, panel: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(indptr) - 1):
        total = out[row]
        at, end = indptr[row], indptr[row + 1]
        # Four rows of the panel at once overlap their cache misses and save passes over the total.
        while at + 4 <= end:
            a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
            w, x = panel[indices[at]], panel[indices[at + 1]]
            y, z = panel[indices[at + 2]], panel[indices[at + 3]]
            for k in range(len(total)):
                total[k] += a * w[k] + b * x[k] + c * y[k] + d * z[k]
            at += 4
        for rest in range(at, end):
            a, w = values[rest], panel[indices[rest]]
            for k in range(len(total)):
                total[k] += a * w[k]
