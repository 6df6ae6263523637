"""First-order features: each kind is chosen in the training data, and then counted in any contexts."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import sparse

from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.association import ScoredPairs, significant_pairs
from wsd_spark.methods.senseclusters.contexts import ContextStream, ContextWords
from wsd_spark.methods.senseclusters.training import Training
from wsd_spark.settings.discrimination import FeatureKind, FeatureSettings
from wsd_spark.text.tokens import BREAK

# Gives the count of each feature in each context: (contexts, features).
FeatureCounter: TypeAlias = Callable[[ContextStream], sparse.csr_array]


def choose_features(
    vocabulary: ContextWords, training: Training, settings: FeatureSettings
) -> FeatureCounter:
    """The features of the kind that ``settings`` name, for contexts with this ``vocabulary``."""
    return _KINDS[settings.features](vocabulary, training, settings)


def within_context_limits(counts: sparse.csr_array, settings: FeatureSettings) -> np.ndarray:
    """Which columns of ``counts`` (contexts, features) are in neither too few contexts nor too many."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    return (spread >= settings.min_contexts) & (spread <= (settings.max_contexts or np.inf))


def _unigrams(vocabulary: ContextWords, training: Training, settings: FeatureSettings) -> FeatureCounter:
    return partial(ContextStream.count_words, words=_frequent_words(vocabulary, training, settings))


def _pairs(
    vocabulary: ContextWords, training: Training, settings: FeatureSettings, *, ordered: bool
) -> FeatureCounter:
    pairs = significant_pairs(training.pairs(np.arange(len(vocabulary)), ordered=ordered), settings)
    return partial(_count_pairs, pairs, training.window(ordered=ordered))


def _target_cooccurrences(
    vocabulary: ContextWords, training: Training, settings: FeatureSettings
) -> FeatureCounter:
    words, window = _words_at(1, vocabulary, training, settings), training.window(ordered=False)
    return lambda contexts: contexts.bags((contexts.distances > 0) & (contexts.distances < window))[:, words]


def _kth_order(vocabulary: ContextWords, training: Training, settings: FeatureSettings) -> FeatureCounter:
    return partial(
        ContextStream.count_words,
        words=_words_at(settings.cooccurrence_order, vocabulary, training, settings),
    )


def _mix(vocabulary: ContextWords, training: Training, settings: FeatureSettings) -> FeatureCounter:
    words = np.union1d(
        _frequent_words(vocabulary, training, settings), _words_at(2, vocabulary, training, settings)
    )
    count_bigrams = _pairs(vocabulary, training, settings, ordered=True)
    return lambda contexts: sparse.hstack(
        [contexts.count_words(words), count_bigrams(contexts)], format="csr"
    )


_KINDS: dict[FeatureKind, Callable[[ContextWords, Training, FeatureSettings], FeatureCounter]] = {
    "unigrams": _unigrams,
    "bigrams": partial(_pairs, ordered=True),
    "cooccurrences": partial(_pairs, ordered=False),
    "target-cooccurrences": _target_cooccurrences,
    "kth-order": _kth_order,
    "mix": _mix,
}


def _frequent_words(vocabulary: ContextWords, training: Training, settings: FeatureSettings) -> np.ndarray:
    frequent = training.word_counts()[: len(vocabulary)] >= settings.min_frequency
    return np.flatnonzero(frequent & ~vocabulary.is_stop & ~(vocabulary.is_target & settings.exclude_target))


def _words_at(
    steps: int, vocabulary: ContextWords, training: Training, settings: FeatureSettings
) -> np.ndarray:
    """The words whose shortest path to the target, through significant co-occurrences, is this long."""
    seen = frontier = np.flatnonzero(vocabulary.is_target)
    if not len(seen):
        raise InputError(
            f"{settings.features} features need a target, and these texts have none marked; "
            "name it with --instance-word, or use --features unigrams or bigrams"
        )
    for _ in range(steps):
        first, second, _, _ = significant_pairs(training.pairs(frontier, ordered=False), settings)
        reached = np.union1d(second[np.isin(first, frontier)], first[np.isin(second, frontier)])
        frontier, seen = np.setdiff1d(reached, seen), np.union1d(seen, reached)
    return frontier[frontier < len(vocabulary)]


def _count_pairs(pairs: ScoredPairs, window: int, contexts: ContextStream) -> sparse.csr_array:
    n_words, ids, rows = len(contexts.vocabulary), contexts.ids.astype(np.int64), contexts.rows
    possible = np.maximum(pairs.first, pairs.second) < n_words
    keys = np.sort(pairs.first[possible].astype(np.int64) * n_words + pairs.second[possible])
    counts = sparse.csr_array((len(contexts), len(keys)), dtype=np.float32)
    for distance in range(1, window if len(keys) else 0):
        starts = np.flatnonzero((rows[:-distance] == rows[distance:]) & (ids[distance:] != BREAK))
        first, second = ids[starts], ids[starts + distance]
        if not pairs.ordered:
            first, second = np.minimum(first, second), np.maximum(first, second)
        seen = first * n_words + second
        columns = np.minimum(np.searchsorted(keys, seen), len(keys) - 1)
        found = keys[columns] == seen
        counts += contexts.tally(starts[found], columns[found], len(keys))
    return counts
