"""Pairs of ids as the rows that users read, and the index that finds one word's rows.

The index holds the listed pairs as bare ids and counts, about 8 bytes a pair. It is written from the arrays
at hand, unsorted and uncompressed, so it costs counting next to nothing; a search maps it and compares ids.
A set of many shards also has it by second word, so that a search opens two files instead of all.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import ranges, run_bounds
from wsd_spark.counts.keys import shards_of_first_words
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

PAIR_INDEX, MIRRORED_INDEX = "pair_index", "mirrored_index"

_Spell = Callable[[np.ndarray], pa.Array]  # the words of some ids


def write_pair_rows(folder: Folder, name: str, pairs: "PairTable", spell: _Spell) -> DataFile:
    totals = pairs.marginals.as_first, pairs.marginals.as_second, pairs.npp
    table = _rows(pairs.first, pairs.second, pairs.n11, totals, spell, ordered=pairs.ordered)
    return folder.write_table(name, table, use_dictionary=["word1", "word2", "n11", "n1p", "np1"])


def write_pair_index(
    folder: Folder, name: str, first: np.ndarray, second: np.ndarray, n11: np.ndarray
) -> DataFile:
    bounds, n11 = run_bounds(first), n11.astype(np.min_scalar_type(n11.max(initial=0)))
    arrays = {"firsts": first[bounds[:-1]], "bounds": bounds, "seconds": second, "n11": n11}
    return folder.write_arrays(name, arrays, rows=len(n11))


def read_pair_index(folder: Folder, file: DataFile) -> list[np.ndarray]:
    return folder.read_arrays(file, ["firsts", "bounds", "seconds", "n11"])


def rows_about(
    folder: Folder, counts: Result, words: pa.Array, wanted: Collection[str]
) -> Iterator[pa.Table]:
    """The rows of a count set's pairs that have a ``wanted`` word. ``words`` is its vocabulary."""
    ids = pc.indices_nonzero(pc.is_in(words, pa.array(wanted, words.type))).to_numpy().astype(np.int32)
    as_first, as_second, [npp] = folder.read_arrays(
        counts.tables["marginals"][0], ["as_first", "as_second", "total"]
    )
    totals, ordered = (as_first, as_second, npp), counts.settings(CountSettings).ordered
    for first, second, n11 in _pairs_with(folder, counts, ids):
        yield _rows(first, second, n11.astype(np.int64), totals, words.take, ordered=ordered)


def _pairs_with(folder: Folder, counts: Result, ids: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    files, mirrored = counts.tables[PAIR_INDEX], counts.tables.get(MIRRORED_INDEX)
    if not mirrored or not len(ids):
        yield from folder.at_once(
            partial(_search, folder, ids, either=True), files if len(ids) else files[:1]
        )
        return
    shards, search = (
        np.unique(shards_of_first_words(ids, len(files))),
        partial(_search, folder, ids, either=False),
    )
    yield from folder.at_once(search, [files[shard] for shard in shards])
    for second, first, n11 in folder.at_once(search, [mirrored[shard] for shard in shards]):
        is_new = ~np.isin(first, ids)
        yield first[is_new], second[is_new], n11[is_new]


def _search(folder: Folder, ids: np.ndarray, file: DataFile, *, either: bool) -> tuple[np.ndarray, ...]:
    """The pairs whose first word, or ``either`` word, is among ``ids``."""
    firsts, bounds, seconds, n11 = read_pair_index(folder, file)
    is_wanted = np.isin(seconds, ids, kind="sort") if either else np.zeros(len(seconds), bool)
    runs = np.flatnonzero(np.isin(firsts, ids))
    is_wanted[ranges(bounds[runs], bounds[runs + 1] - bounds[runs])] = True
    found = np.flatnonzero(is_wanted)
    return firsts[np.searchsorted(bounds, found, side="right") - 1], seconds[found], n11[found]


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
