from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.trends.tallies import add_up_parts

SCHEMA = pa.schema({"sense": pa.int32(), "count": pa.int64()})
ROW = st.fixed_dictionaries({"sense": st.none() | st.integers(1, 4), "count": st.integers(1, 2**40)})


@given(st.lists(st.lists(ROW, max_size=5), min_size=1, max_size=3), st.integers(1, 20))
def test_any_number_of_parts_add_up_to_the_sums_of_their_rows(parts, repeats):
    expected = Counter()
    for rows in parts * repeats:
        for row in rows:
            expected[row["sense"]] += row["count"]

    sums = add_up_parts((pa.Table.from_pylist(rows, SCHEMA) for rows in parts * repeats), ["sense"])

    assert len(sums) == len(expected)
    assert {row["sense"]: row["count"] for row in sums.to_pylist()} == expected
