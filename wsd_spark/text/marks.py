"""What tokenising leaves out and a reader still sees: capital letters, and the punctuation between words."""

import sys
from functools import cache

import numpy as np
import regex
from numba import njit

from wsd_spark.text.tokens import BREAK, Tokens

# A token's marks are these bits. It has neither of the first two where its case says nothing: at the start
# of a sentence, in a headline, or in a script without capitals.
CAPITAL, LOWER_CASE = 1, 2
AFTER_PAUSE = 4  # a comma, a bracket, a quotation mark or the like comes before it
AFTER_STOP = 8  # it begins a sentence

_CLASSES = {
    CAPITAL: r"[\p{Lu}\p{Lt}]+",
    LOWER_CASE: r"\p{Ll}+",
    AFTER_PAUSE: r'[,;:"—–、，；：،\p{Ps}\p{Pe}«»“”]+',
    AFTER_STOP: r"\p{Sentence_Terminal}+",
}
_LONGEST_ABBREVIATION = 2  # bytes, as in "J. Smith" and "Mr. Smith"


def token_marks(tokens: Tokens) -> np.ndarray:
    """The uint8 marks of each element of ``tokens.ids``."""
    return _marks(tokens.data, tokens.starts, tokens.ends, tokens.ids, _character_marks())


@cache
def _character_marks() -> np.ndarray:
    characters = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.zeros(len(characters), np.uint8)
    for mark, pattern in _CLASSES.items():
        for match in regex.finditer(pattern, characters):
            classes[match.start() : match.end()] = mark
    return classes


@njit(cache=True)
def _marks(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, ids: np.ndarray, classes: np.ndarray
) -> np.ndarray:
    marks = np.zeros(len(ids), np.uint8)
    line_start, is_headline, case = 0, True, 0
    for token in range(len(ids)):
        if ids[token] == BREAK:
            if is_headline:
                marks[line_start:token] &= np.uint8(AFTER_PAUSE | AFTER_STOP)
            line_start, is_headline = token + 1, True
            continue
        gap = AFTER_STOP
        if token > line_start:
            gap = 0
            for at in range(ends[token - 1], starts[token]):
                gap |= classes[_code_point(data, at)] & (AFTER_PAUSE | AFTER_STOP)
            is_abbreviation = case == CAPITAL and ends[token - 1] - starts[token - 1] <= _LONGEST_ABBREVIATION
            is_within_word = starts[token] - ends[token - 1] == 1  # as in "3.5" and "1,000"
            if is_within_word or (is_abbreviation and gap == AFTER_STOP):
                gap = 0
        case = classes[_code_point(data, starts[token])] & (CAPITAL | LOWER_CASE)
        is_headline &= case != LOWER_CASE
        marks[token] = gap if gap & AFTER_STOP and case == CAPITAL else gap | case
    return marks


@njit(forceinline=True)
def _code_point(data: np.ndarray, at: int) -> np.int64:
    """Of the UTF-8 character that starts at this byte; 0 for a byte within one."""
    code = np.int64(data[at])
    if code < 0xC0:
        return code * (code < 0x80)
    n_more = 1 + (code >= 0xE0) + (code >= 0xF0)
    code &= 0x3F >> n_more
    for step in range(n_more):
        code = (code << 6) | (data[at + 1 + step] & 0x3F)
    return code
