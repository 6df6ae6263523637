"""Exact counts of word pairs in a window.

Memory is 16 bytes for each pair of a run, whatever the input's size.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numba import njit

from wsd_spark.counts.keys import SCRAMBLE, join_keys, lowest_keys, split_keys
from wsd_spark.counts.likelihood import log_likelihood
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.text.tokens import BREAK

_STRETCH = 1 << 14  # tokens paired at a time, so that their scratch arrays stay in the cache


@dataclass(frozen=True)
class PairRule:
    """Which pairs count. Stop words keep their positions, so dropping one closes no gap."""

    window: int
    ordered: bool
    stop: np.ndarray  # bool, by word id
    stop_mode: Literal["or", "and"] = "or"  # drop a pair if either word is a stop word, or only if both are


@dataclass
class Marginals:
    """For each word id, the pairs in which it comes first and second, and the number of all pairs."""

    as_first: np.ndarray
    as_second: np.ndarray
    total: int = 0

    @classmethod
    def zeros(cls, n_words: int) -> "Marginals":
        return cls(np.zeros(n_words, np.int64), np.zeros(n_words, np.int64))

    def add(self, run: Run, *, ordered: bool) -> None:
        """Without order, both arrays count every pair that a word is in, and a word with itself once."""
        _add_marginals(*split_keys(run.keys), run.counts, ordered, self.as_first, self.as_second)
        self.total += int(run.counts.sum())


class PairTable(NamedTuple):
    """Pairs of word ids with their 2×2 tables. Without order, the lower id comes first."""

    first: np.ndarray
    second: np.ndarray
    n11: np.ndarray
    marginals: Marginals
    ordered: bool

    @classmethod
    def of(cls, run: Run, marginals: Marginals, *, ordered: bool, min_count: int = 1) -> "PairTable":
        """The pairs of a run that were seen at least ``min_count`` times."""
        keys, counts = run.select(np.flatnonzero(run.counts >= min_count))
        return cls(*split_keys(keys), counts, marginals, ordered)

    @property
    def n1p(self) -> np.ndarray:
        return self.marginals.as_first[self.first]

    @property
    def np1(self) -> np.ndarray:
        return self.marginals.as_second[self.second]

    @property
    def npp(self) -> int:
        return self.marginals.total

    @property
    def has_table(self) -> np.ndarray:
        """False for a word that co-occurs with itself, whose 2×2 table does not exist."""
        return (self.first != self.second) | self.ordered

    @property
    def g2(self) -> np.ndarray:
        """The log-likelihood score; NaN without a table."""
        return np.where(self.has_table, log_likelihood(self.n11, self.n1p, self.np1, self.npp), np.nan)


def count_pairs(ids: np.ndarray, rule: PairRule, *, min_count: int = 1) -> PairTable:
    """Count one token stream in memory. Totals are taken before ``min_count`` applies."""
    run = merge_runs(Run(keys.copy(), counts) for keys, counts in pair_runs([ids], rule, run_size=1 << 23))
    marginals = Marginals.zeros(len(rule.stop))
    marginals.add(run, ordered=rule.ordered)
    return PairTable.of(run, marginals, ordered=rule.ordered, min_count=min_count)


def pair_runs(streams: Iterable[np.ndarray], rule: PairRule, *, run_size: int) -> Iterator[Run]:
    """Sorted runs of about ``run_size`` pairs from streams of int32 ids, in which BREAK ends a context.

    The runs share one buffer: each is valid until the next is asked for.
    """
    stretch = max(1, min(_STRETCH, run_size // rule.window))
    keys = np.empty(run_size + stretch * rule.window, np.uint64)
    stops_allowed = int(rule.stop_mode == "and")
    stop = np.append(rule.stop, True)  # BREAK falls on the spare last element
    filled = 0
    for ids in streams:
        for start in range(0, len(ids), stretch):
            tokens = ids[start : start + stretch + rule.window - 1]
            filled += _fill(tokens, stretch, stop, stops_allowed, rule.window, rule.ordered, keys[filled:])
            if filled >= run_size:
                yield Run.count_keys(keys[:filled])
                filled = 0
    if filled:
        yield Run.count_keys(keys[:filled])


def renumber_run(run: Run, new_ids: np.ndarray, *, ordered: bool) -> Run:
    """The same counts for another numbering of the words, without the pairs of words that have no id."""
    first, second = (new_ids[ids] for ids in split_keys(run.keys))
    kept = np.flatnonzero((first >= 0) & (second >= 0))
    if not ordered:
        first, second = np.minimum(first, second), np.maximum(first, second)
    return sorted_run(first[kept], second[kept], run.counts[kept])


def sorted_run(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> Run:
    """Of distinct pairs of int32 ids."""
    keys = join_keys(first, second)
    order = np.argsort(keys)
    return Run(keys[order], counts[order].astype(np.int64, copy=False))


def split_by_shard(run: Run, n_shards: int) -> Iterator[tuple[int, Run]]:
    """The non-empty parts of a run in each of ``n_shards`` equal ranges of keys."""
    bounds = np.append(np.searchsorted(run.keys, lowest_keys(n_shards)), len(run.keys))
    for shard in np.flatnonzero(np.diff(bounds)):
        yield int(shard), run.select(slice(bounds[shard], bounds[shard + 1]))


@njit(cache=True)
def _fill(
    ids: np.ndarray,
    n_firsts: int,
    stop: np.ndarray,
    stops_allowed: int,
    window: int,
    ordered: bool,
    keys: np.ndarray,
) -> int:
    """Write the keys of the pairs that begin among the first ``n_firsts`` tokens; returns their number."""
    # In both loops everything is written and only what is wanted is kept, which is faster than a branch.
    words, places, stops = np.empty((3, len(ids)), np.uint32)
    n_words = n_beginnings = place = 0
    for i in range(len(ids)):
        is_break = ids[i] == BREAK
        place += window if is_break else 1  # no pair can span a break
        words[n_words], places[n_words], stops[n_words] = ids[i], place, stop[ids[i]]
        n_words += (not is_break) & (stops[n_words] <= stops_allowed)
        n_beginnings = n_words if i < n_firsts else n_beginnings

    filled = np.uint64(0)
    for step in range(1, window):
        for i in range(min(n_beginnings, n_words - step)):
            here, there = np.uint64(i), np.uint64(i + step)
            first, second = words[here], words[there]
            if not ordered:
                first, second = min(first, second), max(first, second)
            keys[filled] = ((np.uint64(first) * np.uint64(SCRAMBLE)) << np.uint64(32)) | np.uint64(second)
            is_near = np.uint32(places[there] - places[here]) < np.uint32(window)
            filled += np.uint64(is_near & (stops[here] & stops[there] == 0))
    return int(filled)


@njit(cache=True)
def _add_marginals(
    first: np.ndarray,
    second: np.ndarray,
    counts: np.ndarray,
    ordered: bool,
    as_first: np.ndarray,
    as_second: np.ndarray,
) -> None:
    for i in range(len(counts)):
        as_first[first[i]] += counts[i]
        as_second[second[i]] += counts[i]
        if not ordered and first[i] != second[i]:
            as_first[second[i]] += counts[i]
            as_second[first[i]] += counts[i]
