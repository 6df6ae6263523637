"""The tokens inside pieces of text. A piece is a run of word characters, or else of anything but spaces.

Nearly every run of word characters is one word. The others are clauses for the segmenter, or have something
to trim. A pattern of the user's is matched in every piece.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from wsd_spark.settings.counting import WORD_PATTERN
from wsd_spark.text.scripts import UNSPACED
from wsd_spark.text.segmenter import segment, word_ends
from wsd_spark.text.spelling import BLANKS, HIDDEN, INVISIBLE

# A few emoji count as letters, and the frame of a keycap as a mark.
_WORD_CHARACTERS = rf"[[\w{INVISIBLE}]--[{BLANKS}ℹⓂ🅰🅱🅾🅿\u20dd-\u20e4]]+"
_TRIMMED = regex.compile(r"[^\pM\p{Pc}\u200c\u200d](?:.*[^\p{Pc}])?")
_UNTIDY = rf"[{INVISIBLE}\p{{Pc}}\x{{3099}}\x{{309a}}]|^\pM"  # the dictionaries know only composed kana
_CLAUSE = regex.compile(rf"(?<!\w)(?=\w*?[{UNSPACED}])\w+")
_GRAPHEME = regex.compile(r"\X")


class Divided(NamedTuple):
    """Some pieces, and their tokens one after another."""

    pieces: np.ndarray
    sizes: np.ndarray  # how many tokens each has, perhaps none
    form_ids: np.ndarray  # positions in `forms`
    forms: pa.Array
    spans: np.ndarray  # (tokens, 2) ranges of bytes, from the start of the piece


@dataclass(frozen=True)
class PieceRules:
    """The fields are those of `Tokenizer`."""

    pattern: str
    keep_case: bool
    rules: int
    segments: bool

    @property
    def piece_pattern(self) -> str:
        if self.pattern == WORD_PATTERN:
            return WORD_PATTERN if self.rules == 1 else _WORD_CHARACTERS
        return r"[^\s\x1c-\x1f]+" if self.rules == 1 else rf"[^\s\p{{Cc}}{BLANKS}]+"

    def divide(self, pieces: pa.Array, is_text: np.ndarray) -> Divided:
        """Those of ``pieces`` that may be other than one token. ``is_text`` is False for newlines."""
        if self.pattern != WORD_PATTERN:
            return self._one_by_one(pieces, np.flatnonzero(is_text))
        is_ascii = pc.string_is_ascii(pieces).to_numpy(zero_copy_only=False)
        is_untidy = np.zeros(len(pieces), bool)
        if self.rules > 1:
            is_untidy[_holding(_UNTIDY, pieces, ~is_ascii)] = True
            is_untidy[np.flatnonzero(pc.or_(pc.starts_with(pieces, "_"), pc.ends_with(pieces, "_")))] = True
        untidy = self._one_by_one(pieces, np.flatnonzero(is_untidy))
        if not self.segments or not len(clauses := _holding(f"[{UNSPACED}]", pieces, ~is_ascii & ~is_untidy)):
            return untidy
        sizes, form_ids, forms, spans = segment(pieces.take(clauses))
        return Divided(
            np.append(clauses, untidy.pieces),
            np.append(sizes, untidy.sizes),
            np.append(form_ids, untidy.form_ids + len(forms)),
            pa.concat_arrays([forms, untidy.forms]),
            np.concatenate([spans, untidy.spans]),
        )

    def _one_by_one(self, pieces: pa.Array, numbers: np.ndarray) -> Divided:
        matches = [list(self._matches(piece)) for piece in pieces.take(numbers).to_pylist()]
        forms = pa.array([form for found in matches for form, _, _ in found], pa.large_string())
        spans = np.array([span for found in matches for _, *span in found], np.uint32).reshape(-1, 2)
        sizes = np.array([len(found) for found in matches], np.int64)
        return Divided(numbers, sizes, np.arange(len(forms), dtype=np.int32), forms, spans)

    def _matches(self, piece: str) -> Iterator[tuple[str, int, int]]:
        """Each token of a piece, with its range of bytes in the piece as it was written."""
        starts: Sequence[int]
        ends: Sequence[int]
        if piece.isascii():
            text, stretches = piece, [(0, len(piece))]
            starts = ends = range(len(piece) + 1)
        else:
            text, starts, ends = _cleaned(piece) if self.rules > 1 else _composed(piece)
            stretches = list(pairwise([0, *(_cuts(text) if self.segments else ()), len(text)]))
        for stretch in stretches:
            for match in self._compiled.finditer(text, *stretch):
                if match.end() > match.start():
                    yield match[0], starts[match.start()], ends[match.end()]

    @cached_property
    def _compiled(self) -> regex.Pattern:
        if self.pattern == WORD_PATTERN:
            return _TRIMMED
        return regex.compile(self.pattern, 0 if self.keep_case else regex.IGNORECASE)


def _holding(pattern: str, pieces: pa.Array, is_candidate: np.ndarray) -> np.ndarray:
    found = pc.match_substring_regex(pieces.filter(is_candidate), pattern)
    return np.flatnonzero(is_candidate)[found.to_numpy(zero_copy_only=False)]


def _cuts(text: str) -> list[int]:
    """Where the segmenter would put spaces."""
    return [clause.start() + end for clause in _CLAUSE.finditer(text) for end in word_ends(clause[0])[:-1]]


def _cleaned(piece: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """As `_composed`, without the invisible characters. No token's range begins or ends with one."""
    hidden = {match.start() for match in HIDDEN.finditer(piece)}
    text, starts, ends = _composed(HIDDEN.sub("", piece))
    if not hidden:
        return text, starts, ends
    bounds = pairwise(_byte_offsets(piece))
    origins = [byte for at, span in enumerate(bounds) if at not in hidden for byte in range(*span)] or [0]
    last = len(origins) - 1
    return text, [origins[min(at, last)] for at in starts], [origins[max(at - 1, 0)] + 1 for at in ends]


def _composed(piece: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """A piece in NFC, and for each of its boundaries the original byte where a token starts or ends."""
    if unicodedata.is_normalized("NFC", piece):
        offsets = _byte_offsets(piece)
        return piece, offsets, offsets
    composed, offsets = [], [0]
    for cluster in _GRAPHEME.findall(piece):
        origin = offsets[-1]
        composed.append(unicodedata.normalize("NFC", cluster))
        for character in composed[-1]:
            offsets.append(offsets[-1] + len(character.encode()) if composed[-1] == cluster else origin)
        offsets[-1] = origin + len(cluster.encode())
    return "".join(composed), offsets, offsets


def _byte_offsets(text: str) -> list[int]:
    return list(accumulate(map(len, map(str.encode, text)), initial=0))
