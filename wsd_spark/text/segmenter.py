"""Cuts Chinese, Japanese, Thai and their neighbours into words, by ICU's dictionaries."""

import sys
from importlib.util import find_spec
from itertools import accumulate
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.text.word_index import WordIndex, padded_bytes

if TYPE_CHECKING:
    from icu4py.breakers import WordBreaker


def require_segmenter() -> None:
    if not find_spec("icu4py"):
        raise InputError(
            f"--segmenter icu needs icu4py, not found by {sys.executable}; "
            "install with: pip install 'wsd-spark[segment]'"
        )


def word_ends(clause: str) -> list[int]:
    """Where each word of one clause ends, in characters."""
    return list(accumulate(map(len, _breaker(clause))))


def segment(clauses: pa.Array) -> tuple[np.ndarray, np.ndarray, pa.Array, np.ndarray]:
    """The words of many clauses, in one call of the library.

    Returns how many each clause has, their positions in the distinct words, those words, and (n, 2) ranges of
    bytes, each counted from the start of its clause.
    """
    empty, newline = pa.array(["", "\n"], clauses.type)
    data, offsets = padded_bytes(pc.binary_join_element_wise(clauses, empty, newline))
    segments = _breaker(data[: offsets[-1]].tobytes().decode()).segments()
    ends = _bytes_of_units(data)[np.fromiter(map(itemgetter(1), segments), np.int32)]
    starts = np.append(np.uint32(0), ends[:-1])
    is_word = data[starts] != ord("\n")
    sizes = np.diff(np.flatnonzero(~is_word), prepend=-1) - 1
    starts, ends, origins = starts[is_word], ends[is_word], np.repeat(offsets[:-1], sizes)
    words = WordIndex()
    ids = words.add_spans(data, starts, ends)
    return sizes, ids, words.words, np.column_stack([starts - origins, ends - origins])


def _breaker(text: str) -> "WordBreaker":
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        require_segmenter()
        raise
    return WordBreaker(text, "und")  # the script chooses the dictionary, not the locale


def _bytes_of_units(data: np.ndarray) -> np.ndarray:
    """The offset in UTF-8 of each unit of UTF-16, which is what ICU counts. A rare character has two."""
    starts = np.flatnonzero(data.view(np.int8) >= -64).astype(np.uint32)
    long = np.flatnonzero(data >= 0xF0)
    return np.insert(starts, np.searchsorted(starts, long), long)
