"""The four measures that the Ngram Statistics Package has for trigrams. All expect three independent words.

In the name of a count, 1 stands for the trigram's own word in that place, and p for any word.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.settings.association import RankingSettings

WORDS = "word1", "word2", "word3"
COUNTS = "n111", "n1pp", "np1p", "npp1", "n11p", "n1p1", "np11"  # in the order of NSP's files
TRIGRAMS = pa.schema(dict.fromkeys(WORDS, pa.string()) | dict.fromkeys([*COUNTS, "nppp"], pa.int64()))
TRIGRAM_MEASURES = "ll", "tmi", "pmi", "ps"


def score_trigrams(trigrams: pa.Table, settings: RankingSettings) -> pa.Table:
    """The trigrams that pass the cutoffs on count and score, with a column for the measure, if any."""
    trigrams = trigrams.filter(pc.field("n111") >= settings.min_n11)
    if settings.max_n11 is not None:
        trigrams = trigrams.filter(pc.field("n111") <= settings.max_n11)
    if settings.measure is None:
        return trigrams
    if settings.measure not in TRIGRAM_MEASURES:
        raise InputError(
            f"--measure {settings.measure} is for pairs; trigrams have {', '.join(TRIGRAM_MEASURES)}"
        )
    counts = [trigrams[name].to_numpy().astype(np.float64) for name in (*COUNTS, "nppp")]
    n111, n1pp, np1p, npp1, *_, nppp = counts
    if settings.measure in ("ll", "tmi"):
        scores = _log_likelihood(*counts) / (1 if settings.measure == "ll" else 2 * np.log(2) * nppp)
    else:
        ratios = n111 * nppp**2 / (n1pp * np1p * npp1)
        pmi = np.log2(ratios) + (settings.pmi_exponent - 1) * np.log2(n111)
        scores = pmi if settings.measure == "pmi" else n111 * (np.log(ratios) - 1)
    trigrams = trigrams.append_column(settings.measure, pa.array(scores))
    return trigrams if settings.score_cutoff is None else trigrams.filter(scores >= settings.score_cutoff)


def _log_likelihood(*counts: np.ndarray) -> np.ndarray:
    n111, n1pp, np1p, npp1, n11p, n1p1, np11, nppp = counts
    cells = {
        (1, 1, 1): n111,
        (1, 1, 2): n11p - n111,
        (1, 2, 1): n1p1 - n111,
        (2, 1, 1): np11 - n111,
        (1, 2, 2): n1pp - n11p - n1p1 + n111,
        (2, 1, 2): np1p - n11p - np11 + n111,
        (2, 2, 1): npp1 - n1p1 - np11 + n111,
    }
    cells[2, 2, 2] = nppp - sum(cells.values())
    total = np.zeros_like(n111)
    for places, observed in cells.items():
        margins = (
            own if place == 1 else nppp - own for place, own in zip(places, (n1pp, np1p, npp1), strict=True)
        )
        expected = np.prod(list(margins), axis=0) / nppp**2
        total += observed * np.log(np.divide(observed, expected, out=np.ones_like(total), where=observed > 0))
    return np.maximum(2 * total, 0)
