import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.methods.encoder.excerpts import cut_excerpts, passages_of
from wsd_spark.methods.encoder.passages import Passage

SIDES = st.text("ab é語😀\n\0", max_size=12)
TARGETS = st.text("aé語😀", min_size=1, max_size=6)


def excerpts(parts, side):
    texts = pa.chunked_array([["".join(each)] for each in parts])
    places = [(number, len(left), len(left + target)) for number, (left, target, _) in enumerate(parts)]
    return cut_excerpts(texts, np.array(places, np.uint32), side)


@given(st.lists(st.tuples(SIDES, TARGETS, SIDES), min_size=1, max_size=4), st.sampled_from([5, 48]))
def test_an_excerpt_is_the_middle_of_the_passage(parts, side):
    for (left, target, right), found in zip(parts, passages_of(excerpts(parts, side)), strict=True):
        whole = Passage.around(left + target + right, len(left), len(left + target))
        assert found.target == target
        assert found.left == whole.left.encode()[-side:].decode(errors="ignore")
        assert whole.right.startswith(found.right)
        assert found.right.startswith(whole.right.encode()[:side].decode(errors="ignore"))


def test_a_very_long_target_is_cut_short():
    assert passages_of(excerpts([("a ", "x" * 1000, " b")], 8)) == [("a ", "x" * 32, "")]
