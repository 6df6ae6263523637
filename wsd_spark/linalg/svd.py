"""Randomized SVD of a sparse matrix in blocks (Halko, Martinsson and Tropp 2011, algorithms 4.4 and 5.1).

Each pass multiplies the matrix, or its transpose, by a tall basis that is kept in panels, one for each
strip of blocks. A task holds one block and two panels. The caller sees only square Gram matrices as wide
as the basis, from which it works out the transform that makes the next pass's basis orthonormal.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from wsd_spark.linalg.blocks import Grid, add_product, interleave

MapStrips = Callable[[Callable[[int], Any], range], Iterable[Any]]

_SPARE_COLUMNS = 30  # more than the usual 10: the spectra of word matrices are flat where they are cut
_GRAM_ROWS = 1 << 12  # rows widened to float64 at a time
_NOISE = 1e-6  # float32 cannot tell a direction this much weaker than the strongest from rounding


class Workspace(Protocol):
    """Where tasks find the blocks and leave panels for each other."""

    def block(self, row_strip: int, column_strip: int) -> sparse.csr_array: ...
    def panel(self, step: int, strip: int) -> np.ndarray: ...
    def save_panel(self, step: int, strip: int, panel: np.ndarray) -> None: ...
    def discard_panels(self, step: int) -> None: ...


class Factor(NamedTuple):
    """Singular vectors, as the panels of one step times a small matrix."""

    step: int
    transform: np.ndarray

    def strip(self, workspace: Workspace, strip: int) -> np.ndarray:
        return workspace.panel(self.step, strip) @ self.transform


def randomized_svd(
    workspace: Workspace,
    grid: Grid,
    rank: int,
    *,
    power_iterations: int,
    seed: int,
    map_strips: MapStrips = map,
) -> tuple[Factor, np.ndarray, Factor]:
    """U, the singular values from the largest down, and V. A matrix of lower rank gives fewer than ``rank``.

    The sign of each pair of vectors is fixed by making the sum of U's column positive.
    """
    width = min(rank + max(_SPARE_COLUMNS, rank // 10), *grid.shape)
    transform = np.eye(width)
    n_steps = 2 * power_iterations + 2
    for step in range(n_steps):
        product = partial(_multiply, workspace, grid, step, transform.astype(np.float32), seed)
        grams, sums = zip(*map_strips(product, range(grid.blocks[step % 2])), strict=True)
        values, directions = _principal_directions(np.sum(grams, axis=0))
        if step < n_steps - 1:
            transform = directions / values
            basis_sums = sum(sums) @ transform
        if 0 < step < n_steps - 1:
            workspace.discard_panels(step - 1)

    # The last product is Aᵀ Q = V Σ Wᵀ, with Q the basis before it; so U = Q W.
    values, directions = values[:rank], directions[:, :rank]
    directions = directions * np.where(basis_sums @ directions < 0, -1, 1)
    left = Factor(n_steps - 2, (transform @ directions).astype(np.float32))
    return left, values, Factor(n_steps - 1, (directions / values).astype(np.float32))


def truncated_svd(
    matrix: sparse.sparray | sparse.spmatrix | np.ndarray,
    rank: int,
    *,
    power_iterations: int = 4,
    seed: int = 0,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`randomized_svd` in memory: float32 U (rows, k), singular values (k,) and float32 V (columns, k)."""
    whole = sparse.csr_array(matrix, dtype=np.float32)
    grid = Grid.for_matrix(whole.shape, whole.nnz)
    down, across = grid.blocks
    workspace = _Memory({(i, j): whole[i::down, j::across] for i in range(down) for j in range(across)})
    left, values, right = randomized_svd(workspace, grid, rank, power_iterations=power_iterations, seed=seed)
    return (
        interleave([left.strip(workspace, strip) for strip in range(down)]),
        values,
        interleave([right.strip(workspace, strip) for strip in range(across)]),
    )


def _multiply(
    workspace: Workspace, grid: Grid, step: int, transform: np.ndarray, seed: int, strip: int
) -> tuple[np.ndarray, np.ndarray]:
    """Save one panel of A X (even steps) or Aᵀ X (odd steps); returns its Gram matrix and column sums."""
    axis, width = step % 2, len(transform)
    panel = np.zeros((grid.size(axis, strip), width), np.float32)
    for other in range(grid.blocks[1 - axis]):
        block = workspace.block(other, strip) if axis else workspace.block(strip, other)
        basis = workspace.panel(step - 1, other) if step else _random_panel(grid, other, width, seed)
        add_product(block, basis, panel, transpose=bool(axis))
    # (A Y) T equals A (Y T), so the basis Y T is orthonormal without a pass of its own.
    panel = panel @ transform
    workspace.save_panel(step, strip, panel)
    return _gram(panel), panel.sum(axis=0, dtype=np.float64)


def _random_panel(grid: Grid, strip: int, width: int, seed: int) -> np.ndarray:
    # Uniform numbers serve as well as Gaussian ones here, and every task of the first pass draws them all.
    panel = np.random.default_rng([seed, strip]).random((grid.size(1, strip), width), np.float32)
    panel -= 0.5
    return panel


def _gram(panel: np.ndarray) -> np.ndarray:
    """In float64: it squares the condition number, and in float32 real counts lose weak directions."""
    gram = np.zeros((panel.shape[1], panel.shape[1]))
    for start in range(0, len(panel), _GRAM_ROWS):
        rows = panel[start : start + _GRAM_ROWS].astype(np.float64)
        gram += rows.T @ rows
    return gram


def _principal_directions(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values and right singular vectors of the basis with this Gram matrix, less the noise."""
    squares, directions = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > squares.max(initial=0) * _NOISE**2)[::-1]
    return np.sqrt(squares[kept]), directions[:, kept]


@dataclass
class _Memory:
    blocks: dict[tuple[int, int], sparse.csr_array]
    panels: dict[int, dict[int, np.ndarray]] = field(default_factory=dict)

    def block(self, row_strip: int, column_strip: int) -> sparse.csr_array:
        return self.blocks[row_strip, column_strip]

    def panel(self, step: int, strip: int) -> np.ndarray:
        return self.panels[step][strip]

    def save_panel(self, step: int, strip: int, panel: np.ndarray) -> None:
        self.panels.setdefault(step, {})[strip] = panel

    def discard_panels(self, step: int) -> None:
        del self.panels[step]
