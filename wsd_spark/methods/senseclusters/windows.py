"""A method applied to the windows of word ids that `induce` samples from a corpus."""

import numpy as np
import pyarrow as pa

from wsd_spark.methods.senseclusters.contexts import NO_HEAD, ContextStream, ContextWords
from wsd_spark.methods.senseclusters.discriminator import Discriminator
from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.description import FoundSenses, describe_senses
from wsd_spark.senses.space import WordSpace
from wsd_spark.text.tokens import BREAK

# Windows do not spell out words that are too rare for a vector. No token has a space, so these are no words.
_STAND_INS = pa.array(["a rare word", "a rare target"], pa.large_string())
_DISTANCES = np.abs(np.arange(-REACH, REACH + 1))


def discriminate_senses(windows: np.ndarray, space: WordSpace, discriminator: Discriminator) -> FoundSenses:
    """The clusters that the method finds, described and made into a tagger as the default method's are."""
    contexts = window_contexts(windows, space.words, discriminator)
    found = discriminator.method.cluster(contexts, np.zeros(len(windows), dtype=bool))
    return describe_senses(Contexts.of(windows, space), found.labels)


def window_contexts(windows: np.ndarray, words: pa.Array, discriminator: Discriminator) -> ContextStream:
    """``windows`` (n, 2 * REACH + 1) of positions in ``words``, over just the words that they use."""
    rare_word, rare_target = len(words), len(words) + 1
    windows = np.where(windows < len(words), windows, np.where(_DISTANCES, rare_word, rare_target))
    used = np.unique(windows[windows != BREAK])
    spellings = pa.concat_arrays([words.cast(pa.large_string()), _STAND_INS]).take(used)
    stop_words = discriminator.stop_words
    is_stop = stop_words.mask(spellings, keep_case=discriminator.tokenizer.keep_case) | (used == rare_word)
    is_target = np.isin(used, windows[:, REACH])

    ids = np.where(windows == BREAK, BREAK, np.searchsorted(used, windows))
    ids = np.column_stack([ids, np.full(len(ids), BREAK)]).astype(np.int32)
    distances = np.broadcast_to(np.append(_DISTANCES, NO_HEAD), ids.shape)
    kept = (ids != BREAK) | (distances == NO_HEAD)
    return ContextStream(
        ids[kept], distances[kept], ContextWords(spellings, is_stop & ~is_target, is_target, stop_words.mode)
    )
