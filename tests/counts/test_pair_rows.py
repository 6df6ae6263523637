import numpy as np
import pyarrow as pa
import pytest

from wsd_spark.counts.pairs import PairRule, count_pairs
from wsd_spark.counts.stored import write_marginals
from wsd_spark.counts.stored_pairs import PAIR_INDEX, rows_about, write_pair_index, write_pair_rows
from wsd_spark.files import Opener
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import Recipe, Result

WORDS = pa.array([f"w{number}" for number in range(60)])


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("min_count", [2, 10**6])
def test_the_index_gives_the_rows_that_a_scan_would(tmp_path, ordered, min_count):
    ids = (np.random.default_rng(0).zipf(1.4, 3000) - 1).clip(max=58).astype(np.int32)
    pairs = count_pairs(ids, PairRule(4, ordered, np.zeros(len(WORDS), bool)), min_count=min_count)
    folder = Folder(Opener(), str(tmp_path))
    listed = folder.read_table(write_pair_rows(folder, "pairs", pairs, WORDS.take)).to_pylist()
    tables = {
        PAIR_INDEX: [write_pair_index(folder, "index", *pairs[:3])],
        "marginals": [write_marginals(folder, "marginals", pairs.marginals)],
    }
    counts = Result(
        recipe=Recipe(stage="counts", settings={"ordered": ordered}), fingerprint="", tables=tables
    )
    assert not listed or max(row["n11"] for row in listed) > 255
    for wanted in ["w0"], ["w7"], ["w59"], ["absent"], ["w3", "w20", "w3"], WORDS.to_pylist():
        [found] = rows_about(folder, counts, WORDS, wanted)
        assert found.to_pylist() == [row for row in listed if {row["word1"], row["word2"]} & {*wanted}]
