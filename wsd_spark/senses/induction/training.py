"""A word space from texts that fit in memory, by the same counts and SVD as a store's."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from wsd_spark.counts.pairs import PairRule, count_pairs
from wsd_spark.counts.weighting import word_matrix
from wsd_spark.linalg.svd import truncated_svd
from wsd_spark.senses.induction.space import WordSpace
from wsd_spark.settings.counting import CountSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.induction import ADJACENT_COUNTS, ADJACENT_EMBEDDING, TOPIC_DIMENSIONS
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer


def train_space(
    texts: Sequence[str], tokenizer: Tokenizer, stop_words: StopWords, *, seed: int = 0
) -> WordSpace:
    """The word space of the distinct ``texts``, whatever their order."""
    tokens = tokenizer.tokenize(sorted(set(texts)))
    counts = tokens.word_counts()
    by_spelling = np.array(pc.sort_indices(tokens.words), np.int64)
    by_rank = by_spelling[np.argsort(-counts[by_spelling], kind="stable")]
    ids = np.append(np.argsort(by_rank), BREAK).astype(np.int32)[tokens.ids]
    words = tokens.words.take(by_rank)
    stop = stop_words.mask(words, keep_case=tokenizer.keep_case)

    topic, _ = _embed(ids, stop, CountSettings(), EmbedSettings(dimensions=TOPIC_DIMENSIONS), seed)
    first, second = _embed(ids, np.zeros_like(stop), ADJACENT_COUNTS, ADJACENT_EMBEDDING, seed)
    vectors = {"topic": topic, "first": first, "second": second}
    return WordSpace.build(words, counts[by_rank], int(counts.sum()), stop, vectors)


def _embed(
    ids: np.ndarray, stop: np.ndarray, counting: CountSettings, embedding: EmbedSettings, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    pairs = count_pairs(ids, PairRule(counting.window, counting.ordered, stop), min_count=counting.min_count)
    size = min(len(stop), embedding.rows)
    matrix = word_matrix(pairs, weighting=embedding.weighting, shape=(size, size))
    left, values, right = truncated_svd(matrix, embedding.dimensions or size, seed=seed)
    scale = np.sqrt(values, dtype=np.float32)
    return left * scale, right * scale
