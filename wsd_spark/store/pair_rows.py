"""Pairs of ids as the rows that users read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.likelihood import excess
from wsd_spark.counts.pairs import PairTable
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile


def write_pair_rows(folder: Folder, name: str, pairs: PairTable, words: pa.Array) -> DataFile:
    """Without order, ``word1`` is the one that sorts first, so that a row does not depend on ids."""
    if not pairs.ordered:
        swap = pc.greater(words.take(pairs.first), words.take(pairs.second)).to_numpy(zero_copy_only=False)
        first, second = np.where(swap, pairs.second, pairs.first), np.where(swap, pairs.first, pairs.second)
        pairs = pairs._replace(first=first, second=second)
    n1p, np1, npp = pairs.n1p, pairs.np1, np.full(len(pairs.n11), pairs.npp)
    columns = [words.take(pairs.first), words.take(pairs.second), pairs.n11, n1p, np1, npp]
    scores = [
        pa.array(values, mask=~pairs.has_table) for values in (pairs.g2, excess(pairs.n11, n1p, np1, npp) > 0)
    ]
    table = pa.table(columns + scores, schema=schemas.PAIRS)
    return folder.write_table(name, table, use_dictionary=["word2", "n11", "np1"])
