"""Where features are learnt: from contexts at hand (local), or from the counts of a large corpus (global)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from wsd_spark.counts.pairs import Marginals, PairTable, count_pairs
from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.contexts import ContextStream, ContextWords
from wsd_spark.settings.discrimination import FeatureSettings
from wsd_spark.text.word_index import WordIndex


class Training(Protocol):
    """Counts by the ids of the contexts' vocabulary. Words that only the training has get further ids."""

    @property
    def words(self) -> pa.Array: ...

    @property
    def contexts(self) -> ContextStream: ...

    def word_counts(self) -> np.ndarray: ...

    def window(self, *, ordered: bool) -> int: ...

    def pairs(self, touching: np.ndarray, *, ordered: bool) -> PairTable:
        """At least the pairs that have one of the words ``touching``."""


class CorpusCounts(Protocol):
    """The tables of a counted corpus, such as a store's."""

    @property
    def words(self) -> pa.Array: ...

    @property
    def word_counts(self) -> np.ndarray: ...

    def window(self, *, ordered: bool) -> int: ...

    def pair_tables(self, *, ordered: bool) -> Iterable[PairTable]:
        """All pairs, by position in ``words``, in one or more parts that share their marginals."""


class LocalTraining(NamedTuple):
    """Counts in training contexts, which may be the very contexts to cluster."""

    contexts: ContextStream
    settings: FeatureSettings

    @property
    def words(self) -> pa.Array:
        return self.contexts.vocabulary.words

    def word_counts(self) -> np.ndarray:
        return self.contexts.word_counts()

    def window(self, *, ordered: bool) -> int:
        return self.settings.feature_window

    def pairs(self, touching: np.ndarray, *, ordered: bool) -> PairTable:
        window, mode = self.settings.feature_window, self.settings.stop_mode
        return count_pairs(
            self.contexts.ids,
            self.contexts.vocabulary.pair_rule(window=window, ordered=ordered, stop_mode=mode),
        )


@dataclass(frozen=True)
class GlobalTraining:
    """Counts in a corpus, of which only the pairs that the contexts can use are held."""

    corpus: CorpusCounts
    vocabulary: ContextWords

    @property
    def words(self) -> pa.Array:
        return self._numbering[0]

    @property
    def contexts(self) -> ContextStream:
        raise InputError("LSA needs training contexts, and a count set has none: use --train, not --store")

    def word_counts(self) -> np.ndarray:
        return self._renumbered(self.corpus.word_counts)

    def window(self, *, ordered: bool) -> int:
        return self.corpus.window(ordered=ordered)

    def pairs(self, touching: np.ndarray, *, ordered: bool) -> PairTable:
        ids = self._numbering[1]
        wanted, parts = np.isin(ids, touching), []
        for table in self.corpus.pair_tables(ordered=ordered):
            kept = np.flatnonzero(wanted[table.first] | wanted[table.second])
            parts.append((ids[table.first[kept]], ids[table.second[kept]], table.n11[kept]))
        first, second, n11 = map(np.concatenate, zip(*parts, strict=True))
        if not ordered:
            first, second = np.minimum(first, second), np.maximum(first, second)
        as_first, as_second = map(self._renumbered, (table.marginals.as_first, table.marginals.as_second))
        return PairTable(first, second, n11, Marginals(as_first, as_second, table.npp), ordered)

    @cached_property
    def _numbering(self) -> tuple[pa.Array, np.ndarray]:
        """The contexts' words followed by the corpus's others, and the place there of each corpus word."""
        index = WordIndex(self.vocabulary.words)
        ids = index.add(self.corpus.words)
        return index.words, ids

    def _renumbered(self, by_corpus_id: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(self.words), np.int64)
        counts[self._numbering[1]] = by_corpus_id
        return counts
