"""Counts PCNMA's matrices in annotated text, as sorted runs of keys: the row above the column.

Each matrix has as its rows the things whose factor it updates, so B and C are kept transposed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.counts.pairs import PairRule, pair_runs
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.methods.pcnma.graphs import GRAPH_REACH
from wsd_spark.methods.pcnma.lexicon import Lexicon
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stream import TermStream, known_features
from wsd_spark.text.tokens import BREAK
from wsd_spark.text.word_index import MISSING

PAIRS = "pairs"  # terms × terms, for the graphs; its keys are those of `counts.pairs`

_RUN_SIZE = 1 << 22


class Layout(NamedTuple):
    """A matrix before it is counted."""

    shape: tuple[int, int]
    most_counts: int  # a guess on the high side

    @property
    def most_entries(self) -> int:
        return min(self.shape[0] * self.shape[1], self.most_counts)


def layouts(lexicon: Lexicon, settings: PcnmaSettings) -> dict[str, Layout]:
    """The matrices by name, such as "An" for the nouns' A. At most about every second token is a term."""
    found, n_terms, reach = {}, len(lexicon.terms), settings.context_reach
    for letter, words in lexicon.words.items():
        n_features, total = len(lexicon.features[letter]), lexicon.feature_totals[letter]
        found[f"A{letter}"] = Layout((len(words), n_features), total)
        found[f"B{letter}"] = Layout(
            (lexicon.n_context_words, len(words)), int(lexicon.counts[words].sum()) * reach
        )
        found[f"C{letter}"] = Layout((n_features, lexicon.n_context_words), total * reach)
    if settings.has_graphs:
        found[PAIRS] = Layout((n_terms, n_terms), int(lexicon.counts.sum()) * GRAPH_REACH)
    return found


def count_matrices(text: Annotations, lexicon: Lexicon, settings: PcnmaSettings) -> Iterator[tuple[str, Run]]:
    """One run for each of `layouts`."""
    stream, reach = TermStream.of(text, lexicon.terms), settings.context_reach
    holders, features = known_features(text, lexicon.features)
    context_words = np.flatnonzero((stream.ids != MISSING) & (stream.ids < lexicon.n_context_words))

    def near(positions: np.ndarray, ids: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        step = _RUN_SIZE // reach
        for start in range(0, len(positions), step):
            numbers, terms = stream.neighbours(positions[start : start + step], context_words, reach)
            yield ids[start + numbers], terms

    for letter, words in lexicon.words.items():
        rows = stream.numbers_among(words)
        occurrences, own = np.flatnonzero(rows != MISSING), rows[holders] != MISSING
        yield f"A{letter}", _count(rows[holders[own]], features[own])
        yield (
            f"B{letter}",
            merge_runs(_count(term, row) for row, term in near(occurrences, rows[occurrences])),
        )
        yield (
            f"C{letter}",
            merge_runs(_count(feature, term) for feature, term in near(holders[own], features[own])),
        )
    if settings.has_graphs:
        yield PAIRS, _count_pairs(stream, len(lexicon.terms))


def rows_and_columns(run: Run) -> tuple[np.ndarray, np.ndarray]:
    return (run.keys >> np.uint64(32)).astype(np.int32), run.keys.astype(np.int32)


def _count(rows: np.ndarray, columns: np.ndarray) -> Run:
    return Run.count_keys(rows.astype(np.uint64) << np.uint64(32) | columns.astype(np.uint64))


def _count_pairs(stream: TermStream, n_terms: int) -> Run:
    """Tokens that are no terms keep their places, as one stop word."""
    ids = np.where(stream.ids == MISSING, np.int32(n_terms), stream.ids)
    ids = np.insert(ids, np.flatnonzero(np.diff(stream.lines)) + 1, BREAK)
    rule = PairRule(GRAPH_REACH + 1, False, np.arange(n_terms + 1) == n_terms)
    return merge_runs(Run(keys.copy(), counts) for keys, counts in pair_runs([ids], rule, run_size=_RUN_SIZE))
