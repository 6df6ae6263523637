"""The files of tokenised text and of count sets. A word's id is its row in the vocabulary.

Files never change, so a worker keeps the vocabulary-sized ones that it read last.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from wsd_spark.counts.nsp_patterns import CuttingTokenizer, with_patterns_read
from wsd_spark.counts.pairs import Marginals, PairTable
from wsd_spark.counts.runs import Run
from wsd_spark.counts.stored_spelling import spelling_of
from wsd_spark.counts.stored_tokens import read_tokens
from wsd_spark.settings.base import Settings
from wsd_spark.settings.counting import (
    DEFAULT_SET,
    CountSettings,
    SegmenterChoice,
    TextSettings,
    TokenSettings,
)
from wsd_spark.settings.given import Given
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.segmenter import require_segmenter
from wsd_spark.text.stop_words import StopWords, load_stop_words, named_languages
from wsd_spark.text.tokens import BREAK, Tokenizer, renumber
from wsd_spark.text.word_index import MISSING, WordIndex

_Text = TypeVar("_Text", bound=TextSettings)

_SEGMENTED_LANGUAGES = "chinese,japanese,thai,english"
_MOST_WORDS_HELD = 1 << 22  # a larger vocabulary is read piece by piece; these take 400 MB with their index
_WORDS_AT_A_TIME = 1 << 20


class StopList(Settings):
    """A recipe holds the stop list itself, since its file may change, or be gone when new text is tagged."""

    stop_list: StopWords


class Vocabulary:
    """Words and their counts, the most frequent first."""

    def __init__(self, table: pa.Table) -> None:
        self.words: pa.Array = table["word"].cast(pa.large_string()).combine_chunks()
        self.counts: np.ndarray = table["count"].to_numpy()

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)


@dataclass(frozen=True)
class TokenisedCorpus:
    """The corpus as streams of word ids, one for each file of the documents table."""

    folder: Folder
    result: Result

    @property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_for(self.result.settings(TokenSettings))

    @property
    def parts(self) -> list[DataFile]:
        return self.result.tables["tokens"]

    @property
    def n_words(self) -> int:
        return self.result.rows("vocabulary")

    @property
    def vocabulary(self) -> Vocabulary:
        return _read_vocabulary(self.folder, self.result.tables["vocabulary"][0])

    def most_frequent(self, n_words: int) -> Vocabulary:
        """The head of the vocabulary, read without the rest."""
        return Vocabulary(self.folder.read_head(self.result.tables["vocabulary"][0], n_words))

    def stream(self, part: DataFile, index: WordIndex) -> np.ndarray:
        """One part's tokens, numbered by ``index``."""
        ids, words = read_tokens(self.folder, part)
        return renumber(ids, words, index)

    def streams(self, parts: list[DataFile]) -> tuple[np.ndarray, pa.Array, Iterator[np.ndarray]]:
        """Ids and their words, among them all that ``parts`` have; and each part's tokens as such ids."""
        if self.n_words <= _MOST_WORDS_HELD:
            vocabulary = self.vocabulary
            streams = (self.stream(part, vocabulary.index) for part in parts)
            return np.arange(self.n_words), vocabulary.words, streams
        own, held = WordIndex(), [read_tokens(self.folder, part) for part in parts]
        places = [own.add(words) for _, words in held]
        ids = np.full(len(own), self.n_words, np.int32)
        for start, words in self._pieces():
            found = own.find(words)
            ids[found[found != MISSING]] = start + np.flatnonzero(found != MISSING)
        streams = (
            np.append(ids[place], np.int32(BREAK))[tokens]
            for (tokens, _), place in zip(held, places, strict=True)
        )
        is_known = ids < self.n_words
        return ids[is_known], own.words.filter(is_known), streams

    def words_for(self, *ids: np.ndarray) -> Callable[[np.ndarray], pa.Array]:
        """A function that spells any of these ``ids``."""
        if self.n_words <= _MOST_WORDS_HELD:
            return self.vocabulary.words.take
        is_wanted = np.zeros(self.n_words, bool)
        for some in ids:
            is_wanted[some] = True
        words = pa.concat_arrays(
            [words.filter(is_wanted[start : start + len(words)]) for start, words in self._pieces()]
        )
        rows = np.cumsum(is_wanted, dtype=np.int32)
        return lambda some: words.take(rows[some] - 1)

    def _pieces(self) -> Iterator[tuple[int, pa.Array]]:
        """The vocabulary's words, each piece with its first id."""
        start = 0
        for batch in self.folder.read_batches(
            self.result.tables["vocabulary"][0], _WORDS_AT_A_TIME, ["word"]
        ):
            yield start, batch["word"].cast(pa.large_string())
            start += len(batch)


@dataclass(frozen=True)
class CountSet:
    """Unpruned pair counts in shards, with their marginals."""

    tokens: TokenisedCorpus
    result: Result

    @classmethod
    def open(cls, store: Snapshot, name: str) -> "CountSet":
        return cls.of(store, store.result(f"counts/{name}"))

    @classmethod
    def of(cls, store: Snapshot, result: Result) -> "CountSet":
        return cls(TokenisedCorpus(store.folder, store.manifest.source(result, "tokens")), result)

    @property
    def settings(self) -> CountSettings:
        """All but the stop list, which is in `stop_words`."""
        return self.result.settings(CountSettings)

    @property
    def stop_words(self) -> StopWords:
        return self.result.settings(StopList).stop_list

    @property
    def n_listed(self) -> int:
        return self.result.rows("pairs")

    @property
    def shards(self) -> list[DataFile]:
        return self.result.tables["runs"]

    def pairs(self, shard: DataFile) -> PairTable:
        """The pairs of one shard that reach the set's minimum count."""
        return read_pairs(self.tokens.folder, shard, self.result.tables["marginals"][0], self.settings)


def tokenizer_for(settings: TokenSettings) -> Tokenizer:
    """For settings whose pattern files have been read."""
    shared = settings.token_pattern, settings.keep_case, settings.word_rules, settings.dotless_i
    segments = settings.segmenter != "none"
    if settings.nontoken_pattern:
        return CuttingTokenizer(
            *shared, segments, settings.negations, nontoken_pattern=settings.nontoken_pattern
        )
    return Tokenizer(*shared, segments, settings.negations)


def read_pairs(folder: Folder, shard: DataFile, marginals: DataFile, settings: CountSettings) -> PairTable:
    run = Run.unpack(folder.read_bytes(shard))
    totals = _read_marginals(folder, marginals)
    return PairTable.of(
        run, totals, ordered=settings.ordered, min_count=max(settings.min_count, settings.remove)
    )


def write_marginals(folder: Folder, name: str, marginals: Marginals) -> DataFile:
    arrays = {
        "as_first": marginals.as_first,
        "as_second": marginals.as_second,
        "total": np.array([marginals.total]),
    }
    return folder.write_arrays(name, arrays, rows=len(marginals.as_first), compress=True)


def sum_marginals(folder: Folder, files: list[DataFile]) -> Marginals:
    marginals = Marginals.zeros(files[0].rows)
    for file in files:
        as_first, as_second, total = folder.read_arrays(file, ["as_first", "as_second", "total"])
        marginals.as_first += as_first
        marginals.as_second += as_second
        marginals.total += int(total[0])
    return marginals


@lru_cache(maxsize=1)
def _read_marginals(folder: Folder, file: DataFile) -> Marginals:
    return sum_marginals(folder, [file])


@lru_cache(maxsize=2)  # an update reads the old and the new one
def _read_vocabulary(folder: Folder, file: DataFile) -> Vocabulary:
    return Vocabulary(folder.read_table(file))


def read_count_settings(
    given: Given, store: Snapshot, count_set: str = DEFAULT_SET, *, new_corpus: bool = False
) -> tuple[CountSettings, StopWords]:
    """With the content of the files that they name, so that a rerun notices when it changes.

    Unless the user asks for others, the store keeps its rules for words, and its corpus its segmenter.
    """
    kept: dict[str, Any] = {"word_rules": spelling_of(store, count_set).word_rules}
    if not new_corpus:
        kept |= dict(store.result("corpus").settings(SegmenterChoice))
    return read_text_settings(given, CountSettings, kept)


def read_text_settings(given: Given, group: type[_Text], kept: Mapping[str, Any]) -> tuple[_Text, StopWords]:
    """The same for any group with a stop list. ``kept`` values stand in for those that were not given."""
    implied = {name: value for name, value in kept.items() if name not in given}
    settings = with_patterns_read(given.get(group), opener=given.opener()).model_copy(update=implied)
    if settings.segmenter != "none" and "stop_words" not in given:
        settings = settings.model_copy(update={"stop_words": _SEGMENTED_LANGUAGES})
    if settings.word_rules > 1:
        languages = named_languages(settings.stop_words)
        needed = {"dotless_i": languages[:1] == ["turkish"], "negations": "english" in languages}
        unsaid = {name: value for name, value in needed.items() if name not in given and name not in kept}
        settings = settings.model_copy(update=unsaid)
    if settings.segmenter != "none":
        require_segmenter()
    return settings, load_stop_words(
        settings.stop_words, opener=given.opener(), tokenizer=tokenizer_for(settings)
    )
