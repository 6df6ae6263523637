"""Draws the lines of a concordance: for each sense the tags of lowest rank, a seeded hash of their place.

A sense's frequency tells how low those ranks will be, so a task passes on little more than its part of the
draw. The lowest of all are among the lowest of each part, so how tags are divided does not matter.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import hash_ranks, run_bounds
from wsd_spark.report.word import NO_SENSE
from wsd_spark.senses.sampling import rank_limits

_LINES_IN_ALL = 1_000_000  # about 300 MB of scripts
_LINES_PER_WORD = 500  # the map's cost grows with the cube of this
_FEWEST_LINES, _MOST_LINES = 10, 100  # of a sense


@dataclass(frozen=True)
class SenseDraw:
    """A draw of tags for each sense, and for each word's tags without one."""

    words: pa.Array
    sizes: np.ndarray  # for each word, how many are drawn of each of its senses
    keys: np.ndarray  # sorted: a word's place in ``words`` above the id of a sense
    limits: np.ndarray  # for each key, the rank under which a tag may be drawn
    seed: int

    @classmethod
    def of(cls, words: pa.Array, senses: pa.Table, seed: int) -> Self:
        """From the table of senses, with their true counts."""
        numbers, counts = pc.index_in(senses["word"], words).to_numpy(), senses["count"].to_numpy()
        sizes = np.minimum(_LINES_PER_WORD // np.bincount(numbers), _LINES_IN_ALL // len(senses))
        sizes = sizes.clip(_FEWEST_LINES, _MOST_LINES)
        # Nothing says how many of a word's tags have no sense, so they are drawn as if as many as the rest.
        counts = np.append(counts, np.bincount(numbers, counts))
        keys = np.append(_keys(numbers, senses["sense"].to_numpy()), _keys(np.arange(len(words)), NO_SENSE))
        limits, order = rank_limits(counts, sizes[keys >> 32]), keys.argsort()
        return cls(words, sizes, keys[order], limits[order], seed)

    def of_words(self, numbers: np.ndarray) -> Self:
        """The same draw for the words at these rising places."""
        is_kept = np.isin(self.keys >> 32, numbers)
        keys = _keys(np.searchsorted(numbers, self.keys[is_kept] >> 32), self.keys[is_kept] & 0xFFFFFFFF)
        return replace(
            self,
            words=self.words.take(numbers),
            sizes=self.sizes[numbers],
            keys=keys,
            limits=self.limits[is_kept],
        )

    @property
    def most_lines(self) -> int:
        return int(self.sizes[self.keys >> 32].sum() - self.sizes.sum())

    def candidates(self, tags: pa.Table) -> pa.Table:
        """Those of ``tags`` that may be drawn, with their rank, and with numbers for words."""
        numbers = pc.index_in(tags["word"], self.words).fill_null(-1).to_numpy()
        senses, documents = tags["sense"].fill_null(NO_SENSE).to_numpy(), tags["doc_key"].to_numpy()
        places = np.column_stack([documents >> 32, documents, tags["start"].to_numpy()]).astype(np.int32)
        ranks, keys = hash_ranks(places, self.seed), _keys(numbers, senses)
        groups = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        rows = np.flatnonzero((self.keys[groups] == keys) & (ranks <= self.limits[groups]))
        rows = rows[lowest(groups[rows], ranks[rows], self.sizes[numbers[rows]])]
        kept = tags.drop_columns(["word", "sense"]).take(rows)
        for name, values in ("word", numbers), ("sense", senses), ("rank", ranks):
            kept = kept.append_column(name, [values[rows]])
        return kept

    def drawn(self, candidates: pa.Table) -> pa.Table:
        """The draw among all parts' candidates, by word, sense and rank."""
        words, senses, ranks = (candidates[name].to_numpy() for name in ("word", "sense", "rank"))
        return candidates.take(lowest(_keys(words, senses), ranks, self.sizes[words]))


def lowest(groups: np.ndarray, ranks: np.ndarray, count: int | np.ndarray) -> np.ndarray:
    """The places of the ``count`` lowest ranks of each group, by group and then by rank.

    An array of counts has each item's group's.
    """
    order = np.lexsort((ranks, groups))
    bounds = run_bounds(groups[order])
    places = np.arange(len(order)) - np.repeat(bounds[:-1], np.diff(bounds))
    return order[places < np.broadcast_to(count, order.shape)[order]]


def _keys(words: np.ndarray, senses: np.ndarray | int) -> np.ndarray:
    return words.astype(np.int64) << 32 | senses
