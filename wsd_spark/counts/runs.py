"""Sorted runs of distinct uint64 keys with int64 counts: making, merging and packing them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from wsd_spark.counts.radix import radix_sort

_MAX_PACKED_ENTRY = 20  # two 64-bit numbers at seven bits a byte


class Run(NamedTuple):
    """Distinct keys in rising order, and how often each was seen."""

    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def empty(cls) -> "Run":
        return cls(np.empty(0, np.uint64), np.empty(0, np.int64))

    @classmethod
    def count_keys(cls, keys: np.ndarray) -> "Run":
        """Count ``keys`` in place; the run's keys are a view of them."""
        counts = np.empty(len(keys), np.int64)
        radix_sort(keys, counts.view(np.uint64))
        size = _collapse(keys, counts)
        return cls(keys[:size], counts[:size])

    @classmethod
    def unpack(cls, packed: bytes) -> "Run":
        data = np.frombuffer(packed, np.uint8)
        size = int(np.count_nonzero(data < 0x80)) // 2
        run = cls(np.empty(size, np.uint64), np.empty(size, np.int64))
        _unpack(data, run.keys, run.counts)
        return run

    def pack(self) -> bytes:
        """Each key's distance from the one before, then its count, in LEB128: about four bytes a pair."""
        data = np.empty(_MAX_PACKED_ENTRY * len(self.keys), np.uint8)
        return data[: _pack(self.keys, self.counts, data)].tobytes()

    def select(self, which: slice | np.ndarray) -> "Run":
        return Run(self.keys[which], self.counts[which])


def merge_runs(runs: Iterable[Run]) -> Run:
    """Add up runs as they arrive, holding no more than a few times the result."""
    stack: list[Run] = []
    for run in runs:
        stack.append(run)
        # Merging only runs of like size keeps the total work at n log(runs).
        while len(stack) > 1 and 2 * len(stack[-1].keys) > len(stack[-2].keys):
            stack.append(_merge_two(stack.pop(), stack.pop()))
    while len(stack) > 1:
        stack.append(_merge_two(stack.pop(), stack.pop()))
    return stack[0] if stack else Run.empty()


def _merge_two(left: Run, right: Run) -> Run:
    room = len(left.keys) + len(right.keys)
    merged = Run(np.empty(room, np.uint64), np.empty(room, np.int64))
    return merged.select(slice(_merge(*left, *right, *merged)))


@njit(cache=True)
def _collapse(keys: np.ndarray, counts: np.ndarray) -> int:
    if not len(keys):
        return 0
    last, length, previous = 0, 0, keys[0]
    for i in range(len(keys)):
        key = keys[i]
        is_new = key != previous
        last += is_new
        length = 1 + length * (not is_new)
        keys[last], counts[last], previous = key, length, key
    return last + 1


@njit(cache=True)
def _merge(
    left_keys: np.ndarray,
    left_counts: np.ndarray,
    right_keys: np.ndarray,
    right_counts: np.ndarray,
    keys: np.ndarray,
    counts: np.ndarray,
) -> int:
    left = right = size = 0
    while left < len(left_keys) and right < len(right_keys):
        # Arithmetic instead of branches: which side comes next cannot be predicted.
        from_left, from_right = left_keys[left] <= right_keys[right], right_keys[right] <= left_keys[left]
        keys[size] = min(left_keys[left], right_keys[right])
        counts[size] = left_counts[left] * from_left + right_counts[right] * from_right
        left, right, size = left + from_left, right + from_right, size + 1
    for i in range(left, len(left_keys)):
        keys[size], counts[size], size = left_keys[i], left_counts[i], size + 1
    for i in range(right, len(right_keys)):
        keys[size], counts[size], size = right_keys[i], right_counts[i], size + 1
    return size


@njit(cache=True)
def _pack(keys: np.ndarray, counts: np.ndarray, data: np.ndarray) -> int:
    at, previous = 0, np.uint64(0)
    for i in range(len(keys)):
        at = _put_number(data, at, keys[i] - previous)
        at = _put_number(data, at, np.uint64(counts[i]))
        previous = keys[i]
    return at


@njit(cache=True)
def _unpack(data: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> None:
    at, key = 0, np.uint64(0)
    for i in range(len(keys)):
        step, at = _get_number(data, at)
        counts[i], at = _get_number(data, at)
        key += step
        keys[i] = key


@njit(inline="always")
def _put_number(data: np.ndarray, at: int, number: np.uint64) -> int:
    while number >= np.uint64(0x80):
        data[at] = number | np.uint64(0x80)
        number >>= np.uint64(7)
        at += 1
    data[at] = number
    return at + 1


@njit(inline="always")
def _get_number(data: np.ndarray, at: int) -> tuple[np.uint64, int]:
    number = shift = np.uint64(0)
    while data[at] >= 0x80:
        number |= np.uint64(data[at] & 0x7F) << shift
        shift += np.uint64(7)
        at += 1
    return number | (np.uint64(data[at]) << shift), at + 1
