"""Recognises stories that were resent word for word."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numba import njit

from wsd_spark.text.scripts import has_words

# Shorter texts are headings, credits and stock phrases, which recur without having been resent.
MIN_STORY_WORDS = 20

# Keys follow the order in which files arrived, so they decide only within a file.
COPY_ORDER = ["fingerprint", "date", "doc_id", "file", "doc_key"]


def fingerprint(text: bytes, segments: bool = False) -> str | None:
    """A 128-bit hash of a UTF-8 story, however its lines were wrapped; None if it is too short to be one.

    With ``segments``, words need no spaces between them.
    """
    if len(text[:4096].split(None, MIN_STORY_WORDS)) < MIN_STORY_WORDS and not (
        segments and not text.isascii() and has_words(text[:4096].decode(errors="ignore"), MIN_STORY_WORDS)
    ):
        return None
    return xxhash.xxh3_128_hexdigest(_without_spaces(text).data)


def later_copies(stories: pa.Table) -> pa.Array:
    """The ``doc_key`` of every copy but the earliest, by ``date`` and then ``doc_id``, of each story."""
    ordered = stories.sort_by([(name, "ascending") for name in COPY_ORDER])
    is_copy = pc.equal(ordered["fingerprint"][1:], ordered["fingerprint"][:-1])
    return ordered["doc_key"][1:].filter(is_copy).combine_chunks()


@njit(cache=True)
def _without_spaces(text: bytes) -> np.ndarray:
    """As ``bytes.translate`` would, which is slowed by a branch at every space."""
    kept, size = np.empty(len(text), np.uint8), np.uint64(0)
    for byte in np.frombuffer(text, np.uint8):
        kept[size] = byte
        size += np.uint64(byte > 0x20)
    return kept[:size]
