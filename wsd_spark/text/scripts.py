"""Scripts that are written without spaces, and notices of text that was read by the wrong rules."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

# For a character class, in Arrow's engine as in Python's.
_EAST_ASIAN = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ"
_SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = _EAST_ASIAN + _SOUTHEAST_ASIAN
SPACED_LETTER = rf"[^\W_{UNSPACED}]"  # two of these side by side are in one word

# Longer than nearly any word of these scripts.
_CLAUSE = rf"[\p{{Han}}\p{{Hiragana}}][{_EAST_ASIAN}]{{5}}|[{_SOUTHEAST_ASIAN}]{{15}}"
_NOTABLE_SHARE = 0.02
_TURKIC_SHARE = 0.1  # about a third of Turkish text is in words with an ı

_ABOUT_A_WORD = regex.compile(rf"[{_EAST_ASIAN}]{{1,2}}|[{_SOUTHEAST_ASIAN}]{{1,5}}|[^\s{UNSPACED}]+")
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


def segmentation_warnings(words: pa.Array, counts: np.ndarray) -> list[str]:
    """A warning if whole clauses make up a notable share of the text; else nothing."""
    if (share := _share_of_text(_CLAUSE, words, counts)) <= _NOTABLE_SHARE:
        return []
    return [
        f"{share:.0%} of the text is in a script without spaces, such as Chinese, Japanese or Thai, so whole "
        "clauses are counted as words; segment it first, or give --segmenter icu and the language's "
        "--stop-words"
    ]


def dotless_i_warnings(words: pa.Array, counts: np.ndarray) -> list[str]:
    """A warning if the text is of a language in which I is the capital of ı; else nothing."""
    if _share_of_text("ı", words, counts) <= _TURKIC_SHARE:
        return []
    return ["the text seems to be Turkish or of its kin; give --dotless-i, so that ILIK is ılık and not ilik"]


def _share_of_text(pattern: str, words: pa.Array, counts: np.ndarray) -> float:
    """The share of the bytes that are in words with a match, which has to be beyond ASCII."""
    sizes = pc.binary_length(words).to_numpy() * counts
    others = np.flatnonzero(pc.invert(pc.string_is_ascii(words)))
    found = others[pc.match_substring_regex(words.take(others), pattern).to_numpy(zero_copy_only=False)]
    return sizes[found].sum() / max(sizes.sum(), 1)
