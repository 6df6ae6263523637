"""The text around an occurrence, for examples and concordances."""

import re

import regex

from wsd_spark.text.scripts import UNSPACED

CHARACTERS_EACH_SIDE = 100
_LONG_WORD = re.compile(r"(?<!\S)(\S{250})\S+")  # longer than an excerpt in a script without spaces
# What may be half a word at the edge of an excerpt. A script without spaces is cut between any two letters.
_FIRST_WORD = regex.compile(rf"[^ {UNSPACED}]*+ ?\pM*")
_LAST_WORD = regex.compile(rf"(?r) ?[^ {UNSPACED}]*+")


def shortened(text: str) -> str:
    """``text`` with its overlong words cut. A token can be a megabyte of Base64."""
    return _LONG_WORD.sub(r"\1…", text)


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands to the left and right of ``text[start:end]``, in whole words, within its context."""
    left = text[max(0, start - CHARACTERS_EACH_SIDE - 1) : start].rpartition("\n")[2]
    right = text[end : end + CHARACTERS_EACH_SIDE + 1].partition("\n")[0]
    if len(left) > CHARACTERS_EACH_SIDE:
        left = "… " + _FIRST_WORD.sub("", left, count=1)
    if len(right) > CHARACTERS_EACH_SIDE:
        right = _LAST_WORD.sub("", right, count=1) + " …"
    return left, right
