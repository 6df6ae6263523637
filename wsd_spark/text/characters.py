"""What compiled loops need to read UTF-8."""

import sys
from collections.abc import Mapping

import numpy as np
import regex
from numba import njit

from wsd_spark.selection import count_below


def character_classes(patterns: Mapping[int, str], flags: int = 0) -> np.ndarray:
    """For each code point the uint8 key of the last pattern that matches runs of it, or 0."""
    # The other planes are unassigned or private, like the last code point; searching them would take a while.
    codes = np.r_[:0x40000, 0xE0000:0xE1000, sys.maxunicode].astype("<u4")
    characters, found = codes.tobytes().decode("utf-32-le", "surrogatepass"), np.zeros(len(codes), np.uint8)
    for key, pattern in patterns.items():
        for match in regex.finditer(pattern, characters, flags):
            found[match.start() : match.end()] = key
    classes = np.full(sys.maxunicode + 1, found[-1])
    classes[codes] = found
    return classes


def byte_offsets(data: np.ndarray, *characters: np.ndarray) -> list[np.ndarray]:
    """Where the characters with these numbers start in UTF-8 ``data``."""
    within = np.flatnonzero(data.view(np.int8) < -64)  # the bytes that begin no character
    owners = within - np.arange(len(within)) - 1
    return [numbers + count_below(owners, numbers) for numbers in characters]


@njit(forceinline=True)
def code_point(data: np.ndarray, at: int) -> np.int64:
    """Of the character that starts at this byte; 0 for a byte within one."""
    code = np.int64(data[at])
    if code < 0xC0:
        return code * (code < 0x80)
    n_more = 1 + (code >= 0xE0) + (code >= 0xF0)
    code &= 0x3F >> n_more
    for step in range(n_more):
        code = (code << 6) | (data[at + 1 + step] & 0x3F)
    return code
