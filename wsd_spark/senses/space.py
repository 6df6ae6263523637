"""What a corpus knows of its words, in the form in which the method reads it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.settings.induction import TOPIC_DIMENSIONS

# A word of this frequency counts half (Arora, Liang and Ma 2017).
_HALF_WEIGHT_FREQUENCY = 1e-3
# A smaller corpus fills fewer dimensions with more than noise: 72 at 2.6M tokens, and all 160 at 65M.
_WIDTH_PER_FOURTH_ROOT, _LEAST_WIDTH = 1.8, 36
_COMMON_WORDS = 15_000  # rarer words make poor substitutes
ROUNDING = 1e-5


@dataclass(frozen=True)
class WordSpace:
    """The N most frequent words, whose ids are their ranks.

    Every array is float32 and has one more row, of zeros, so that the id -1 stands for no word.
    """

    words: pa.Array
    total_tokens: int
    frequencies: np.ndarray  # share of all tokens
    weights: np.ndarray  # how much a word tells of a context's topic; 0 for stop words, numbers and initials
    topic: np.ndarray  # unit vectors: the words that it occurs near
    first: np.ndarray  # unit vectors: the words that come right after it
    second: np.ndarray  # unit vectors: the words that come right before it

    def __len__(self) -> int:
        return len(self.words)

    @property
    def width(self) -> int:
        """The dimensions of a topic and a frame together."""
        return self.topic.shape[1] + self.first.shape[1] + self.second.shape[1]

    @cached_property
    def spellings(self) -> list[str]:
        """`words`, for picking a few at a time."""
        return self.words.to_pylist()

    @cached_property
    def common_vectors(self) -> np.ndarray:
        """For each of the commonest words its topic, first and second, end to end."""
        return np.hstack(
            [table[: min(len(self), _COMMON_WORDS)] for table in (self.topic, self.first, self.second)]
        )

    @cached_property
    def rough_frames(self) -> np.ndarray:
        """Their first and second as int8 columns, which stay in the cache from word to word."""
        frames = self.common_vectors[:, self.topic.shape[1] :].T
        return np.ascontiguousarray(np.rint(127 * frames), np.int8)

    @classmethod
    def build(
        cls,
        words: pa.Array,
        counts: np.ndarray,
        total_tokens: int,
        stop: np.ndarray,
        vectors: Mapping[str, np.ndarray],
    ) -> Self:
        """``vectors`` has the "topic", "first" and "second" of `wsd_spark.settings.induction`, each (N, d).

        ``words``, ``counts`` and ``stop`` may run on past N.
        """
        size = len(vectors["topic"])
        words = words[:size]
        frequencies = counts[:size] / max(total_tokens, 1)
        weights = _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + frequencies) * ~stop[:size]
        width = topic_width(total_tokens)
        topic = _without_common_direction(vectors["topic"][:, :width], frequencies * weights)
        # Years, amounts and initials occur around every word, and would make senses of their own.
        is_filler = np.array(pc.match_substring_regex(words, r"^(\pN|\p{Latin}$)"), dtype=bool)
        weights *= ~is_filler & topic.any(axis=1)
        first, second = (
            _without_common_direction(side[:size, :width], frequencies[: len(side)])
            for side in (vectors["first"], vectors["second"])
        )
        return cls(
            words,
            total_tokens,
            *(_padded(array, size) for array in (frequencies, weights, topic, first, second)),
        )


def topic_width(total_tokens: int) -> int:
    """How many dimensions are read of the vectors from a corpus of this size."""
    return min(TOPIC_DIMENSIONS, max(_LEAST_WIDTH, int(_WIDTH_PER_FOURTH_ROOT * total_tokens**0.25)))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1 along the last axis. What is zero but for rounding becomes zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors * ((lengths > ROUNDING) / np.maximum(lengths, ROUNDING)).astype(vectors.dtype)


def _without_common_direction(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    vectors = unit(vectors)
    common = unit(weights @ vectors).astype(np.float32)
    return unit(vectors - np.outer(vectors @ common, common))


def _padded(array: np.ndarray, size: int) -> np.ndarray:
    padded = np.zeros((size + 1, *array.shape[1:]), np.float32)
    padded[: min(size, len(array))] = array[:size]
    return padded
