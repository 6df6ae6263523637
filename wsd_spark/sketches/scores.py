"""The rows of a sketch: sums with their logDice (Rychlý 2008)."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.sketches.sums import CELLS, ITSELF, PATTERN, CollocateSums, number_senses

SKETCH = pa.schema([*CELLS, ("collocate", pa.string()), ("count", pa.int64()), ("log_dice", pa.float64())])
SCORED = pa.schema([*SKETCH, ("n1p", pa.int64()), ("np1", pa.int64())])  # with the frequencies of both


class Scoring(NamedTuple):
    """``words`` and ``lemmas`` have the frequencies of the corpus."""

    words: pa.Table
    lemmas: pa.Table | None
    min_count: int

    def frequencies(self, collocates: pa.Array) -> np.ndarray:
        """That of a pattern is its rarest word's."""
        found = _frequencies(collocates, self.words if self.lemmas is None else self.lemmas)
        is_pattern = np.array(pc.match_substring(collocates, "\t"), bool)
        sides = pc.split_pattern(collocates.filter(is_pattern), "\t").flatten()
        of_sides = np.where(pc.equal(sides, ""), np.inf, _frequencies(sides, self.words))
        found[is_pattern] = of_sides.reshape(-1, 2).min(axis=1)
        return found


class Collocations(NamedTuple):
    """Elements of a matrix of `CollocateSums`, with the frequencies of their sense and their collocate."""

    cells: np.ndarray
    ids: np.ndarray
    counts: np.ndarray
    n1p: np.ndarray
    np1: np.ndarray

    @classmethod
    def listed(cls, sums: CollocateSums, scoring: Scoring) -> Self:
        """Those that are frequent enough, of the result of `add_up`."""
        matrix, senses = sums.counts, number_senses(sums.cells)
        is_own = pc.equal(sums.cells["relation"], ITSELF).to_numpy()
        sizes = np.bincount(senses, matrix.data[matrix.indptr[:-1]] * is_own).astype(np.int64)
        is_listed = matrix.data >= scoring.min_count
        is_listed[matrix.indptr[:-1][is_own]] = False
        places = np.flatnonzero(is_listed)
        cells = np.repeat(np.arange(len(senses)), np.diff(np.searchsorted(places, matrix.indptr)))
        ids, frequencies = matrix.indices[places], scoring.frequencies(sums.collocates)
        return cls(cells, ids, matrix.data[places], sizes[senses][cells], frequencies[ids])

    @property
    def log_dice(self) -> np.ndarray:
        return log_dice(self.counts, self.n1p, self.np1)

    def take(self, places: np.ndarray) -> Self:
        return type(self)(*(column[places] for column in self))

    def rows(self, sums: CollocateSums, scoring: Scoring) -> pa.Table:
        """Rows of `SCORED`, in which a pattern has its word."""
        cells, collocates = sums.cells.take(self.cells), sums.collocates.take(self.ids)
        is_pattern = pc.equal(cells["relation"], PATTERN).combine_chunks()
        sides = pc.split_pattern(collocates.filter(is_pattern), "\t").flatten()
        names = cells["word"].filter(is_pattern).combine_chunks()
        names = names if scoring.lemmas is None else pc.replace_substring_regex(names, r"\.[nvar]$", "")
        spelled = pc.utf8_trim(pc.binary_join_element_wise(sides[::2], names, sides[1::2], " "), " ")
        collocates = pc.replace_with_mask(collocates, is_pattern, spelled)
        columns = [*cells.columns, collocates, self.counts, self.log_dice, self.n1p, self.np1]
        return pa.table(columns, schema=SCORED)


def log_dice(together: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """``first`` and ``second`` count words. The score is 14 for two that always occur together."""
    return 14 + np.log2(2 * together / (first + second))


def scored(sums: CollocateSums, scoring: Scoring) -> pa.Table:
    """Rows of `SCORED` for the result of `add_up`, each sense's strongest first."""
    entries = Collocations.listed(sums, scoring)
    rows = entries.rows(sums, scoring)
    keys = [number_senses(sums.cells)[entries.cells], -entries.log_dice, rows["collocate"], rows["relation"]]
    return rows.take(pc.sort_indices(pa.table(keys, list("abcd")), [(key, "ascending") for key in "abcd"]))


def _frequencies(wanted: pa.Array, known: pa.Table) -> np.ndarray:
    known = known.filter(pc.is_in(known["word"], wanted))  # the smaller side is hashed
    return np.array(known["count"].take(pc.index_in(wanted, known["word"])).fill_null(0)).copy()
