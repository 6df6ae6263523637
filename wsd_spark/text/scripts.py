"""Scripts that are written without spaces."""

import regex

# For a character class, in Arrow's engine as in Python's.
EAST_ASIAN = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = EAST_ASIAN + SOUTHEAST_ASIAN
SPACED_LETTER = rf"[^\W_{UNSPACED}]"  # two of these side by side are in one word

_ABOUT_A_WORD = regex.compile(rf"[{EAST_ASIAN}]{{1,2}}|[{SOUTHEAST_ASIAN}]{{1,5}}|[^\s{UNSPACED}]+")
_NEEDLESS_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_WRAP = regex.compile(rf"\n(?<=[{UNSPACED}]\n)(?=[{UNSPACED}])")


def estimated_words(text: str) -> int:
    """How many words a text has, roughly, whether or not there are spaces between them."""
    return sum(any(map(str.isalnum, word)) for word in _ABOUT_A_WORD.findall(text))


def without_spaces(phrase: str) -> str:
    """Words that the segmenter has cut apart, as they are written."""
    return _NEEDLESS_SPACE.sub("", phrase)


def unwrapped(text: str) -> str:
    """Without the line ends that may lie within a word, since these scripts are wrapped anywhere."""
    return _WRAP.sub("", text)
