"""A store's count sets as global training for SenseClusters' methods."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd_spark.counts.pairs import PairRule, PairTable, count_pairs
from wsd_spark.counts.stored import CountSet
from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.words import WordVectors
from wsd_spark.store.store import Snapshot
from wsd_spark.vectors.stored import read_vectors, read_words

_ADJACENT = 2
_MAX_WORDS_TO_COUNT = 100_000_000  # about 2 GB


@dataclass(frozen=True)
class StoreCounts:
    """The count set ``name``, read a shard at a time.

    A method may want pairs with order where the set has none, or the reverse. They come from the set most
    like it; in a small corpus that has no such set, adjacent pairs are counted here.
    """

    store: Snapshot
    name: str

    @cached_property
    def chosen(self) -> CountSet:
        return CountSet.open(self.store, self.name)

    @property
    def words(self) -> pa.Array:
        return self.chosen.tokens.vocabulary.words

    @property
    def word_counts(self) -> np.ndarray:
        return self.chosen.tokens.vocabulary.counts

    @property
    def fingerprints(self) -> list[str]:
        """Of every count set that may be read."""
        return [
            found.result.fingerprint
            for ordered in (False, True)
            if (found := self._set_with(ordered=ordered))
        ]

    def window(self, *, ordered: bool) -> int:
        count_set = self._set_with(ordered=ordered)
        return count_set.settings.window if count_set else _ADJACENT

    def pair_tables(self, *, ordered: bool) -> Iterable[PairTable]:
        count_set = self._set_with(ordered=ordered)
        return map(count_set.pairs, count_set.shards) if count_set else [self._counted_here]

    def word_vectors(self) -> WordVectors:
        """The vectors that `embed` made from this set, without those of stop words."""
        folder, tables = self.store.folder, self.store.result(f"vectors/{self.name}").tables
        words, vectors = read_words(folder, tables["words"]).words, read_vectors(folder, tables["vectors"])
        is_stop = self.chosen.stop_words.mask(words, keep_case=self.chosen.settings.keep_case)
        return WordVectors.of(words.to_pylist(), vectors, ~is_stop)

    def _set_with(self, *, ordered: bool) -> CountSet | None:
        chosen = self.chosen
        if chosen.settings.ordered == ordered:
            return chosen
        names = sorted(
            name.removeprefix("counts/") for name in self.store.manifest.results if name.startswith("counts/")
        )
        alike = [
            other
            for other in (CountSet.open(self.store, name) for name in names)
            if other.settings.ordered == ordered
            and (other.tokens, other.stop_words) == (chosen.tokens, chosen.stop_words)
        ]
        return min(alike, key=lambda other: abs(other.settings.window - chosen.settings.window), default=None)

    @cached_property
    def _counted_here(self) -> PairTable:
        tokens, stop_words, settings = self.chosen.tokens, self.chosen.stop_words, self.chosen.settings
        if self.word_counts.sum() > _MAX_WORDS_TO_COUNT:
            order = "unordered" if settings.ordered else "ordered"
            raise InputError(
                f"this method needs {order} pairs with the tokens and stop words of the set {self.name!r}: "
                f"wsd-spark count --out {self.store.folder.url} --set {order} --{order} --window 2"
            )
        is_stop = stop_words.mask(self.words, keep_case=settings.keep_case)
        rule = PairRule(_ADJACENT, not settings.ordered, is_stop, stop_words.mode)
        ids = np.concatenate([tokens.stream(part, tokens.vocabulary.index) for part in tokens.parts])
        return count_pairs(ids, rule, min_count=settings.min_count)
