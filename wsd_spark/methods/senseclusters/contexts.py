"""Contexts as one stream of word ids, and the vocabulary behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd_spark.counts.pairs import PairRule
from wsd_spark.instances import Instance
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer, Tokens

NO_HEAD = -1


@dataclass(frozen=True)
class ContextWords:
    """The words that ids stand for. No form of the target is a stop word."""

    words: pa.Array
    is_stop: np.ndarray
    is_target: np.ndarray
    stop_mode: Literal["or", "and"]

    def __len__(self) -> int:
        return len(self.words)

    def pair_rule(
        self, *, window: int, ordered: bool, stop_mode: Literal["or", "and"] | None = None
    ) -> PairRule:
        return PairRule(window, ordered, self.is_stop, stop_mode or self.stop_mode)


@dataclass(frozen=True)
class ContextStream:
    """Word ids, with BREAK at the end of each context, and each token's distance in words from the head.

    The head's own tokens are at distance 0. BREAK, and the tokens of a headless context, have ``NO_HEAD``.
    """

    ids: np.ndarray
    distances: np.ndarray
    vocabulary: ContextWords

    def __len__(self) -> int:
        return int((self.ids == BREAK).sum())

    @cached_property
    def rows(self) -> np.ndarray:
        """The context of each token."""
        is_break = self.ids == BREAK
        return np.cumsum(is_break) - is_break

    @property
    def is_content(self) -> np.ndarray:
        """Which tokens are neither stop words, nor the target, nor BREAK."""
        return np.append(~(self.vocabulary.is_stop | self.vocabulary.is_target), False)[self.ids]

    def select(self, wanted: np.ndarray) -> Self:
        """The contexts for which ``wanted`` is true."""
        return self._keep_tokens(wanted[self.rows])

    def within(self, scope: int | None) -> Self:
        """Without the words more than ``scope`` from the head."""
        return self if scope is None else self._keep_tokens(self.distances <= scope)

    def word_counts(self) -> np.ndarray:
        return np.bincount(self.ids[self.ids != BREAK], minlength=len(self.vocabulary))

    def bags(self, tokens: np.ndarray | bool = True) -> sparse.csr_array:
        """How often each word is in each context, among the ``tokens`` that are true: (contexts, words)."""
        counted = np.flatnonzero((self.ids != BREAK) & tokens)
        return self.tally(counted, self.ids[counted], len(self.vocabulary))

    def count_words(self, words: np.ndarray) -> sparse.csr_array:
        """``bags`` for just ``words``. The target alone says nothing, so it counts only beside another."""
        counts = self.bags()[:, words]
        has_other = counts @ ~self.vocabulary.is_target[words] > 0
        return sparse.diags_array(has_other.astype(np.float32), format="csr") @ counts

    def tally(self, positions: np.ndarray, columns: np.ndarray, n_columns: int) -> sparse.csr_array:
        """A count for each context and column, from the columns of the tokens at ``positions``."""
        cells = self.rows[positions].astype(np.int32), columns.astype(np.int32)
        return sparse.csr_array((np.ones(len(positions), np.float32), cells), shape=(len(self), n_columns))

    def _keep_tokens(self, kept: np.ndarray) -> Self:
        return replace(self, ids=self.ids[kept], distances=self.distances[kept])


def read_contexts(
    instances: Sequence[Instance], tokenizer: Tokenizer, stop_words: StopWords
) -> ContextStream:
    """One context for each instance. The target's forms are the words found in the heads."""
    # The tokenizer ends a context at a newline, and takes several in a row as one.
    tokens = tokenizer.tokenize([instance.text.replace("\n", " ") + " " for instance in instances])
    distances = _distances(tokens, np.array([instance.head or (0, 0) for instance in instances]))
    is_target = np.zeros(len(tokens.words), dtype=bool)
    is_target[tokens.ids[distances == 0]] = True
    is_stop = stop_words.mask(tokens.words, keep_case=tokenizer.keep_case)
    # The "the" of a head such as "on the line" is no form of the target, but a head that is only "can" is.
    content = is_target & ~is_stop
    text = np.searchsorted(tokens.text_bounds, np.flatnonzero(distances == 0), side="right") - 1
    alone = tokens.ids[distances == 0][np.bincount(text)[text] == 1]
    content[alone] = True
    return ContextStream(
        tokens.ids, distances, ContextWords(tokens.words, is_stop & ~content, content, stop_words.mode)
    )


def _distances(tokens: Tokens, heads: np.ndarray) -> np.ndarray:
    """``heads`` (texts, 2) are ranges of characters, empty where a text has none."""
    positions = np.arange(len(tokens.ids))
    text, starts, ends = tokens.locate(positions)
    first = tokens.text_bounds[:-1] + np.bincount(text, ends <= heads[text, 0])
    last = tokens.text_bounds[:-1] + np.bincount(text, starts < heads[text, 1]) - 1
    distances = np.maximum(np.maximum(first[text] - positions, positions - last[text]), 0).astype(np.int32)
    distances[(tokens.ids == BREAK) | (heads[text, 1] == 0)] = NO_HEAD
    return distances
