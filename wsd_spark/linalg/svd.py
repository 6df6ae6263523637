"""Randomized SVD of a sparse matrix in blocks (Halko, Martinsson and Tropp 2011, algorithms 4.4 and 5.1).

Each pass multiplies the matrix, or its transpose, by a tall basis that is kept in panels, one for each
strip of blocks. A task holds one block and two panels. The caller sees only square Gram matrices as wide
as the basis, from which it works out the transform that makes the next pass's basis orthonormal.

For more tasks than strips, the panels are cut into bands of columns. Each column of a product is summed
alone and in the same order, so the result is the same to the last bit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from wsd_spark.linalg.blocks import Grid, add_product, interleave

MapStrips = Callable[[Callable[[int], Any], range], Iterable[Any]]

_SPARE_COLUMNS = 30  # more than the usual 10: the spectra of word matrices are flat where they are cut
_LEAST_BAND = 32  # columns; every band's task reads the same blocks
_GRAM_ROWS = 1 << 12  # rows widened to float64 at a time
_NOISE = 1e-6  # float32 cannot tell a direction this much weaker than the strongest from rounding


class Workspace(Protocol):
    """Where tasks find the blocks and leave panels for each other."""

    def block(self, row_strip: int, column_strip: int) -> sparse.csr_array: ...
    def panel(self, step: int, name: str) -> np.ndarray: ...
    def save_panel(self, step: int, name: str, panel: np.ndarray) -> None: ...
    def discard_panels(self, step: int) -> None: ...


class Factor(NamedTuple):
    """Singular vectors, as the panels of one step times a small matrix."""

    step: int
    transform: np.ndarray
    n_bands: int

    def strip(self, workspace: Workspace, strip: int) -> np.ndarray:
        return _joined_bands(workspace, self.step, str(strip), self.n_bands) @ self.transform


def randomized_svd(
    workspace: Workspace,
    grid: Grid,
    rank: int,
    *,
    power_iterations: int,
    seed: int,
    map_strips: MapStrips = map,
    most_bands: int = 1,
) -> tuple[Factor, np.ndarray, Factor]:
    """U, the singular values from the largest down, and V. A matrix of lower rank gives fewer than ``rank``.

    The sign of each pair of vectors is fixed by making the sum of U's column positive.
    """
    width = min(rank + max(_SPARE_COLUMNS, rank // 10), *grid.shape)
    transform, n_bands = np.eye(width), max(1, min(most_bands, width // _LEAST_BAND))
    n_steps = 2 * power_iterations + 2
    for step in range(n_steps):
        work = _Pass(workspace, grid, step, transform.astype(np.float32), seed, n_bands)
        if n_bands > 1:
            list(map_strips(work.save_product, range(grid.blocks[step % 2] * n_bands)))
        grams, sums = zip(*map_strips(work.save_panel, range(grid.blocks[step % 2])), strict=True)
        values, directions = _principal_directions(np.sum(grams, axis=0))
        if step < n_steps - 1:
            transform = directions / values
            basis_sums = sum(sums) @ transform
        if 0 < step < n_steps - 1:
            workspace.discard_panels(step - 1)

    # The last product is Aᵀ Q = V Σ Wᵀ, with Q the basis before it; so U = Q W.
    values, directions = values[:rank], directions[:, :rank]
    directions = directions * np.where(basis_sums @ directions < 0, -1, 1)
    left = Factor(n_steps - 2, (transform @ directions).astype(np.float32), n_bands)
    return left, values, Factor(n_steps - 1, (directions / values).astype(np.float32), n_bands)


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


@dataclass(frozen=True)
class _Pass:
    """A X in even steps, and Aᵀ X in odd ones."""

    workspace: Workspace
    grid: Grid
    step: int
    transform: np.ndarray
    seed: int
    n_bands: int

    def save_product(self, number: int) -> None:
        strip, band = divmod(number, self.n_bands)
        self.workspace.save_panel(self.step, f"product-{strip}-{band}", self._product(strip, band))

    def save_panel(self, strip: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns its Gram matrix and column sums."""
        if self.n_bands > 1:
            product = _joined_bands(self.workspace, self.step, f"product-{strip}", self.n_bands)
        else:
            product = self._product(strip, 0)
        # (A Y) T equals A (Y T), so the basis Y T is orthonormal without a pass of its own.
        panel = product @ self.transform
        for band in range(self.n_bands):
            self.workspace.save_panel(self.step, f"{strip}-{band}", self._band(panel, band))
        return _gram(panel), panel.sum(axis=0, dtype=np.float64)

    def _product(self, strip: int, band: int) -> np.ndarray:
        axis, workspace = self.step % 2, self.workspace
        width = self._band(self.transform.T, band).shape[1]
        product = np.zeros((self.grid.size(axis, strip), width), np.float32)
        for other in range(self.grid.blocks[1 - axis]):
            block = workspace.block(other, strip) if axis else workspace.block(strip, other)
            if self.step:
                basis = workspace.panel(self.step - 1, f"{other}-{band}")
            else:
                basis = self._band(_random_panel(self.grid, other, len(self.transform), self.seed), band)
            add_product(block, basis, product, transpose=bool(axis))
        return product

    def _band(self, panel: np.ndarray, band: int) -> np.ndarray:
        return np.ascontiguousarray(np.array_split(panel, self.n_bands, axis=1)[band])


def _joined_bands(workspace: Workspace, step: int, name: str, n_bands: int) -> np.ndarray:
    bands = [workspace.panel(step, f"{name}-{band}") for band in range(n_bands)]
    return np.hstack(bands) if n_bands > 1 else bands[0]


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
    panels: dict[int, dict[str, np.ndarray]] = field(default_factory=dict)

    def block(self, row_strip: int, column_strip: int) -> sparse.csr_array:
        return self.blocks[row_strip, column_strip]

    def panel(self, step: int, name: str) -> np.ndarray:
        return self.panels[step][name]

    def save_panel(self, step: int, name: str, panel: np.ndarray) -> None:
        self.panels.setdefault(step, {})[name] = panel

    def discard_panels(self, step: int) -> None:
        del self.panels[step]
