"""The text around an occurrence, for examples and concordances."""

import re

_CHARACTERS_EACH_SIDE = 100
_LONG_WORD = re.compile(r"(?<!\S)(\S{250})\S+")  # longer than an excerpt in a script without spaces


def shortened(text: str) -> str:
    """``text`` with its overlong words cut. A token can be a megabyte of Base64."""
    return _LONG_WORD.sub(r"\1…", text)


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands to the left and right of ``text[start:end]``, in whole words, within its context."""
    left = text[max(0, start - _CHARACTERS_EACH_SIDE - 1) : start].rpartition("\n")[2]
    right = text[end : end + _CHARACTERS_EACH_SIDE + 1].partition("\n")[0]
    if len(left) > _CHARACTERS_EACH_SIDE:
        left = "… " + left.partition(" ")[2]
    if len(right) > _CHARACTERS_EACH_SIDE:
        right = right.rpartition(" ")[0] + " …"
    return left, right
