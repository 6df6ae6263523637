"""The randomized SVD on Spark: blocks and panels lie in the store's scratch folder, and a pass is a job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from wsd_spark.arrays import groups
from wsd_spark.engine.engine import Engine
from wsd_spark.linalg.blocks import Grid
from wsd_spark.linalg.svd import Factor, randomized_svd
from wsd_spark.store.folder import Folder
from wsd_spark.vectors.weighting import Entries

Item = TypeVar("Item")

_STRIPS_OF_LARGE = 5  # with fewer, bands would not pay for their second job in each pass
_ENTRY = np.dtype([("row", "<i4"), ("column", "<i4"), ("value", "<f4")])


@dataclass(frozen=True)
class StoredMatrix:
    """A sparse matrix in CSR blocks, which no process ever holds whole. It is the SVD's workspace."""

    folder: Folder
    grid: Grid

    def fill(
        self, engine: Engine, entries: Callable[[Item], Iterable[Entries]], items: Sequence[Item]
    ) -> int:
        """Build the blocks from the entries that tasks make of ``items``; returns their number."""
        send = partial(self._send_entries, entries)
        return sum(engine.shuffle("matrix", send, items, self._save_block_row, self.grid.blocks[0]))

    def svd(
        self, engine: Engine, rank: int, *, power_iterations: int, seed: int
    ) -> tuple[Factor, np.ndarray, Factor]:
        passes = partial(engine.map, "SVD pass")
        strips = max(self.grid.blocks)
        most_bands = engine.slots // strips if strips >= _STRIPS_OF_LARGE else 1
        # The driver's matrices are small: more threads would only take cores from the tasks.
        with threadpool_limits(1):
            return randomized_svd(
                self,
                self.grid,
                rank,
                power_iterations=power_iterations,
                seed=seed,
                map_strips=passes,
                most_bands=most_bands,
            )

    def block(self, row_strip: int, column_strip: int) -> sparse.csr_array:
        file = self.folder.file(f"block-{row_strip}-{column_strip}")
        arrays = self.folder.read_arrays(file, ["data", "indices", "indptr"])
        return sparse.csr_array(
            tuple(arrays), shape=(self.grid.size(0, row_strip), self.grid.size(1, column_strip))
        )

    def panel(self, step: int, name: str) -> np.ndarray:
        values, shape = self.folder.read_arrays(self.folder.file(f"step-{step}/{name}"), ["values", "shape"])
        return values.reshape(shape)

    def save_panel(self, step: int, name: str, panel: np.ndarray) -> None:
        self.folder.write_arrays(
            f"step-{step}/{name}", {"values": panel.ravel(), "shape": np.array(panel.shape)}
        )

    def discard_panels(self, step: int) -> None:
        (self.folder / f"step-{step}").remove()

    def _send_entries(
        self, entries: Callable[[Item], Iterable[Entries]], item: Item
    ) -> Iterator[tuple[int, bytes]]:
        for batch in entries(item):
            records = np.rec.fromarrays(batch, dtype=_ENTRY)
            for strip, members in groups(batch.rows % self.grid.blocks[0]):
                yield strip, records.take(members).tobytes()

    def _save_block_row(self, strip: int, blocks: Iterator[bytes]) -> int:
        records = np.frombuffer(b"".join(blocks), _ENTRY)
        for column_strip, block in enumerate(
            self.grid.block_row(strip, *(records[name] for name in ("row", "column", "value")))
        ):
            arrays = {"data": block.data, "indices": block.indices, "indptr": block.indptr}
            self.folder.write_arrays(f"block-{strip}-{column_strip}", arrays)
        return len(records)
