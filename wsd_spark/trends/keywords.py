"""Keywords: the words that are more frequent in one body of text than in another."""

import numpy as np
import pyarrow as pa

from wsd_spark.counts.likelihood import log_likelihood
from wsd_spark.trends.findings import Keyword, Keywords


def find_keywords(
    counts: pa.Table, n_words: tuple[int, int], *, smoothing: float, limit: int
) -> tuple[Keywords, Keywords]:
    """Those of the earlier side, and of the later. ``counts`` has the columns word, earlier and later.

    The ratio is Kilgarriff's (2009): of the frequencies per million, each with ``smoothing`` added.
    """
    counts = counts.sort_by("word")
    earlier, later = counts["earlier"].to_numpy(), counts["later"].to_numpy()
    rates = np.array([earlier, later]) * 1e6 / np.maximum(n_words, 1)[:, None]
    g2 = log_likelihood(later, earlier + later, n_words[1], sum(n_words))
    ratio = (rates.max(axis=0) + smoothing) / (rates.min(axis=0) + smoothing)
    figures = {"earlier_per_million": rates[0], "later_per_million": rates[1], "g2": g2, "ratio": ratio}
    rounded = {name: values.round(2) for name, values in figures.items()}
    table = pa.table({name: counts[name] for name in counts.column_names} | rounded)

    def best(is_key: np.ndarray, scores: np.ndarray) -> list[Keyword]:
        rows = np.flatnonzero(is_key)
        rows = rows[np.argsort(-scores[rows], kind="stable")[:limit]]
        return [Keyword(**row) for row in table.take(rows).to_pylist()]

    sides = rates[0] > rates[1], rates[1] > rates[0]
    first, second = (Keywords(by_g2=best(is_key, g2), by_ratio=best(is_key, ratio)) for is_key in sides)
    return first, second
