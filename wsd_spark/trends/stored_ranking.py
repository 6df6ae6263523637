"""Scores every word by how far its contexts on one side of a comparison lie from those on the other."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.stored import EncoderIdentity
from wsd_spark.senses.space import unit
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.settings.changes import Basis, ChangeSettings, Unit
from wsd_spark.teaching.passages import PASSAGES, PassageReader
from wsd_spark.trends.distances import Background, DatedUses, measure_change, time_of_change
from wsd_spark.trends.findings import RankedWord
from wsd_spark.trends.stored_sides import Comparison
from wsd_spark.trends.stored_uses import ANY, USES, by_word, sample_text, sample_uses
from wsd_spark.trends.timeline import period_name, period_starts

logger = logging.getLogger(__name__)

_USES_AT_A_TIME = 100_000  # on each side
_BACKGROUND = {"counts": 2000, "encoder": 600}  # contexts of any word, on each side
_BEST_FIRST: tuple[Basis, ...] = "encoder", "counts", "senses"
_WORDS_BETWEEN_REPORTS = 25
_DECIMALS = 4

_Read = Callable[[pa.Table], np.ndarray]  # a unit vector for each passage


def rank_words(
    comparison: Comparison, words: list[str], settings: ChangeSettings
) -> tuple[Basis, list[RankedWord]]:
    """What was compared, and the words with at least two uses on each side, the most changed first."""
    ranker, ranking = _Ranker.of(comparison, settings), []
    for number, (word, sides) in enumerate(_uses(comparison, words, settings.contexts), 1):
        if ranked := ranker.rank(word, sides):
            ranking.append(ranked)
        if ranker.basis == "encoder" and number % _WORDS_BETWEEN_REPORTS == 0:
            logger.info("the encoder has read %s of %s words", f"{number:,}", f"{len(words):,}")
    return ranker.basis, sorted(ranking, key=lambda ranked: (-ranked.score, ranked.word))


@dataclass(frozen=True)
class _Ranker:
    basis: Basis
    read: _Read | None
    background: Background | None
    unit: Unit
    are_periods: bool

    @classmethod
    def of(cls, comparison: Comparison, settings: ChangeSettings) -> Self:
        senses, unit = StoredSenses.open(comparison.store), comparison.timeline.chart_unit
        basis = _basis(senses, settings)
        if basis == "senses":
            return cls(basis, None, None, unit, comparison.are_periods)
        read = _encoder(senses) if basis == "encoder" else _counts(senses)
        sides = [sample_text(comparison, side, _BACKGROUND[basis]) for side in comparison.sides]
        return cls(basis, read, Background.of(_sample(sides, read, unit)), unit, comparison.are_periods)

    def rank(self, word: str, sides: list[pa.Table]) -> RankedWord | None:
        sizes = {"earlier_contexts": len(sides[0]), "later_contexts": len(sides[1])}
        if min(sizes.values()) < 2:
            return None
        sample = _sample(sides, self.read, self.unit)
        if self.basis == "encoder":  # tags mostly come from counts, and would only blur what the encoder sees
            sample = sample._replace(senses=None)
        score, low, high = np.round(measure_change(sample, self.background), _DECIMALS).tolist()
        turn = time_of_change(sample, self.background) if self.are_periods else None
        when = period_name(turn, self.unit) if turn else None
        return RankedWord(word=word, score=score, low=low, high=high, when=when, **sizes)


def _basis(senses: StoredSenses, settings: ChangeSettings) -> Basis:
    has = {"encoder": senses.method == "encoder", "counts": "space" in senses.result.recipe.settings}
    possible = [basis for basis in _BEST_FIRST if has.get(basis, True)]
    if settings.rank_by == "auto":
        return possible[0]
    if settings.rank_by not in possible:
        method = "--preset encoder-fast" if settings.rank_by == "encoder" else "the default method"
        raise InputError(f"--rank-by {settings.rank_by} needs senses that were induced with {method}")
    return settings.rank_by


def _counts(senses: StoredSenses) -> _Read:
    stored = StoredSpace.kept_by(senses)
    reader = PassageReader(stored.tokenizer, stored.load())
    return lambda passages: unit(reader.contexts(passages, "").vectors[:, : reader.space.width])


def _encoder(senses: StoredSenses) -> _Read:
    reader = senses.result.settings(EncoderIdentity).load()

    def read(passages: pa.Table) -> np.ndarray:
        columns = passages.select(PASSAGES.names).to_pydict().values()
        readings = reader.read(list(map(Passage, *columns)))
        return reader.vectors(readings, reader.background(readings))

    return read


def _uses(comparison: Comparison, words: list[str], size: int) -> Iterator[tuple[str, list[pa.Table]]]:
    """Each word with its uses on each of `Comparison.sides`."""
    step = max(1, _USES_AT_A_TIME // size)
    for first in range(0, len(words), step):
        kinds = dict.fromkeys(words[first : first + step], ANY)
        sides = [by_word(sample_uses(comparison, side, kinds, size)) for side in comparison.sides]
        yield from ((word, [side.get(word, USES.empty_table()) for side in sides]) for word in kinds)


def _sample(sides: list[pa.Table], read: _Read | None, unit: Unit) -> DatedUses:
    uses = pa.concat_tables(sides)
    return DatedUses(
        vectors=read(uses) if read else None,
        senses=np.unique(uses["sense"].to_numpy(), return_inverse=True)[1],
        sides=np.repeat(np.arange(len(sides)), list(map(len, sides))),
        documents=uses["doc_key"].to_numpy(),
        periods=period_starts(uses["date"].to_numpy(), unit),
    )
