"""Words, not contexts, as the things to compare: clusters of words, and a word's nearest neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process

from wsd_spark.clustering import UNCLUSTERED, check_size, cluster
from wsd_spark.clustering.similarity import Matrix, similarities, unit_rows
from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.methods.senseclusters.matching import merge_spellings
from wsd_spark.methods.senseclusters.method import Method
from wsd_spark.settings.clustering import ClusteringSettings, Similarity


@dataclass(frozen=True)
class WordVectors:
    """Words that have a vector, the most frequent first, and their vectors."""

    words: list[str]
    vectors: Matrix

    @classmethod
    def of(cls, words: Sequence[str], vectors: Matrix, wanted: np.ndarray) -> Self:
        """Those of the ``wanted`` words whose vector is not zero."""
        rows = np.flatnonzero(wanted & ((vectors != 0).sum(axis=1) > 0))
        if not len(rows):
            raise InputError(
                "no word has a vector: no feature passes the cutoffs; use more text or lower them"
            )
        return cls([words[row] for row in rows.tolist()], vectors[rows])

    @classmethod
    def learn(cls, contexts: ContextStream, method: Method) -> Self:
        """The word vectors that ``method`` would build context vectors from."""
        contexts = merge_spellings(contexts, method.settings)
        (vectorizer,) = method.vectorizers(contexts, np.zeros(len(contexts), dtype=bool))
        counts, vocabulary = contexts.word_counts(), contexts.vocabulary
        ids = np.argsort(-counts, kind="stable")
        ids = ids[((counts >= method.settings.min_frequency) & ~vocabulary.is_stop)[ids]]
        return cls.of(
            vocabulary.words.take(ids).to_pylist(), vectorizer.word_vectors(ids), np.ones(len(ids), bool)
        )

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """The row of each distinct word. One that has no vector is an error."""
        row_of = {word: row for row, word in enumerate(self.words)}
        for word in words:
            if word not in row_of:
                near = ", ".join(
                    match[0] for match in process.extract(word, self.words, scorer=fuzz.ratio, limit=3)
                )
                raise InputError(
                    f"{word!r} has no vector: it is absent, rare or a stop word; nearest spellings: {near}"
                )
        return np.array([row_of[word] for word in dict.fromkeys(words)])

    def neighbours(self, row: int, *, count: int, measure: Similarity) -> list[tuple[str, float]]:
        """The other words most like the one in ``row``, with their similarity."""
        scores = similarities(self.vectors, self.vectors[[row]], measure)[:, 0]
        order = np.argsort(-scores, kind="stable")
        return [(self.words[other], float(scores[other])) for other in order[order != row][:count]]

    def cluster(self, rows: np.ndarray, settings: ClusteringSettings, *, seed: int) -> dict[int, list[str]]:
        """The words of each cluster, the most central first, and then any that are ``UNCLUSTERED``."""
        check_size(len(rows), settings, what="words")
        rows = np.sort(rows)
        found = cluster(self.vectors[rows], settings, seed=seed)
        clusters = {}
        for label in [*range(len(found.sizes)), UNCLUSTERED]:
            if len(members := rows[found.labels == label]):
                unit = unit_rows(self.vectors[members])
                order = np.argsort(-(unit @ unit.sum(axis=0)), kind="stable")
                clusters[label] = [self.words[row] for row in members[order]]
        return clusters
