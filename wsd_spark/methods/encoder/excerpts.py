"""Passages as records of a fixed size, in which they travel with a sample. Few are ever decoded."""

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view

from wsd_spark.methods.encoder.passages import Passage

_TARGET_BYTES = 24  # a longer target shortens the right side


def excerpt_type(side: int) -> np.dtype:
    """For ``side`` bytes of UTF-8 on each side of the target."""
    return np.dtype([("text", "u1", 2 * side + _TARGET_BYTES), ("length", "<u4")])


def cut_excerpts(texts: pa.ChunkedArray, places: np.ndarray, side: int) -> np.ndarray:
    """A row of ``places`` has the number of a text, and the target's range of characters in it."""
    excerpts = np.empty(len(places), excerpt_type(side))
    size = excerpts["text"].shape[1]
    # A line break ends a passage, so it can stand between the texts and around them.
    lines = [b"\n" * size, *texts.cast(pa.large_binary()).to_pylist(), b"\n" * size]
    data = np.frombuffer(b"\n".join(lines), np.uint8)
    firsts = np.cumsum([len(line) + 1 for line in lines])[places[:, 0]]
    continuations = np.flatnonzero(data.view(np.int8) < -64)
    characters = (firsts - np.searchsorted(continuations, firsts))[:, None] + places[:, 1:]
    starts, ends = (
        characters + np.searchsorted(continuations - np.arange(len(continuations)), characters, "right")
    ).T
    excerpts["text"], excerpts["length"] = sliding_window_view(data, size)[starts - side], ends - starts
    return excerpts


def passages_of(excerpts: np.ndarray) -> list[Passage]:
    """A character that was cut in two at either end is dropped."""
    side, passages = (excerpts["text"].shape[1] - _TARGET_BYTES) // 2, []
    for row, length in zip(excerpts["text"], excerpts["length"].tolist(), strict=True):
        parts = row[:side], row[side : side + length], row[side + length :]
        left, target, right = (part.tobytes().decode(errors="ignore") for part in parts)
        passages.append(Passage.around(left + target + right, len(left), len(left + target)))
    return passages
