"""How often each sense has each collocate, as a sparse matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CELLS = pa.schema({"word": pa.string(), "sense": pa.int32(), "relation": pa.string()})

ITSELF = ""  # the relation, and the collocate, that count a sense's own occurrences
PATTERN = "pattern"  # in sums its collocate has a tab in the word's place, as in "in\tof"
LEFT, RIGHT, FURTHER_LEFT, FURTHER_RIGHT = SIDES = "left 1", "right 1", "left 2-5", "right 2-5"


@dataclass(frozen=True)
class CollocateSums:
    """``counts`` has a row for each of ``cells``, and a column for each of ``collocates``."""

    cells: pa.Table
    collocates: pa.Array
    counts: "csr_array"

    @classmethod
    def of(
        cls, cells: pa.Table, collocates: pa.Array, bounds: np.ndarray, ids: np.ndarray, counts: np.ndarray
    ) -> Self:
        """Cell i has the collocates ``ids[bounds[i]:bounds[i + 1]]``."""
        bounds = bounds.astype(np.int32 if len(ids) < 1 << 31 else np.int64)
        return cls(cells, collocates, _matrix((counts, ids, bounds), (len(cells), len(collocates))))

    @classmethod
    def from_tables(cls, collocates: pa.Table, rows: pa.Table) -> Self:
        ids, counts = (rows[name].combine_chunks() for name in ("ids", "counts"))
        bounds = np.append(0, np.cumsum(ids.value_lengths()))
        entries = ids.flatten().to_numpy(), counts.flatten().to_numpy()
        return cls.of(rows.select(CELLS.names), collocates["collocate"].combine_chunks(), bounds, *entries)

    def tables(self) -> tuple[pa.Table, pa.Table]:
        """The collocates, and the cells with their lists of ids and of counts."""
        rows, bounds = self.cells, self.counts.indptr.astype(np.int64)
        for name, values in ("ids", self.counts.indices), ("counts", self.counts.data):
            rows = rows.append_column(name, pa.LargeListArray.from_arrays(bounds, values))
        return pa.table({"collocate": self.collocates}), rows

    def take(self, cells: np.ndarray) -> Self:
        """These cells, with only the collocates that they have."""
        own, is_used = self.counts[cells], np.zeros(len(self.collocates), bool)
        is_used[own.indices] = True
        ids = (np.cumsum(is_used, dtype=np.int32) - 1).take(own.indices)
        return self.of(self.cells.take(cells), self.collocates.filter(is_used), own.indptr, ids, own.data)


def add_up(parts: Iterable[CollocateSums]) -> CollocateSums:
    """Without repeats or zeros, and with sorted cells and collocates."""
    none = np.zeros(0, np.int32)
    parts = [
        CollocateSums.of(CELLS.empty_table(), pa.array([], pa.string()), np.zeros(1), none, none),
        *parts,
    ]
    collocates, columns = _sorted_distinct(pa.concat_arrays([part.collocates for part in parts]))
    own_columns = np.split(columns, np.cumsum([len(part.collocates) for part in parts]))
    stacked = CollocateSums.of(
        pa.concat_tables(part.cells for part in parts),
        collocates,
        np.cumsum(np.concatenate([[0], *(np.diff(part.counts.indptr) for part in parts)])),
        np.concatenate(
            [own.take(part.counts.indices) for part, own in zip(parts, own_columns, strict=False)]
        ),
        np.concatenate([part.counts.data for part in parts], dtype=np.int64),
    )
    keys = np.zeros(len(stacked.cells), np.int64)
    for column in stacked.cells.columns:
        values, ranks = _sorted_distinct(column.combine_chunks())
        keys = keys * len(values) + ranks
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    # Turning a matrix twice sorts its rows, in a third of the time that comparisons take.
    turned = stacked.counts.tocsc()
    entries = turned.data, rows.astype(np.int32).take(turned.indices), turned.indptr
    totals = _matrix(entries, (len(collocates), len(firsts))).T.tocsr()
    totals.sum_duplicates()
    totals.eliminate_zeros()
    return CollocateSums(stacked.cells.take(firsts), collocates, totals).take(
        np.flatnonzero(np.diff(totals.indptr))
    )


def number_senses(rows: pa.Table) -> np.ndarray:
    """The number of each row's word and sense, from 0 in the order in which they first occur."""
    if not rows:
        return np.zeros(0, np.int32)
    words = pc.dictionary_encode(rows["word"]).combine_chunks().indices.to_numpy()
    return (
        pa.array(words.astype(np.int64) << 32 | rows["sense"].to_numpy())
        .dictionary_encode()
        .indices.to_numpy()
    )


def _matrix(entries: tuple[Any, ...], shape: tuple[int, int]) -> "csr_array":
    from scipy.sparse import csr_array  # slow to import, and most look-ups need no sums

    return csr_array(entries, shape)


def _sorted_distinct(values: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """And the place of each value among them."""
    coded = values.dictionary_encode()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return coded.dictionary.take(order), ranks.take(coded.indices.to_numpy())
