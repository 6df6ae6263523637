import numpy as np
import pyarrow as pa

from wsd_spark.counts.stored_tokens import read_tokens, write_tokens
from wsd_spark.files import Opener
from wsd_spark.store.folder import Folder


def test_ids_on_both_sides_of_two_bytes_come_back(tmp_path):
    folder, words = Folder(Opener(), str(tmp_path)), pa.array(["é"])
    ids = np.array([0, -1, 65_533, 65_534, 65_535, 65_536, 2**31 - 2, 7, -1], np.int32)
    found, own_words = read_tokens(folder, write_tokens(folder, 0, ids, words, np.array([7])))
    assert (found.dtype, found.tolist(), own_words) == (np.int32, ids.tolist(), words)
