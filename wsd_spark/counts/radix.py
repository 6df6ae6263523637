"""A radix sort of uint64 keys: NumPy's sort matches it with AVX2, but takes four times as long on Zen 4.

One pass spreads the keys over buckets by their highest digit. A bucket fits the cache, and is sorted there
from its lowest digit up. Bits in which all its keys agree are skipped, such as those above a word's id.
"""

import numpy as np
from numba import njit

_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS
_BUCKET_BITS = 13  # a bucket of 2¹³ keys pays for clearing and adding up a tally of digits


@njit(cache=True)
def radix_sort(keys: np.ndarray, spare: np.ndarray) -> None:
    """Sort ``keys`` in place. ``spare`` is as long, and is overwritten."""
    varying = _varying_bits(keys)
    n_bits = min(max(_bit_length(np.uint64(len(keys))) - _BUCKET_BITS, 0), _DIGIT_BITS)
    bucket_ends = np.empty(1 << n_bits, np.uint64)
    _spread(keys, spare, min(max(_bit_length(varying) - n_bits, 0), 63), bucket_ends)
    tally, start = np.empty(_DIGITS, np.uint64), np.uint64(0)
    for end in bucket_ends:
        _sort_bucket(spare[start:end], keys[start:end], tally)
        start = end


@njit(cache=True)
def _sort_bucket(bucket: np.ndarray, out: np.ndarray, tally: np.ndarray) -> None:
    varying, source, target = _varying_bits(bucket), bucket, out
    shift = 0
    while shift < 64:
        if varying >> np.uint64(shift) & np.uint64(1):
            _spread(source, target, shift, tally)
            source, target, shift = target, source, shift + _DIGIT_BITS
        else:
            shift += 1
    if source is bucket:
        for i in range(len(out)):
            out[i] = bucket[i]


@njit(cache=True)
def _spread(source: np.ndarray, target: np.ndarray, shift: int, ends: np.ndarray) -> None:
    """A stable sort by one digit, of as many values as ``ends``, which is left with where each one ends."""
    low, mask = np.uint64(shift), np.uint64(len(ends) - 1)
    ends[:] = 0
    for key in source:
        ends[key >> low & mask] += np.uint64(1)
    total = np.uint64(0)
    for digit in range(len(ends)):
        ends[digit], total = total, total + ends[digit]
    for key in source:
        digit = key >> low & mask
        target[ends[digit]] = key
        ends[digit] += np.uint64(1)


@njit(cache=True)
def _varying_bits(keys: np.ndarray) -> np.uint64:
    varying = np.uint64(0)
    for i in range(len(keys)):
        varying |= keys[i] ^ keys[0]
    return varying


@njit(cache=True)
def _bit_length(number: np.uint64) -> int:
    length = 0
    while number:
        number, length = number >> np.uint64(1), length + 1
    return length
