"""Tables of pairs (word1, word2, n11, n1p, np1, npp) with a column for a measure of association."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.measures import association
from wsd_spark.settings.association import RankingSettings


def score_pairs(pairs: pa.Table, settings: RankingSettings) -> pa.Table:
    """The pairs that pass the cutoffs on count and score, with a column named after the measure, if any.

    The score is null where there is no 2×2 table: where the counts contradict each other, and where a
    count set has left ``g2`` null because a word co-occurs with itself.
    """
    pairs = pairs.filter(pc.field("n11") >= settings.min_n11)
    if settings.max_n11 is not None:
        pairs = pairs.filter(pc.field("n11") <= settings.max_n11)
    if settings.measure is None:
        return pairs
    n11, n1p, np1, npp = (pairs[name].to_numpy() for name in ("n11", "n1p", "np1", "npp"))
    scores = association(settings.measure, n11, n1p, np1, npp)
    if settings.measure == "pmi":
        scores += (settings.pmi_exponent - 1) * np.log2(np.maximum(n11, 1))
    if "g2" in pairs.column_names:
        scores[np.isnan(pairs["g2"].to_numpy())] = np.nan
    pairs = pairs.append_column(settings.measure, pa.array(scores, mask=np.isnan(scores)))
    return pairs if settings.score_cutoff is None else pairs.filter(scores >= settings.score_cutoff)
