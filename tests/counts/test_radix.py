import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.counts.radix import radix_sort

ANY_KEY = st.integers(0, 2**64 - 1)


def assert_sorts(keys):
    expected = np.sort(keys)
    radix_sort(keys, np.empty_like(keys))
    np.testing.assert_array_equal(keys, expected)


@given(st.lists(ANY_KEY))
def test_few_keys_are_sorted(keys):
    assert_sorts(np.array(keys, np.uint64))


@given(varying=ANY_KEY, shared=ANY_KEY, size=st.integers(1, 100_000))
def test_keys_are_sorted_whichever_bits_they_share(varying, shared, size):
    noise = np.random.default_rng(size).integers(0, 2**64, size, np.uint64)
    assert_sorts(noise & np.uint64(varying) ^ np.uint64(shared))


@pytest.mark.parametrize("outlier", [0, 2**63, 2**64 - 1])
def test_keys_are_sorted_when_one_bucket_has_nearly_all(outlier):
    keys = np.random.default_rng(0).zipf(1.5, 200_000).astype(np.uint64)
    keys[1000] = outlier
    assert_sorts(keys)
