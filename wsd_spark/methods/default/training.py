"""A word space from texts that fit in memory, by the same counts and SVD as a store's.

A few thousand instances are too little text for a store's settings: most of their pairs occur once. So
there every pair counts, the window is wider, and words that begin alike share their vectors.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.pairs import PairRule, count_pairs
from wsd_spark.linalg.svd import truncated_svd
from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.space import WordSpace, topic_width
from wsd_spark.settings.counting import CountSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.induction import ADJACENT_COUNTS, ADJACENT_EMBEDDING
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.vectors.weighting import word_matrix

_LITTLE_TEXT = 2_000_000  # tokens
_COUNTS_OF_LITTLE_TEXT = CountSettings(window=REACH + 1, min_count=1)
_STEM = r"^(\pL{5})\pL+$"


def train_space(
    texts: Sequence[str], tokenizer: Tokenizer, stop_words: StopWords, *, seed: int = 0
) -> WordSpace:
    """The word space of the distinct ``texts``, whatever their order."""
    tokens = tokenizer.tokenize(sorted(set(texts)))
    counts = tokens.word_counts()
    by_spelling = np.array(pc.sort_indices(tokens.words), np.int64)
    by_rank = by_spelling[np.argsort(-counts[by_spelling], kind="stable")]
    words, total = tokens.words.take(by_rank), int(counts.sum())
    stop = stop_words.mask(words, keep_case=tokenizer.keep_case)
    if total < _LITTLE_TEXT:
        counting, counted_as = _COUNTS_OF_LITTLE_TEXT, _first_with_stem(words, stop)
    else:
        counting, counted_as = CountSettings(), np.arange(len(words))
    ids = np.append(counted_as[np.argsort(by_rank)], BREAK).astype(np.int32)[tokens.ids]

    topic, _ = _embed(ids, stop, counting, EmbedSettings(dimensions=topic_width(total)), seed)
    first, second = _embed(ids, np.zeros_like(stop), ADJACENT_COUNTS, ADJACENT_EMBEDDING, seed)
    rows = counted_as[: len(topic)]
    vectors = {"topic": topic[rows], "first": first[rows], "second": second[rows]}
    return WordSpace.build(words, counts[by_rank], total, stop, vectors)


def _first_with_stem(words: pa.Array, stop: np.ndarray) -> np.ndarray:
    """For each word, the first that has the same five letters at its start. Stop words stay apart."""
    stems = np.array(pc.replace_substring_regex(words, _STEM, r"\1").dictionary_encode().indices)
    own = np.where(stop, -1 - np.arange(len(stems)), stems)
    _, firsts, kinds = np.unique(own, return_index=True, return_inverse=True)
    return firsts[kinds]


def _embed(
    ids: np.ndarray, stop: np.ndarray, counting: CountSettings, embedding: EmbedSettings, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    pairs = count_pairs(ids, PairRule(counting.window, counting.ordered, stop), min_count=counting.min_count)
    size = min(len(stop), embedding.rows)
    matrix = word_matrix(pairs, weighting=embedding.weighting, shape=(size, size))
    left, values, right = truncated_svd(matrix, embedding.dimensions or size, seed=seed)
    scale = np.sqrt(values, dtype=np.float32)
    return left * scale, right * scale
