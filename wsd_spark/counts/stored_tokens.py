"""One part's tokens in a file, at little over two bytes each and without a codec's cost.

A part numbers its words as they first occur, so nearly all its tokens have a low id.
"""

import numpy as np
import pyarrow as pa

from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile

_SUFFIX = "short.arrow"
_LONG = np.iinfo(np.uint16).max


def write_tokens(
    folder: Folder, number: int, ids: np.ndarray, words: pa.Array, counts: np.ndarray
) -> DataFile:
    short = np.minimum(ids + 1, _LONG).astype(np.uint16)
    arrays = {"short": short, "long": ids[short == _LONG], "words": words, "counts": counts}
    return folder.write_arrays(part_name(number, _SUFFIX), arrays, rows=int(counts.sum()))


def read_tokens(folder: Folder, part: DataFile) -> tuple[np.ndarray, pa.Array]:
    """The int32 positions in the part's own words, with -1 at the end of a context, and those words."""
    if not part.path.endswith(_SUFFIX):  # format 1
        ids, words = folder.read_arrays(part, ["ids", "words"])
        return ids, words
    short, long, words = folder.read_arrays(part, ["short", "long", "words"])
    ids = np.subtract(short, 1, dtype=np.int32)
    ids[short == _LONG] = long
    return ids, words
