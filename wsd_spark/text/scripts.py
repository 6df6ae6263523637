"""Notices text in scripts that are written without spaces, whose clauses would pass for words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Longer than nearly any word of these scripts.
_CLAUSE = (
    r"[\p{Han}\p{Hiragana}][\p{Han}\p{Hiragana}\p{Katakana}ー]{5}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{15}"
)
_NOTABLE_SHARE = 0.02


def segmentation_warnings(words: pa.Array, counts: np.ndarray) -> list[str]:
    """A warning if such clauses make up a notable share of the text; else nothing."""
    sizes = pc.binary_length(words).to_numpy() * counts
    others = np.flatnonzero(pc.invert(pc.string_is_ascii(words)))
    clauses = others[pc.match_substring_regex(words.take(others), _CLAUSE).to_numpy(zero_copy_only=False)]
    if sizes[clauses].sum() <= _NOTABLE_SHARE * sizes.sum():
        return []
    return [
        f"{sizes[clauses].sum() / sizes.sum():.0%} of the text is in a script without spaces, such as "
        "Chinese, Japanese or Thai, so whole clauses are counted as words; segment it first"
    ]
