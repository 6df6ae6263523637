"""Draws the lines of a concordance: for each sense the tags of lowest rank, a seeded hash of their place.

A sense's frequency tells how low those ranks will be, so a task passes on little more than its part of the
draw. The lowest of all are among the lowest of each part, so how tags are divided does not matter.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import hash_ranks
from wsd_spark.report.word import NO_SENSE
from wsd_spark.selection import lowest
from wsd_spark.senses.sampling import rank_limits

_LINES_IN_ALL = 1_000_000
_LINES_PER_WORD = 500  # the map's cost grows with the cube of this
_FEWEST_LINES, _MOST_LINES = 10, 100  # of a sense
_LINES_PER_FURTHER = 25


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

    @property
    def further_sizes(self) -> np.ndarray:
        """For each word, how many lines are drawn for a collocate that the sample would miss."""
        return (self.sizes // _LINES_PER_FURTHER).clip(1)

    def candidates(self, tags: pa.Table) -> pa.Table:
        """Those of ``tags`` that may be drawn, with their rank, and with numbers for words."""
        numbers = pc.index_in(tags["word"], self.words).fill_null(-1).to_numpy()
        senses = tags["sense"].fill_null(NO_SENSE).to_numpy()
        ranks, keys = place_ranks(tags, self.seed), _keys(numbers, senses)
        groups = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        rows = np.flatnonzero((self.keys[groups] == keys) & (ranks <= self.limits[groups]))
        rows = rows[lowest(groups[rows], ranks[rows], self.sizes[self.keys >> 32])]
        kept = tags.drop_columns(["word", "sense"]).take(rows)
        for name, values in ("word", numbers), ("sense", senses), ("rank", ranks):
            kept = kept.append_column(name, [values[rows]])
        return kept

    def drawn(self, candidates: pa.Table) -> pa.Table:
        """The draw among all parts' candidates, by word, sense and rank."""
        words, senses, ranks = (candidates[name].to_numpy() for name in ("word", "sense", "rank"))
        groups = np.searchsorted(self.keys, _keys(words, senses))
        return candidates.take(lowest(groups, ranks, self.sizes[self.keys >> 32]))

    def drawn_further(self, candidates: pa.Table) -> pa.Table:
        """The same for the lines of collocates, which their column sought numbers."""
        words, sought, ranks = (candidates[name].to_numpy() for name in ("word", "sought", "rank"))
        sizes = np.zeros(sought.max() + 1, np.int64)
        sizes[sought] = self.further_sizes[words]
        return candidates.take(lowest(sought, ranks, sizes))


def place_ranks(tags: pa.Table, seed: int) -> np.ndarray:
    documents = tags["doc_key"].to_numpy()
    places = [documents >> 32, documents, tags["start"].to_numpy()]
    return hash_ranks(np.stack(places, axis=1, dtype=np.int32, casting="unsafe"), seed)


def _keys(words: np.ndarray, senses: np.ndarray | int) -> np.ndarray:
    return words.astype(np.int64) << 32 | senses
