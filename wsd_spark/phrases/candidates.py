"""Finds the runs of words that may be terms, and counts how they are used.

A run is known by a 64-bit hash of its words' ids. Among a billion runs, one in twenty billion shares it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP, CAPITAL

LONGEST = 4
UNFIT, FUNCTION_WORD, CONTENT_WORD = range(3)  # what is unfit, such as a figure, is in no term
# How many of a candidate's occurrences are such. A free one has no content word beside it.
USES = "count", "free", "capitals", "hyphenated", "lines"

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class PhraseUses:
    """Of some candidates: their words, with -1 after the last, and a row for each of `USES`."""

    words: np.ndarray
    counts: np.ndarray

    @classmethod
    def zeros(cls, n_candidates: int) -> "PhraseUses":
        return cls(
            np.full((n_candidates, LONGEST), -1, np.int32), np.zeros((len(USES), n_candidates), np.int64)
        )

    def add(self, other: "PhraseUses") -> None:
        np.maximum(self.words, other.words, out=self.words)
        np.add(self.counts, other.counts, out=self.counts)


def word_kinds(words: pa.Array, counts: np.ndarray, stop: np.ndarray, least: int) -> np.ndarray:
    """By word id, with two more elements: for an unknown word, and for a break."""
    is_word = np.array(pc.match_substring_regex(words, r"^\pL[\pL\pM'’-]*$")) & (counts >= least)
    is_initial = np.array(pc.match_substring_regex(words, r"^[a-zA-Z]$"))  # or the s of "Ann's"
    kinds = np.where(stop, FUNCTION_WORD, np.where(is_initial, UNFIT, CONTENT_WORD)) * is_word
    return np.append(kinds, [UNFIT, UNFIT]).astype(np.uint8)


def hashed(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Of runs whose first words are in the first column, and so on."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for words in columns:
        keys = (keys ^ keys >> np.uint64(29)) * _MIX + words.astype(np.uint64) + np.uint64(1)
        keys *= _MIX
    return keys


def runs(ids: np.ndarray, kinds: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each length: where the runs start that have a content word at both ends, and their hashes."""
    own = np.append(kinds[ids], np.full(LONGEST, UNFIT, np.uint8))
    starts = np.flatnonzero(own == CONTENT_WORD)
    for length in range(2, LONGEST + 1):
        lasts = own[starts + length - 1]
        found, starts = starts[lasts == CONTENT_WORD], starts[lasts != UNFIT]
        yield length, found, hashed([ids[found + step] for step in range(length)])


def add_uses(
    uses: PhraseUses,
    candidates: pa.Array,
    ids: np.ndarray,
    marks: np.ndarray,
    is_glued: np.ndarray,
    kinds: np.ndarray,
) -> None:
    """Count the ``candidates`` that no punctuation interrupts. ``is_glued`` tokens follow a hyphen."""
    is_parted = np.append(marks & (AFTER_PAUSE | AFTER_STOP) > 0, True)
    is_content = np.append(kinds[ids] == CONTENT_WORD, False)
    is_glued, lines = np.append(is_glued, False), np.cumsum(ids < 0, dtype=np.int32)
    for length, starts, keys in runs(ids, kinds):
        numbers = pc.index_in(pa.array(keys), candidates).fill_null(-1).to_numpy()
        is_kept = numbers >= 0
        for step in range(1, length):
            is_kept &= ~is_parted[starts + step]
        starts, numbers = starts[is_kept], numbers[is_kept]
        ends = starts + length
        left = (is_parted[starts] | ~is_content[starts - 1]) & ~is_glued[starts]
        right = (is_parted[ends] | ~is_content[ends]) & ~is_glued[ends]
        hyphenated = np.any([is_glued[starts + step] for step in range(1, length)], axis=0)
        in_lines = np.unique(lines[starts].astype(np.int64) << 32 | numbers).astype(np.int32)
        chosen = slice(None), left & right, marks[ends - 1] & CAPITAL > 0, hyphenated
        for row, found in zip(uses.counts, [*(numbers[which] for which in chosen), in_lines], strict=True):
            row += np.bincount(found, minlength=len(row))
        for step in range(length):
            uses.words[numbers, step] = ids[starts + step]
