"""Finds whole sentences, and judges how well each could stand alone in a dictionary.

The criteria are those of GDEX (Kilgarriff and others 2008). The weights were set by reading examples.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP, CAPITAL, LOWER_CASE
from wsd_spark.text.tokens import BREAK, Tokens

SHORTEST, LONGEST = 10, 25  # words; a sentence loses for each one beyond these
_LIMITS = 5, 45
_TERMINALS = [mark.encode() for mark in ".!?。！？।؟۔።"]
_ODD_BYTES = np.isin(np.arange(256), list(b'"()[]{}<>|=*_#/\\:;&@+~^'))
# Model-written. These point to something outside the sentence, above all as its first word.
_POINTING = pa.array(
    """this these that those it its they their them he his him she her such there then thus so also but and or
    however therefore moreover furthermore instead meanwhile nevertheless otherwise hence yet both other
    others another former latter here above below following later similarly likewise consequently additionally
    still said added asked""".split()  # noqa: SIM905
)


class JudgedSentences(NamedTuple):
    """``scores`` are at most 0, and minus infinity for what is no whole sentence."""

    numbers: np.ndarray  # the sentence that each token is in
    scores: np.ndarray
    pieces: pa.Array  # sentence i is piece 2i

    def texts(self, sentences: np.ndarray) -> pa.Array:
        return self.pieces.take(2 * sentences).cast(pa.string())


def sentence_openings(tokens: Tokens, marks: np.ndarray) -> np.ndarray:
    """Which tokens begin a sentence. A break is a sentence of its own."""
    # A full stop before a small letter or a figure ends an abbreviation.
    opens = (marks & (AFTER_STOP | LOWER_CASE) == AFTER_STOP) & ~_is_digit(tokens.data[tokens.starts])
    is_break = tokens.ids == BREAK  # as the last token is
    return opens | is_break | np.roll(is_break, 1)


def judge_sentences(
    tokens: Tokens, marks: np.ndarray, stop: np.ndarray, common: np.ndarray
) -> JudgedSentences:
    """``stop`` and ``common`` say which of the tokens' words are such."""
    ids, data = tokens.ids, tokens.data
    is_word, initials = ids != BREAK, data[tokens.starts]
    is_number, opens = _is_digit(initials), sentence_openings(tokens, marks)
    firsts = np.flatnonzero(opens)
    lasts = np.append(firsts[1:], len(ids)) - 1
    starts, ends = tokens.starts[firsts].astype(np.int64), tokens.ends[lasts].astype(np.int64)
    terminals = _terminal_lengths(data, ends) * is_word[firsts]
    ends = np.minimum(ends + terminals, np.append(starts[1:], len(data)))
    bounds = np.column_stack([starts, ends]).ravel()

    def count(is_counted: np.ndarray) -> np.ndarray:
        return np.add.reduceat(is_counted, firsts, dtype=np.int32)

    def of_words(is_counted: np.ndarray) -> np.ndarray:
        return np.append(is_counted, False)[ids]

    sizes, is_capital = lasts - firsts + 1, marks & CAPITAL > 0
    points = of_words(np.array(pc.is_in(pc.utf8_lower(tokens.words), _POINTING.cast(tokens.words.type))))
    n_odd = np.diff(np.searchsorted(np.flatnonzero(_ODD_BYTES[data]), bounds))[::2]
    has_case = (initials[firsts] < 0x80) | (count(marks & (CAPITAL | LOWER_CASE) > 0) > 0)
    faults = (
        0.5 * np.maximum(SHORTEST - sizes, 0)
        + 0.25 * np.maximum(sizes - LONGEST, 0)
        + 0.03 * np.abs(sizes - 15)
        + 0.35 * count(of_words(~common))
        + 0.25 * count(is_capital)
        + 0.4 * count(is_number)
        + 0.3 * count(marks & AFTER_PAUSE > 0)
        + 0.5 * count(points)
        + 1.5 * points[firsts]
        + 1.5 * n_odd
        + 1.0 * is_capital[lasts]  # perhaps an abbreviation, as in "Acme Corp. Chairman"
        + 2.0 * (stop.any() & (5 * count(of_words(stop)) < sizes))  # a list or a headline
        + 3.0 * (has_case & (2 * count(marks & LOWER_CASE > 0) < sizes))
    )
    is_whole = (terminals > 0) & (marks[firsts] & LOWER_CASE == 0) & ~is_number[firsts]
    is_whole &= (sizes >= _LIMITS[0]) & (sizes <= _LIMITS[1]) & ~_ODD_BYTES[data[starts - 1]]
    pieces = pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))
    return JudgedSentences(np.cumsum(opens) - 1, np.where(is_whole, -faults, -np.inf), pieces)


def _is_digit(initials: np.ndarray) -> np.ndarray:
    return (initials >= ord("0")) & (initials <= ord("9"))


def _terminal_lengths(data: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The length in bytes of the full stop, or the like, at each place; 0 for none, and for an ellipsis."""
    ahead, lengths = [data[places + step] for step in range(3)], np.zeros(len(places), np.int64)
    for terminal in _TERMINALS:
        is_there = np.all([met == byte for met, byte in zip(ahead, terminal, strict=False)], axis=0)
        lengths[is_there] = len(terminal)
    return lengths * (ahead[1] != ord("."))
