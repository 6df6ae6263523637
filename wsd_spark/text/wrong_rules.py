"""Signs in a vocabulary that its text needs other rules for words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.text.scripts import EAST_ASIAN, SOUTHEAST_ASIAN

# Longer than nearly any word of these scripts.
_CLAUSE = rf"[\p{{Han}}\p{{Hiragana}}][{EAST_ASIAN}]{{5}}|[{SOUTHEAST_ASIAN}]{{15}}"
_NOTABLE_SHARE = 0.02
_TURKIC_SHARE = 0.1  # about a third of Turkish text is in words with an ı


def segmentation_warnings(words: pa.Array, counts: np.ndarray) -> list[str]:
    """A warning if whole clauses make up a notable share of the text; else nothing."""
    if (share := _share_of_text(_CLAUSE, words, counts)) <= _NOTABLE_SHARE:
        return []
    return [
        f"{share:.0%} of the text is in a script without spaces, such as Chinese, Japanese or Thai, so whole "
        "clauses are counted as words; give --segmenter icu, or segment it first"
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
