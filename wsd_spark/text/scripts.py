"""Scripts that are written without spaces."""

from functools import cache

import regex

# For a character class, in Arrow's engine as in Python's.
EAST_ASIAN = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = EAST_ASIAN + SOUTHEAST_ASIAN
SPACED_LETTER = rf"[^\W_{UNSPACED}]"  # two of these side by side are in one word

_ABOUT_A_WORD = rf"[{EAST_ASIAN}]{{1,2}}+|[{SOUTHEAST_ASIAN}]{{1,5}}+|[^\W{UNSPACED}]++"
_NEEDLESS_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_WRAP = regex.compile(rf"\n(?<=[{UNSPACED}]\n)(?=[{UNSPACED}])")


def has_words(text: str, least: int) -> bool:
    """Whether a text has roughly that many words or more, with or without spaces between them."""
    return _run_of_words(least).match(text) is not None


@cache
def _run_of_words(length: int) -> regex.Pattern:
    return regex.compile(rf"(?>\W*+(?:{_ABOUT_A_WORD})){{{length}}}")


def without_spaces(phrase: str) -> str:
    """Words that the segmenter has cut apart, as they are written."""
    return _NEEDLESS_SPACE.sub("", phrase)


def unwrapped(text: str) -> str:
    """Without the line ends that may lie within a word, since these scripts are wrapped anywhere."""
    return text if text.isascii() else _WRAP.sub("", text)
