"""Compares a store with the one that local mode made from the sample."""

import pyarrow as pa

from tests.conftest import SAMPLE_TARGETS
from wsd_spark.files import Opener
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import read_rows

TARGETS = ("--targets", SAMPLE_TARGETS)

_KEYS = {
    "documents": ["doc_id", "doc_key"],
    "vocabulary": ["word"],
    "pairs": ["word1", "word2"],
    "vectors": ["word"],
    "senses": ["word", "sense"],
    "tags": ["doc_key", "start", "word"],
}


def assert_same_results(url, expected_url, *, tables=tuple(_KEYS), storage_options=None):
    """Every value is equal to the last bit, except for the names of the input files."""
    store = Snapshot.open(str(url), Opener(storage_options or {}))
    expected_store = Snapshot.open(str(expected_url), Opener())
    for table in tables:
        expected = _sorted_rows(expected_store, table)
        assert len(expected)
        rows = _sorted_rows(store, table)
        assert [name for name in expected.column_names if rows[name] != expected[name]] == [], table


def _sorted_rows(store, table):
    rows = pa.concat_tables(read_rows(store, table, "default"))
    rows = rows.select([name for name in rows.column_names if name != "file"])
    return rows.sort_by([(key, "ascending") for key in _KEYS[table]])
