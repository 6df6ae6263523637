"""The NMF's update on Spark: row blocks lie in a scratch folder, and an update is a job."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy import sparse

from wsd_spark.arrays import run_bounds
from wsd_spark.engine.engine import Engine
from wsd_spark.linalg.nmf import FLOOR, update_rows
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

Outcome = TypeVar("Outcome")
Block = tuple[np.ndarray, sparse.csr_array]  # the numbers of some rows, and those rows
_Kernel = Callable[[Block, Sequence[np.ndarray]], Outcome]

# The driver updates this many entries, 64 MB, in less time than Spark takes to run an empty job.
_DRIVER_ENTRIES = 1 << 23
_TASK_ENTRIES = 1 << 25


def write_block(
    folder: Folder, name: str, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> DataFile:
    """From entries that are sorted by row. No other block may have any of these rows."""
    bounds = run_bounds(rows).astype(np.int32)
    arrays = {
        "rows": rows[bounds[:-1]],
        "data": values.astype(np.float32),
        "indices": columns,
        "indptr": bounds,
    }
    return folder.write_arrays(name, arrays, rows=len(rows))


@dataclass(frozen=True)
class RowBlocks:
    """A sparse matrix of which a task holds one block at a time. The driver holds the dense factors."""

    engine: Engine
    scratch: Folder
    shape: tuple[int, int]
    blocks: Sequence[DataFile]

    def update(self, rows: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
        """`update_rows` on the whole matrix. The loss leaves out rows without an entry."""
        updated, total = np.full_like(rows, FLOOR), 0.0
        for numbers, (own, loss) in self._each_block("NMF update", _update, [rows, other]):
            updated[numbers], total = own, total + loss
        return updated, total

    def times(self, factor: np.ndarray) -> np.ndarray:
        """The matrix times a dense one."""
        product = np.zeros((self.shape[0], factor.shape[1]), factor.dtype)
        for numbers, own in self._each_block("fold in", _times, [factor]):
            product[numbers] = own
        return product

    def _each_block(
        self, label: str, kernel: _Kernel[Outcome], factors: list[np.ndarray]
    ) -> Iterable[tuple[np.ndarray, Outcome]]:
        sizes = [block.rows for block in self.blocks]
        if sum(sizes) <= _DRIVER_ENTRIES:
            return [(block[0], kernel(block, factors)) for block in self._held]
        folder = self.scratch / f"factors-{uuid.uuid4().hex}"
        files = [
            folder.write_arrays(str(number), {"values": factor.ravel()}, rows=len(factor))
            for number, factor in enumerate(factors)
        ]
        task = partial(_on_blocks, kernel, folder, files, self.shape[1])
        outcomes = self.engine.map(label, task, self.engine.share_out(self.blocks, sizes, _TASK_ENTRIES))
        folder.remove()
        return chain.from_iterable(outcomes)

    @cached_property
    def _held(self) -> list[Block]:
        return [_read_block(self.scratch, file, self.shape[1]) for file in self.blocks]


def _on_blocks(
    kernel: _Kernel[Outcome], folder: Folder, files: list[DataFile], width: int, blocks: list[DataFile]
) -> list[tuple[np.ndarray, Outcome]]:
    factors = [folder.read_arrays(file, ["values"])[0].reshape(file.rows, -1) for file in files]
    return [
        (block[0], kernel(block, factors)) for block in (_read_block(folder, file, width) for file in blocks)
    ]


def _read_block(folder: Folder, file: DataFile, width: int) -> Block:
    rows, *arrays = folder.read_arrays(file, ["rows", "data", "indices", "indptr"])
    return rows, sparse.csr_array(tuple(arrays), shape=(len(rows), width))


def _update(block: Block, factors: Sequence[np.ndarray]) -> tuple[np.ndarray, float]:
    (numbers, matrix), (rows, other) = block, factors
    return update_rows(matrix, rows[numbers], other)


def _times(block: Block, factors: Sequence[np.ndarray]) -> np.ndarray:
    return block[1] @ factors[0]
