"""How often each sense has each collocate, and logDice (Rychlý 2008)."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import run_bounds

SKETCH = pa.schema(
    {
        "word": pa.string(),
        "sense": pa.int32(),
        "relation": pa.string(),
        "collocate": pa.string(),
        "count": pa.int64(),
        "log_dice": pa.float64(),
    }
)
SUMS = SKETCH.remove(5)
SCORED = pa.schema([*SKETCH, ("n1p", pa.int64()), ("np1", pa.int64())])  # with the frequencies of both
CODED_SUMS = pa.schema(
    {
        field.name: pa.dictionary(pa.int32(), field.type) if field.type == "string" else field.type
        for field in SUMS
    }
)

ITSELF = ""  # the relation of the row that counts a sense's own occurrences
PATTERN = "pattern"  # in sums its collocate has a tab in the word's place, as in "in\tof"
LEFT, RIGHT, FURTHER_LEFT, FURTHER_RIGHT = SIDES = "left 1", "right 1", "left 2-5", "right 2-5"


def log_dice(together: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """``first`` and ``second`` count words. The score is 14 for two that always occur together."""
    return 14 + np.log2(2 * together / (first + second))


def add_up(parts: Iterable[pa.Table]) -> pa.Table:
    """Rows of `CODED_SUMS` without repeats or zeros, sorted by word and sense."""
    rows = pa.concat_tables([CODED_SUMS.empty_table(), *map(coded, parts)]).unify_dictionaries()
    words, relations, collocates = (rows[name].combine_chunks() for name in ("word", "relation", "collocate"))
    ranks = np.argsort(pc.sort_indices(words.dictionary).to_numpy())
    senses = pa.array(ranks[words.indices.to_numpy()] << 32 | rows["sense"].to_numpy()).dictionary_encode()
    keys = np.argsort(np.argsort(senses.dictionary.to_numpy()))[senses.indices.to_numpy()]
    for column in relations, collocates:
        keys = keys * len(column.dictionary) + column.indices.to_numpy()
    order = np.argsort(keys)
    firsts = run_bounds(keys[order])[:-1]
    counts = np.add.reduceat(rows["count"].to_numpy()[order], firsts)
    return rows.take(order[firsts[counts != 0]]).set_column(4, SUMS.field("count"), [counts[counts != 0]])


def coded(rows: pa.Table) -> pa.Table:
    columns = (
        pc.dictionary_encode(rows[field.name]) if field.type == "string" else rows[field.name]
        for field in SUMS
    )
    return pa.table(list(columns), schema=CODED_SUMS)


def sense_numbers(rows: pa.Table) -> np.ndarray:
    """For rows in which each sense's are together, the number of each row's sense, from 0."""
    if not rows:
        return np.zeros(0, np.int64)
    words, senses = pc.dictionary_encode(rows["word"]).combine_chunks().indices, rows["sense"].to_numpy()
    return np.append(0, np.cumsum((np.diff(words.to_numpy()) != 0) | (np.diff(senses) != 0)))


def scored(sums: pa.Table, words: pa.Table, lemmas: pa.Table | None, *, min_count: int) -> pa.Table:
    """Rows of `SCORED` for the result of `add_up`, each sense's strongest first.

    ``words`` and ``lemmas`` have the frequencies of the corpus. That of a pattern is its rarest word's.
    """
    is_own = pc.equal(sums["relation"], ITSELF).to_numpy()
    numbers, counts = sense_numbers(sums), sums["count"].to_numpy()
    sizes = np.bincount(numbers[is_own], counts[is_own])
    listed = np.flatnonzero(~is_own & (counts >= min_count))
    rows = sums.take(listed).cast(SUMS).combine_chunks()
    is_pattern = pc.equal(rows["relation"], PATTERN).to_numpy()
    frequencies = _frequencies(rows["collocate"], words if lemmas is None else lemmas)

    patterns = rows.filter(is_pattern)
    sides = pc.split_pattern(patterns["collocate"], "\t").combine_chunks().values
    of_sides = np.where(pc.equal(sides, ""), np.inf, _frequencies(sides, words))
    frequencies[is_pattern] = of_sides.reshape(-1, 2).min(axis=1)
    names = patterns["word"].combine_chunks()
    names = names if lemmas is None else pc.replace_substring_regex(names, r"\.[nvar]$", "")
    spelled = pc.utf8_trim(pc.binary_join_element_wise(sides[::2], names, sides[1::2], " "), " ")
    collocates = pc.replace_with_mask(rows["collocate"].combine_chunks(), pa.array(is_pattern), spelled)

    totals = sizes[numbers[listed]].astype(np.int64), frequencies.astype(np.int64)
    scores = log_dice(counts[listed], *totals)
    rows = pa.table([*rows.columns[:3], collocates, rows["count"], scores, *totals], schema=SCORED)
    keys = pa.table(
        {"sense": numbers[listed], "score": -scores, "word": collocates, "relation": rows["relation"]}
    )
    return rows.take(pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]))


def first_of_each(numbers: np.ndarray, limit: int) -> np.ndarray:
    """Which elements are among the first ``limit`` of their run of equal ``numbers``."""
    bounds = run_bounds(numbers)
    return np.arange(len(numbers)) - np.repeat(bounds[:-1], np.diff(bounds)) < limit


def _frequencies(wanted: pa.Array | pa.ChunkedArray, known: pa.Table) -> np.ndarray:
    distinct = pc.unique(wanted)  # the smaller side is hashed
    known = known.filter(pc.is_in(known["word"], distinct))
    return known["count"].take(pc.index_in(wanted, known["word"])).fill_null(0).to_numpy().astype(np.float64)
