"""What tokenising leaves out and a reader still sees: capital letters, and the punctuation between words."""

from functools import cache

import numpy as np
from numba import njit

from wsd_spark.text.characters import character_classes, code_point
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
    return character_classes(_CLASSES)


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
                gap |= classes[code_point(data, at)] & (AFTER_PAUSE | AFTER_STOP)
            is_abbreviation = case == CAPITAL and ends[token - 1] - starts[token - 1] <= _LONGEST_ABBREVIATION
            is_within_word = starts[token] - ends[token - 1] == 1  # as in "3.5" and "1,000"
            if is_within_word or (is_abbreviation and gap == AFTER_STOP):
                gap = 0
        case = classes[code_point(data, starts[token])] & (CAPITAL | LOWER_CASE)
        is_headline &= case != LOWER_CASE
        marks[token] = gap if gap & AFTER_STOP and case == CAPITAL else gap | case
    return marks
