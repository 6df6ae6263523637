"""Turns texts into a stream of word ids, with no Python work for each token.

A compiled loop cuts the text into pieces and numbers the distinct ones. Only those are matched against
the token pattern, normalised and case-folded. Memory is about five times the text.
"""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numba import njit

from wsd_spark.arrays import ranges
from wsd_spark.settings.counting import WORD_PATTERN
from wsd_spark.text.word_index import MISSING, WordIndex, padded_bytes

BREAK = -1

_NOT_SPACE = r"[^\s\x1c-\x1f]+"
_OUTSIDE, _INSIDE, _NEWLINE = 0, 1, 2
_GRAPHEME = regex.compile(r"\X")


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, in order."""

    ids: np.ndarray  # int32 positions in `words`; BREAK ends each context
    words: pa.Array
    data: np.ndarray  # the texts' bytes, a newline after each
    text_offsets: np.ndarray  # where each text starts in `data`, and the last one ends
    starts: np.ndarray  # where each token starts in `data`
    ends: np.ndarray

    @cached_property
    def text_bounds(self) -> np.ndarray:
        """Text i has the tokens ``ids[text_bounds[i]:text_bounds[i + 1]]``."""
        return np.searchsorted(self.starts, self.text_offsets)

    def word_counts(self) -> np.ndarray:
        """How often each of `words` occurs."""
        counts = np.zeros(len(self.words) + 1, np.int64)
        np.add.at(counts, self.ids, 1)  # BREAK falls on the spare last element
        return counts[:-1]

    def locate(
        self, positions: np.ndarray, lasts: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For positions in `ids`: the number of the text, and the token's range of characters in it.

        With ``lasts``, each range runs on to the end of that token.
        """
        text = np.searchsorted(self.text_bounds, positions, side="right") - 1
        origin = self._characters_before(self.text_offsets[text])
        starts, ends = self.starts[positions], self.ends[positions if lasts is None else lasts]
        return text, self._characters_before(starts) - origin, self._characters_before(ends) - origin

    def _characters_before(self, offsets: np.ndarray) -> np.ndarray:
        return offsets - np.searchsorted(self._continuation_bytes, offsets)

    @cached_property
    def _continuation_bytes(self) -> np.ndarray:
        return np.flatnonzero(self.data.view(np.int8) < -64).astype(np.uint32)


@dataclass(frozen=True)
class Tokenizer:
    """Finds matches of ``pattern`` between spaces, in NFC, and case-folds them unless ``keep_case``.

    Where case is folded, the pattern ignores case too. A newline ends a context.
    """

    pattern: str = WORD_PATTERN
    keep_case: bool = False

    def tokenize(self, texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> Tokens:
        """Tokenise up to 4 GiB of text."""
        data, text_offsets = padded_bytes(_with_newlines(texts))
        # The scanner can find plain words by itself; any other pattern needs a look inside each piece.
        pieces_are_tokens = self.pattern == WORD_PATTERN
        classes = _character_classes(WORD_PATTERN if pieces_are_tokens else _NOT_SPACE)
        starts, ends = np.empty((2, len(data)), np.uint32)  # only the pages that get used cost memory
        n_pieces = _scan(data, classes, starts, ends)
        starts, ends = starts[:n_pieces], ends[:n_pieces]
        pieces = WordIndex()
        form_ids = pieces.add_spans(data, starts, ends)
        forms = pieces.words
        if not pieces_are_tokens:
            form_ids, forms, starts, ends = self._split_pieces(form_ids, forms, starts)

        is_word = pc.invert(pc.starts_with(forms, "\n"))
        words = WordIndex()
        word_of_form = np.full(len(forms), BREAK, np.int32)
        word_of_form[is_word.to_numpy(zero_copy_only=False)] = words.add(
            self.normalise(forms.filter(is_word))
        )
        return Tokens(word_of_form[form_ids], words.words, data, text_offsets, starts, ends)

    def normalise(self, forms: pa.Array) -> pa.Array:
        """The vocabulary's spelling of each form."""
        is_other = pc.invert(pc.string_is_ascii(forms))
        others = forms.filter(is_other).to_pylist()
        if not self.keep_case:
            forms = pc.ascii_lower(forms)
            others = [unicodedata.normalize("NFD", form).casefold() for form in others]
        others = [unicodedata.normalize("NFC", form) for form in others]
        return pc.replace_with_mask(forms, is_other, pa.array(others, forms.type))

    def _split_pieces(
        self, piece_ids: np.ndarray, pieces: pa.Array, piece_starts: np.ndarray
    ) -> tuple[np.ndarray, pa.Array, np.ndarray, np.ndarray]:
        """Replace each piece by the pattern's matches in it: form ids, forms, starts and ends."""
        matches = [list(self._matches(piece)) for piece in pieces.to_pylist()]
        forms = pa.array([form for found in matches for form, _, _ in found], pa.large_string())
        spans = np.array([span for found in matches for _, *span in found], np.uint32).reshape(-1, 2)
        sizes = np.array([len(found) for found in matches], np.int32)
        form_ids = ranges((np.cumsum(sizes) - sizes)[piece_ids], sizes[piece_ids])
        origins = np.repeat(piece_starts, sizes[piece_ids])
        return form_ids, forms, origins + spans[form_ids, 0], origins + spans[form_ids, 1]

    def _matches(self, piece: str) -> Iterator[tuple[str, int, int]]:
        """Each token of a piece, with its range of bytes in the piece as it was written."""
        if piece[0] == "\n":
            yield piece, 0, len(piece)
            return
        composed, offsets = (piece, range(len(piece) + 1)) if piece.isascii() else _compose(piece)
        for match in self._compiled.finditer(composed):
            if match.end() > match.start():
                yield match[0], offsets[match.start()], offsets[match.end()]

    @cached_property
    def _compiled(self) -> regex.Pattern:
        return regex.compile(self.pattern, 0 if self.keep_case else regex.IGNORECASE)


def renumber(ids: np.ndarray, words: pa.Array, index: WordIndex) -> np.ndarray:
    """A stream of positions in ``words`` as ids of ``index``. An unknown word gets the id past the last."""
    found = index.find(words)
    found[found == MISSING] = len(index)
    return np.append(found, np.int32(BREAK))[ids]  # BREAK is -1, the last element


def _with_newlines(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> pa.Array | pa.ChunkedArray:
    if not isinstance(texts, pa.Array | pa.ChunkedArray):
        texts = pa.array(texts, pa.large_string())
    empty, newline = pa.array(["", "\n"], texts.type)
    return pc.binary_join_element_wise(texts, empty, newline)


def _compose(piece: str) -> tuple[str, Sequence[int]]:
    """A piece in NFC, and for each boundary between its characters the byte offset in the original."""
    composed, offsets = [], [0]
    for cluster in _GRAPHEME.findall(piece):
        origin = offsets[-1]
        composed.append(unicodedata.normalize("NFC", cluster))
        for character in composed[-1]:
            offsets.append(offsets[-1] + len(character.encode()) if composed[-1] == cluster else origin)
        offsets[-1] = origin + len(cluster.encode())
    return "".join(composed), offsets


@cache
def _character_classes(piece_pattern: str) -> np.ndarray:
    """The class of every code point, for pieces that are runs of one set of characters."""
    every_character = (
        np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    )
    classes = np.full(len(every_character), _OUTSIDE, np.uint8)
    for match in regex.finditer(piece_pattern, every_character):
        classes[match.start() : match.end()] = _INSIDE
    classes[ord("\n")] = _NEWLINE
    return classes


@njit(cache=True)
def _scan(data: np.ndarray, classes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> int:
    """Find the runs of inside characters, and of newlines, in UTF-8 text. Returns their number.

    Bounds are written at every step and kept only where the class changes: a branch there would be
    mispredicted twice a word. Unsigned counters spare the check for negative indices.
    """
    one = np.uint64(1)
    at = n_starts = n_ends = np.uint64(0)
    previous = np.uint8(_OUTSIDE)
    stop = np.uint64(len(data) - 7)  # one byte into the padding, which ends the last run
    while at < stop:
        starts[n_starts] = ends[n_ends] = at
        code = np.uint64(data[at])
        at += one
        if code >= 0x80:
            n_more = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= np.uint64(0x3F >> n_more)
            for _ in range(n_more):
                code = (code << np.uint64(6)) | np.uint64(data[at] & 0x3F)
                at += one
        current = classes[code]
        changed = current != previous
        n_starts += np.uint64(changed & (current != _OUTSIDE))
        n_ends += np.uint64(changed & (previous != _OUTSIDE))
        previous = current
    return int(n_ends)
