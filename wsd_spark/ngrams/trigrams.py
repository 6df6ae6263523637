"""Exact counts of three adjacent words.

A trigram belongs to the shard of its first word, and within that shard it is one uint64. So the marginals
that include the first word are known there, and only those of the other two words need a second shuffle.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit

from wsd_spark.arrays import groups, run_bounds
from wsd_spark.counts.runs import Run

MAX_WORDS = 1 << 25  # which takes 2,048 shards


@dataclass(frozen=True)
class TrigramKeys:
    """Word i is word ``i // n_shards`` of shard ``i % n_shards``."""

    n_words: int
    n_shards: int

    @property
    def bits(self) -> int:
        return max(1, self.n_words - 1).bit_length()

    @property
    def least_shards(self) -> int:
        """With fewer, a key would not fit in 64 bits."""
        return 1 << max(0, 3 * self.bits - 64)

    def of_stream(self, ids: np.ndarray, stop: np.ndarray, stops_allowed: int) -> Iterator[tuple[int, Run]]:
        """Each shard's counts. A negative id ends a context; ``stop`` is by word id."""
        keys, shards = np.empty(len(ids), np.uint64), np.empty(len(ids), np.uint32)
        weights = np.append(stop.astype(np.uint8), np.uint8(3))  # no trigram can afford a break
        size = _fill(ids, weights, stops_allowed, self.bits, self.n_shards, keys, shards)
        return self._counted(keys[:size], shards[:size])

    def words(self, keys: np.ndarray, shard: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first, second, third = (keys >> 2 * self.bits, keys >> self.bits & self._mask, keys & self._mask)
        return (
            (first * self.n_shards + shard).astype(np.int32),
            second.astype(np.int32),
            third.astype(np.int32),
        )

    def endings(self, run: Run) -> Iterator[tuple[int, Run]]:
        """The counts of a run's last two words, for each shard of the second word."""
        keys = np.repeat(run.keys & (1 << 2 * self.bits) - 1, run.counts)  # faster than a sort with weights
        return self._counted(keys, (keys >> self.bits).astype(np.uint32) % self.n_shards)

    def ending_counts(self, endings: Run, second: np.ndarray, third: np.ndarray) -> np.ndarray:
        wanted = second.astype(np.uint64) << self.bits | third.astype(np.uint64)
        return endings.counts[np.searchsorted(endings.keys, wanted)]

    def beginning_counts(self, run: Run) -> np.ndarray:
        """For each trigram, how many have its first two words."""
        bounds = run_bounds(run.keys >> self.bits)
        return np.repeat(np.add.reduceat(run.counts, bounds[:-1]), np.diff(bounds))

    def frame_counts(self, run: Run) -> np.ndarray:
        """For each trigram, how many have its first and its third word."""
        bounds = run_bounds(run.keys >> 2 * self.bits)
        return _sums_within(bounds, (run.keys & self._mask).astype(np.uint32), run.counts, self.n_words)

    @property
    def _mask(self) -> int:
        return (1 << self.bits) - 1

    def _counted(self, keys: np.ndarray, shards: np.ndarray) -> Iterator[tuple[int, Run]]:
        if self.n_shards == 1:
            yield 0, Run.count_keys(keys)
        else:
            yield from ((shard, Run.count_keys(keys[members])) for shard, members in groups(shards))


@njit(cache=True)
def _fill(
    ids: np.ndarray,
    stops: np.ndarray,
    stops_allowed: int,
    bits: int,
    n_shards: int,
    keys: np.ndarray,
    shards: np.ndarray,
) -> int:
    size, shift, divisor = 0, np.uint64(bits), np.uint32(n_shards)
    for i in range(len(ids) - 2):
        first, second, third = np.uint32(ids[i]), np.uint64(ids[i + 1]), np.uint64(ids[i + 2])
        keys[size] = (np.uint64(first // divisor) << shift | second) << shift | third
        shards[size] = first % divisor
        size += stops[ids[i]] + stops[ids[i + 1]] + stops[ids[i + 2]] <= stops_allowed
    return size


@njit(cache=True)
def _sums_within(bounds: np.ndarray, words: np.ndarray, counts: np.ndarray, n_words: int) -> np.ndarray:
    """For each element, the sum of the counts that have its word, between its two ``bounds``."""
    sums, totals = np.empty(len(counts), np.int64), np.zeros(n_words, np.int64)
    for group in range(len(bounds) - 1):
        for i in range(bounds[group], bounds[group + 1]):
            totals[words[i]] += counts[i]
        for i in range(bounds[group], bounds[group + 1]):
            sums[i] = totals[words[i]]
        for i in range(bounds[group], bounds[group + 1]):
            totals[words[i]] = 0
    return sums
