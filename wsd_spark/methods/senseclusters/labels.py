"""Labels of clusters: the bigrams that describe each, and the bigrams and words that set it apart."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.counts.pairs import count_pairs
from wsd_spark.methods.senseclusters.association import significant_pairs
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.settings.discrimination import FeatureSettings, LabelSettings


@dataclass(frozen=True)
class Label:
    """A cluster's top-ranked bigrams, those of them in no other cluster's list, and its typical words."""

    descriptive: list[str]
    discriminating: list[str]
    words: list[str]


def label_clusters(contexts: ContextStream, clusters: np.ndarray, settings: LabelSettings) -> list[Label]:
    """A label for each cluster, given the cluster of each context."""
    vocabulary = contexts.vocabulary
    presence = contexts.bags(contexts.is_content).sign()
    everywhere = presence.sum(axis=0)
    bigrams, words = [], []
    for cluster in range(clusters.max() + 1):
        members = clusters == cluster
        bigrams.append(_top_bigrams(contexts.select(members), settings))
        ranked = _typical(presence[members].sum(axis=0), everywhere, members, settings)
        words.append(vocabulary.words.take(ranked).to_pylist())
    lists_with = Counter(bigram for top in bigrams for bigram in top)
    return [
        Label(top, [bigram for bigram in top if lists_with[bigram] == 1], typical)
        for top, typical in zip(bigrams, words, strict=True)
    ]


def _top_bigrams(contexts: ContextStream, settings: LabelSettings) -> list[str]:
    vocabulary = contexts.vocabulary
    pairs = significant_pairs(
        count_pairs(contexts.ids, vocabulary.pair_rule(window=settings.label_window, ordered=True)),
        FeatureSettings(association=settings.label_association, min_frequency=settings.label_min_frequency),
    )
    best = np.lexsort((pairs.second, pairs.first, -pairs.scores))[: settings.label_count]
    return [f"{vocabulary.words[pairs.first[i]]} {vocabulary.words[pairs.second[i]]}" for i in best]


def _typical(
    inside: np.ndarray, everywhere: np.ndarray, members: np.ndarray, settings: LabelSettings
) -> np.ndarray:
    """The words most drawn to a cluster by G², from the number of contexts that have each."""
    table = inside, everywhere, members.sum(), len(members)
    order = np.lexsort((-inside, -log_likelihood(*table)))
    return order[((inside >= settings.label_min_frequency) & (excess(*table) >= 0))[order]][
        : settings.label_count
    ]
