"""From one word's instances to its labelled clusters."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_spark.clustering import UNCLUSTERED, Clustering
from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.instances.tasks import WordTask
from wsd_spark.methods.senseclusters.contexts import read_contexts
from wsd_spark.methods.senseclusters.dictionary import Definition, load_dictionary
from wsd_spark.methods.senseclusters.glosses import Glossary
from wsd_spark.methods.senseclusters.labels import Label, label_clusters
from wsd_spark.methods.senseclusters.method import Method
from wsd_spark.methods.senseclusters.training import CorpusCounts
from wsd_spark.settings.discrimination import DiscriminationSettings
from wsd_spark.text.stop_words import StopWords, load_stop_words
from wsd_spark.text.tokens import Tokenizer


@dataclass(frozen=True)
class WordClusters:
    """A word's instances and their clustering; for each cluster a label and, on request, a sense."""

    instances: list[Instance]
    clustering: Clustering
    labels: list[Label]
    senses: list[Definition | None]

    @property
    def word(self) -> str:
        return self.instances[0].word

    @property
    def n_unclustered(self) -> int:
        return int((self.clustering.labels == UNCLUSTERED).sum())

    def cluster_name(self, cluster: int) -> str:
        return f"{self.word}.{cluster + 1}"

    def key_rows(self) -> list[tuple[str, str, str]]:
        """The word, id and cluster name of each clustered instance."""
        return [
            (self.word, instance.instance_id, self.cluster_name(cluster))
            for instance, cluster in zip(self.instances, self.clustering.labels, strict=True)
            if cluster != UNCLUSTERED
        ]


@dataclass(frozen=True)
class Discriminator:
    """A method, and how text becomes tokens for it. It can be sent to a task."""

    method: Method
    tokenizer: Tokenizer
    stop_words: StopWords
    label_stop_words: StopWords | None = None

    @classmethod
    def load(
        cls,
        settings: DiscriminationSettings,
        tokenizer: Tokenizer,
        stop_words: StopWords,
        *,
        corpus: CorpusCounts | None,
        seed: int,
        opener: Opener,
        tally: Counter[str],
    ) -> Self:
        """The method of ``settings``, with the files that they name read."""
        glossary = None
        if settings.glosses or settings.name_senses:
            dictionary = load_dictionary(settings.dictionary, opener=opener, tally=tally)
            glossary = Glossary(dictionary, tokenizer, stop_words, settings.matching_language)
        for_labels = (
            load_stop_words(settings.label_stop_words, opener=opener, tokenizer=tokenizer)
            if settings.label_stop_words
            else None
        )
        return cls(Method(settings, corpus, glossary, seed), tokenizer, stop_words, for_labels)

    def cluster(self, task: WordTask) -> Clustering:
        """Clusters the instances of one word."""
        everything = task.instances + task.training
        contexts = read_contexts(everything, self.tokenizer, self.stop_words)
        return self.method.cluster(contexts, np.arange(len(everything)) >= len(task.instances))

    def describe(self, instances: list[Instance], clustering: Clustering) -> WordClusters:
        """Labels clusters, whichever method found them."""
        settings, glossary = self.method.settings, self.method.glossary
        contexts = read_contexts(instances, self.tokenizer, self.label_stop_words or self.stop_words)
        labels = label_clusters(contexts, clustering.labels, settings)
        if settings.name_senses and glossary:
            senses = glossary.name_clusters(instances[0].word, contexts, clustering.labels)
        else:
            senses = [None] * len(labels)
        return WordClusters(instances, clustering, labels, senses)
