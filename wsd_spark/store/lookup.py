"""Everything that a store says about one word."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.targets import near_spellings, spell
from wsd_spark.store.counts import CountSet
from wsd_spark.store.store import Store
from wsd_spark.store.tables import read_rows


@dataclass(frozen=True)
class Entry:
    """A word's frequency, its rows of the senses table, and its strongest rows of the pairs table."""

    word: str
    count: int
    senses: list[dict[str, Any]]
    collocations: list[dict[str, Any]]


def look_up(store: Store, typed: str, count_set: str, *, n_collocations: int) -> Entry:
    """Raises InputError, with near spellings, for a word that the store does not know."""
    tokens = CountSet.open(store, count_set).tokens
    [word] = spell([typed], tokens.tokenizer)

    def rows(table: str) -> pa.Table:
        return pa.concat_tables(read_rows(store, table, count_set, [word]))

    senses = rows("senses").to_pylist() if "senses" in store.manifest.results else []
    count = max(sum(sense["count"] for sense in senses), sum(rows("vocabulary")["count"].to_pylist()))
    if not senses and not count:
        [near] = near_spellings([word], tokens.vocabulary.words)
        fault = "is not a target" if " " in word else "is not in the corpus"
        raise InputError(
            f"{typed!r} {fault}" + (f"; near spellings: {', '.join(near)}" if near and word else "")
        )
    pairs = rows("pairs").filter(pc.field("attracts"))
    strongest = pairs.sort_by([("g2", "descending"), ("word1", "ascending"), ("word2", "ascending")])
    return Entry(word, count, senses, strongest[:n_collocations].to_pylist())
