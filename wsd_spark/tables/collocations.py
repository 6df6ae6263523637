"""A word's or a sense's collocations, ranked by a measure."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.settings.association import CollocationMeasure
from wsd_spark.sketches.scores import log_dice
from wsd_spark.sketches.stored import read_scored, why_no_sketch
from wsd_spark.sketches.sums import PATTERN
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words
from wsd_spark.tables.reading import read_rows

_COLUMNS = {"ll": "g2", "count": "n11", "logDice": "log_dice"}
_PROBABILITIES = "rightFisher", "twotailed"  # the lower, the stronger


def collocations(
    store: Snapshot,
    word: str,
    count_set: str,
    limit: int,
    measure: CollocationMeasure,
    sense: int | None = None,
) -> pa.Table:
    """The pairs in which ``word`` attracts another, with the columns of `pairs` and one for the measure.

    Those of a sense or of a lemma come from the sketch, and also have their relation. Before a lemma is
    tagged it has the pairs of its base form.
    """
    is_lemma = word in words.lemma_targets(store)
    if sense is not None or (is_lemma and not why_no_sketch(store)):
        pairs = _sketched(store, word, sense)
    else:
        pairs = pa.concat_tables(read_rows(store, "pairs", count_set, [word[:-2] if is_lemma else word]))
    pairs, column = pairs.filter(pairs["attracts"]), column_of(measure)
    if column not in pairs.column_names:
        pairs = pairs.append_column(
            column, pa.array(_scores(store, count_set, pairs, measure), from_pandas=True)
        )
    direction = "ascending" if measure in _PROBABILITIES else "descending"
    return pairs.sort_by([(column, direction), ("word1", "ascending"), ("word2", "ascending")])[:limit]


def column_of(measure: CollocationMeasure) -> str:
    return _COLUMNS.get(measure, measure)


def _sketched(store: Snapshot, word: str, sense: int | None) -> pa.Table:
    """A sample of the 2×2 table is then a word of the corpus, and not a pair."""
    rows = pa.concat_tables(read_scored(store, [word], by_sense=sense is not None))
    rows = rows.filter((pc.field("sense") == (sense or 0)) & (pc.field("relation") != PATTERN))
    n11, n1p, np1 = (rows[name].to_numpy() for name in ("count", "n1p", "np1"))
    n1p, np1 = np.maximum(n1p, n11), np.maximum(np1, n11)  # a word can be in reach of two others
    npp = np.maximum(words.corpus_size(store, words.searched_set(store)), n1p + np1)
    cells = {"n11": n11, "n1p": n1p, "np1": np1, "npp": npp}
    scores = {"g2": log_likelihood(*cells.values()), "attracts": excess(*cells.values()) > 0}
    names = {"word1": rows["word"], "word2": rows["collocate"]}
    return pa.table(names | cells | scores | {name: rows[name] for name in ("relation", "log_dice")})


def _scores(store: Snapshot, count_set: str, pairs: pa.Table, measure: CollocationMeasure) -> np.ndarray:
    if measure == "logDice":
        first, second = (words.frequencies(store, pairs[name], count_set) for name in ("word1", "word2"))
        return log_dice(pairs["n11"].to_numpy(), first, second)
    from wsd_spark.counts.measures import association  # slow to import

    assert measure != "count"
    return association(measure, *(pairs[name].to_numpy() for name in ("n11", "n1p", "np1", "npp")))
