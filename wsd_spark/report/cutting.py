"""`excerpts.surroundings` for millions of lines at a time."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from wsd_spark.text.characters import byte_offsets, character_classes, code_point
from wsd_spark.text.excerpts import CHARACTERS_EACH_SIDE
from wsd_spark.text.scripts import UNSPACED
from wsd_spark.text.word_index import padded_bytes

_MARK, _UNSPACED, _SPACE = 1, 2, 4  # bits
_CLASSES = {
    _MARK: r"\pM+",
    _UNSPACED: rf"[{UNSPACED}]+",
    _UNSPACED | _MARK: rf"(?=\pM)[{UNSPACED}]",
    _SPACE: " ",
}
_NEWLINE = ord("\n")


def cut_lines(
    texts: pa.ChunkedArray, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> list[pa.Array]:
    """What stands to the left of each ``texts[row][start:end]``, that itself, and what is to its right."""
    (data, offsets), lengths = padded_bytes(texts), pc.utf8_length(texts).to_numpy()
    origins = (np.cumsum(lengths) - lengths)[rows]
    starts, ends = byte_offsets(data, origins + starts, origins + ends)
    edges, is_cut = _edges(data, offsets[rows], starts, ends, offsets[rows + 1], _classes())
    spans = (edges[0], starts), (starts, ends), (ends, edges[1])
    left, match, right = (
        pa.LargeStringArray.from_buffers(len(rows), *map(pa.py_buffer, _gather(data, *span))).cast(
            pa.string()
        )
        for span in spans
    )
    left = pc.binary_join_element_wise(pc.if_else(is_cut[0], "… ", ""), left, "")
    return [left, match, pc.binary_join_element_wise(right, pc.if_else(is_cut[1], " …", ""), "")]


@cache
def _classes() -> np.ndarray:
    return character_classes(_CLASSES)


@njit(cache=True)
def _edges(
    data: np.ndarray,
    text_starts: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    text_ends: np.ndarray,
    classes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The bytes at which each line begins and ends, and whether its context goes on there."""
    edges, is_cut = np.empty((2, len(starts)), np.int64), np.empty((2, len(starts)), np.bool_)
    for line in range(len(starts)):
        edges[0, line], is_cut[0, line] = _left_edge(data, text_starts[line], starts[line], classes)
        edges[1, line], is_cut[1, line] = _right_edge(data, ends[line], text_ends[line], classes)
    return edges, is_cut


@njit(forceinline=True)
def _left_edge(data: np.ndarray, text_start: int, start: int, classes: np.ndarray) -> tuple[int, bool]:
    at, n_characters = start, 0
    while n_characters <= CHARACTERS_EACH_SIDE:
        if at == text_start or data[at - 1] == _NEWLINE:
            return at, False
        at -= 1
        n_characters += data[at] & 0xC0 != 0x80
    while at < start and not classes[code_point(data, at)] & (_SPACE | _UNSPACED):
        at += 1
    at += at < start and classes[code_point(data, at)] == _SPACE
    while at < start and (data[at] & 0xC0 == 0x80 or classes[code_point(data, at)] & _MARK):
        at += 1
    return at, True


@njit(forceinline=True)
def _right_edge(data: np.ndarray, end: int, text_end: int, classes: np.ndarray) -> tuple[int, bool]:
    at = edge = end
    for _ in range(CHARACTERS_EACH_SIDE + 1):
        if at == text_end or data[at] == _NEWLINE:
            return at, False
        kind, following = classes[code_point(data, at)], at + 1
        while data[following] & 0xC0 == 0x80:
            following += 1
        edge, at = at if kind == _SPACE else following if kind & _UNSPACED else edge, following
    return edge, True


@njit(cache=True)
def _gather(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.append(0, np.cumsum(ends - starts))
    content = np.empty(offsets[-1], np.uint8)
    for span in range(len(starts)):
        source, target = data[starts[span] : ends[span]], content[offsets[span] : offsets[span + 1]]
        for at in range(len(source)):
            target[at] = source[at]
    return offsets, content
