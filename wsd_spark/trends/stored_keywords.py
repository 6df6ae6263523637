"""How often each word of the vocabulary occurs on the two sides of a comparison."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import ranges
from wsd_spark.index.stored import PartReader
from wsd_spark.trends.stored_sides import Comparison
from wsd_spark.trends.tallies import add_up_parts


def count_words(comparison: Comparison) -> pa.Table:
    """The columns word, earlier and later. Memory holds the vocabulary and the tokens of one part."""
    return add_up_parts(_counts_by_part(comparison), ["word"])


def _counts_by_part(comparison: Comparison) -> Iterator[pa.Table]:
    sides = {"earlier": comparison.earlier, "later": comparison.later}
    for part in dict.fromkeys(comparison.earlier.parts + comparison.later.parts):
        reader = PartReader(part.tokens)
        (ids, words), counts = reader.stream, {}
        for name, side in sides.items():
            rows = comparison.documents(side, part)["part_row"].to_numpy()
            own = ids[ranges(reader.bounds[rows], np.diff(reader.bounds)[rows])]
            counts[name] = np.bincount(own[own >= 0], minlength=len(words))
        yield pa.table({"word": words.cast(pa.string())} | counts)
