"""Picks the few collocates of each sense that an entry can show."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.selection import lowest
from wsd_spark.sketches.scores import Collocations, Scoring
from wsd_spark.sketches.sums import PATTERN, CollocateSums, number_senses

MOST_COLLOCATES = 10  # of a sense in one relation
_MOST_RELATIONS = 8  # of a sense, beside its patterns


def strongest(sums: CollocateSums, scoring: Scoring) -> pa.Table:
    """Rows of `SCORED` for the result of `add_up`: each sense's commonest relations, and the best in each.

    Patterns go by their count, and figures are left out.
    """
    entries, senses = Collocations.listed(sums, scoring), number_senses(sums.cells)
    is_pattern = pc.equal(sums.cells["relation"], PATTERN).to_numpy()
    has_letter = np.array(pc.match_substring_regex(sums.collocates, r"\pL"), bool)
    entries = entries.take(np.flatnonzero(has_letter[entries.ids]))

    totals = np.bincount(entries.cells, entries.counts, minlength=len(senses))
    shown = lowest(2 * senses + is_pattern, -totals, _MOST_RELATIONS)
    places, counts = np.full(len(senses), len(shown)), np.append(np.full(len(shown), MOST_COLLOCATES), 0)
    places[shown] = np.arange(len(shown))
    merits = np.where(is_pattern[entries.cells], entries.counts, entries.log_dice)
    return entries.take(lowest(places[entries.cells], -merits, counts)).rows(sums, scoring)
