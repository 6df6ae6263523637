"""Completes words' pages from the rows that were gathered for them from all parts of a store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import run_bounds
from wsd_spark.report.change import ChartedTime
from wsd_spark.report.charts import time_charts
from wsd_spark.report.context_map import ContextMap
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.likeness import LineComparer
from wsd_spark.report.word import FURTHER_LINES, LINES, N_COLLOCATIONS, Word
from wsd_spark.trends.findings import ChangeEvidence
from wsd_spark.trends.shares import KEYS, trend_rows
from wsd_spark.trends.tallies import add_up

_FURTHER_ORDER = [(name, "ascending") for name in ("word", "rank", "collocate")]
_STRONGEST_FIRST = [("word", "ascending"), ("g2", "descending"), ("words", "ascending")]


@dataclass(frozen=True)
class Gathered:
    """Lines, collocations, rows of the trends and counts of tags without a sense, by word number."""

    lines: dict[int, pa.Table]
    collocations: dict[int, pa.Table]
    trends: dict[int, pa.Table]
    senseless: dict[int, int]
    time: ChartedTime | None
    further: dict[int, pa.Table]
    evidence: dict[int, ChangeEvidence]

    @classmethod
    def of(cls, rows: Mapping[str, pa.Table], draw: SenseDraw | None, time: ChartedTime | None) -> Self:
        """From any of candidate "lines", "further" and "pairs", "periods", "senseless" and "evidence"."""
        lines = _by_word(_distinct(draw.drawn(rows["lines"]))) if draw and "lines" in rows else {}
        pairs = _by_word(rows["pairs"].sort_by(_STRONGEST_FIRST)) if "pairs" in rows else {}
        trends = {}
        if time and "periods" in rows:
            trends = _by_word(trend_rows(add_up(rows["periods"], KEYS), time.volumes))
        sums = add_up(rows["senseless"], ["word"]).to_pylist() if "senseless" in rows else []
        further = {}
        if draw and "further" in rows:
            further = _by_word(draw.drawn_further(rows["further"]).sort_by(_FURTHER_ORDER))
        explained = rows["evidence"].to_pylist() if "evidence" in rows else []
        evidence = {row["word"]: ChangeEvidence.model_validate_json(row["evidence"]) for row in explained}
        return cls(lines, pairs, trends, {row["word"]: row["count"] for row in sums}, time, further, evidence)

    def complete(
        self, numbers: Sequence[int], words: Sequence[Word], comparer: LineComparer
    ) -> Iterator[tuple[Word, float]]:
        """Each word with all that there is about it, and its `ContextMap.ambiguity`."""
        likenesses = comparer.likenesses([self.lines[number] for number in numbers if number in self.lines])
        for number, word in zip(numbers, map(self._with_figures, numbers, words), strict=True):
            if number not in self.lines:
                yield word, 0
                continue
            lines = self.lines[number].select(LINES.names)
            context_map = ContextMap.of(next(likenesses), lines, word.senses)
            shares = np.array([word.share(sense) for sense in word.senses])
            yield replace(word, lines=context_map.placed(lines)), context_map.ambiguity(shares)

    def _with_figures(self, number: int, word: Word) -> Word:
        word = replace(word, count=word.count + self.senseless.get(number, 0))
        if number in self.collocations:
            word = replace(word, collocations=self.collocations[number][:N_COLLOCATIONS].to_pylist())
        if self.time and number in self.trends:
            word = replace(word, charts=time_charts(self.trends[number], self.time))
        if number in self.further:
            word = replace(word, further=self.further[number].select(FURTHER_LINES.names))
        return word


def _by_word(rows: pa.Table) -> dict[int, pa.Table]:
    """Of rows that are sorted by word."""
    words = rows["word"].to_numpy()
    return {int(words[start]): rows[start:end] for start, end in pairwise(run_bounds(words).tolist())}


def _distinct(lines: pa.Table) -> pa.Table:
    """Boilerplate is shown once."""
    texts = [lines[name].cast(pa.large_string()) for name in ("word", "left", "match", "right")]
    coded = pc.binary_join_element_wise(*texts, pa.scalar("\n", pa.large_string())).dictionary_encode()
    numbers = coded.combine_chunks().indices.to_numpy()
    return lines.take(np.unique(numbers, return_index=True)[1])
