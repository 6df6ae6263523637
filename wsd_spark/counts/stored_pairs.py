"""Pairs of ids as the rows that users read, and the index that finds one word's rows.

The index holds the listed pairs as bare ids and counts, about 8 bytes a pair. It is written from the arrays
at hand, unsorted and uncompressed, so it costs counting next to nothing; a search maps it and compares ids.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import ranges, run_bounds
from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.settings.counting import CountSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result

PAIRS = pa.schema(
    {
        "word1": pa.string(),
        "word2": pa.string(),
        "n11": pa.int64(),
        "n1p": pa.int64(),
        "np1": pa.int64(),
        "npp": pa.int64(),
        "g2": pa.float64(),
        "attracts": pa.bool_(),
    }
)

if TYPE_CHECKING:  # a look-up has no time to import Numba
    from wsd_spark.counts.pairs import PairTable

PAIR_INDEX = "pair_index"

_Spell = Callable[[np.ndarray], pa.Array]  # the words of some ids


def write_pair_rows(folder: Folder, name: str, pairs: "PairTable", spell: _Spell) -> DataFile:
    totals = pairs.marginals.as_first, pairs.marginals.as_second, pairs.npp
    table = _rows(pairs.first, pairs.second, pairs.n11, totals, spell, ordered=pairs.ordered)
    return folder.write_table(name, table, use_dictionary=["word2", "n11", "np1"])


def write_pair_index(folder: Folder, name: str, pairs: "PairTable") -> DataFile:
    bounds = run_bounds(pairs.first)
    n11 = pairs.n11.astype(np.min_scalar_type(pairs.n11.max(initial=0)))
    arrays = {"firsts": pairs.first[bounds[:-1]], "bounds": bounds, "seconds": pairs.second, "n11": n11}
    return folder.write_arrays(name, arrays, rows=len(n11))


def rows_about(
    folder: Folder, counts: Result, words: pa.Array, wanted: Collection[str]
) -> Iterator[pa.Table]:
    """The rows with a ``wanted`` word in each file of a count set's pairs. ``words`` is its vocabulary."""
    ids = pc.indices_nonzero(pc.is_in(words, pa.array(wanted, words.type))).to_numpy().astype(np.int32)
    as_first, as_second, [npp] = folder.read_arrays(
        counts.tables["marginals"][0], ["as_first", "as_second", "total"]
    )
    read = partial(folder.read_arrays, names=["firsts", "bounds", "seconds", "n11"])
    for firsts, bounds, seconds, n11 in folder.at_once(read, counts.tables[PAIR_INDEX]):
        is_wanted, runs = np.isin(seconds, ids, kind="sort"), np.flatnonzero(np.isin(firsts, ids))
        is_wanted[ranges(bounds[runs], bounds[runs + 1] - bounds[runs])] = True
        found = np.flatnonzero(is_wanted)
        yield _rows(
            firsts[np.searchsorted(bounds, found, side="right") - 1],
            seconds[found],
            n11[found].astype(np.int64),
            (as_first, as_second, npp),
            words.take,
            ordered=counts.settings(CountSettings).ordered,
        )


def _rows(
    first: np.ndarray,
    second: np.ndarray,
    n11: np.ndarray,
    totals: tuple[np.ndarray, np.ndarray, int],
    spell: _Spell,
    *,
    ordered: bool,
) -> pa.Table:
    """Without order, ``word1`` is the one that sorts first, so that a row does not depend on ids."""
    if not ordered:
        swap = pc.greater(spell(first), spell(second)).to_numpy(zero_copy_only=False)
        first, second = np.where(swap, second, first), np.where(swap, first, second)
    as_first, as_second, npp = totals
    cells = n11, as_first[first], as_second[second]
    has_no_table = (first == second) & (not ordered)
    scores = [
        pa.array(values, mask=has_no_table)
        for values in (log_likelihood(*cells, npp), excess(*cells, npp) > 0)
    ]
    columns = [spell(first), spell(second), *cells, np.full(len(n11), npp), *scores]
    return pa.table(columns, schema=PAIRS)
