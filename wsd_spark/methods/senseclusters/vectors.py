"""Context vectors: of a context's own features, or of the company that its words keep elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wsd_spark.clustering.similarity import Matrix, unit_rows
from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.association import significant_pairs
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.methods.senseclusters.features import choose_features, within_context_limits
from wsd_spark.methods.senseclusters.glosses import Glossary
from wsd_spark.methods.senseclusters.scaling import scale
from wsd_spark.methods.senseclusters.training import Training
from wsd_spark.settings.discrimination import VectorSettings
from wsd_spark.text.word_index import WordIndex

MAX_ENTRIES = 150_000_000  # of unreduced context vectors, which are nearly dense: about 4 GB with copies


@dataclass(frozen=True)
class Vectorizer:
    """The ways to represent contexts with one source of training. Each gives (contexts, dimensions)."""

    training: Training
    settings: VectorSettings
    glossary: Glossary | None = None
    seed: int = 0

    def first_order(self, contexts: ContextStream) -> Matrix:
        """The count of each feature."""
        return self._scale(self.feature_counts(contexts))

    def second_order(self, contexts: ContextStream) -> Matrix:
        """The mean of its words' rows of the word matrix."""
        return mean_vectors(*self._counts_and_rows(contexts, self.word_vectors))

    def joined(self, contexts: ContextStream) -> Matrix:
        """First and second order side by side."""
        return join([self.first_order(contexts), self.second_order(contexts)])

    def lsa(self, contexts: ContextStream) -> Matrix:
        """The mean of its features' rows of the feature × training context matrix."""
        count = choose_features(contexts.vocabulary, self.training, self.settings)
        counts, feature_vectors = count(contexts), self._scale(count(self.training.contexts).T.tocsr())
        kept = np.flatnonzero(within_context_limits(counts, self.settings))
        return mean_vectors(counts[:, kept], feature_vectors[kept])

    def union(self, contexts: ContextStream) -> Matrix:
        """1 wherever the word matrix has an entry for any of its words."""
        counts, rows = self._counts_and_rows(contexts, self.word_matrix)
        return self._scale((counts @ abs(rows)).sign())

    def feature_counts(self, contexts: ContextStream) -> sparse.csr_array:
        counts = choose_features(contexts.vocabulary, self.training, self.settings)(contexts)
        return counts[:, np.flatnonzero(within_context_limits(counts, self.settings))]

    def word_vectors(self, words: np.ndarray) -> Matrix:
        """Their rows of the word matrix or, for LSA, of the word × training context matrix; scaled."""
        if self.settings.vectors == "lsa":
            return self._scale(self.training.contexts.bags()[:, words].T.tocsr())
        return self._scale(self.word_matrix(words))

    def word_matrix(self, words: np.ndarray) -> sparse.csr_array:
        """The rows for ``words`` of the bigram or co-occurrence matrix, with the words of their glosses."""
        pairs = self.training.pairs(words, ordered=self.settings.features == "bigrams")
        matrix = significant_pairs(pairs, self.settings).matrix(len(self.training.words))[words]
        if not (self.settings.glosses and self.glossary):
            return matrix
        glosses = self.glossary.gloss_words(self.training.words.take(words), WordIndex(self.training.words))
        matrix.resize(glosses.shape)
        # A gloss word counts as much as a typical co-occurrence.
        return matrix.maximum(glosses * (np.median(np.abs(matrix.data)) if matrix.nnz else 1))

    def _counts_and_rows(
        self, contexts: ContextStream, rows_for: Callable[[np.ndarray], Matrix]
    ) -> tuple[sparse.csr_array, Matrix]:
        """The counts (contexts, m) of the m words that take part and have a row, and their rows."""
        vocabulary = contexts.vocabulary
        excluded = vocabulary.is_stop | (vocabulary.is_target & self.settings.exclude_target)
        words = np.flatnonzero(within_context_limits(contexts.bags(), self.settings) & ~excluded)
        rows = rows_for(words)
        filled = np.flatnonzero((rows != 0).sum(axis=1))
        counts, rows = contexts.count_words(words[filled]), rows[filled]
        if not isinstance(rows, np.ndarray):
            _check_entries(np.minimum(counts.sign() @ np.diff(rows.indptr), rows.shape[1]).sum())
        return counts, rows

    def _scale(self, matrix: sparse.csr_array) -> Matrix:
        return scale(matrix, self.settings, seed=self.seed)


REPRESENTATIONS: dict[str, Callable[[Vectorizer, ContextStream], Matrix]] = {
    "first-order": Vectorizer.first_order,
    "second-order": Vectorizer.second_order,
    "joined": Vectorizer.joined,
    "lsa": Vectorizer.lsa,
    "union": Vectorizer.union,
}


def mean_vectors(counts: sparse.csr_array, word_vectors: Matrix) -> Matrix:
    """The mean vector of each context's words, from ``counts`` (contexts, words), less zero vectors."""
    n_known = counts @ ((word_vectors != 0).sum(axis=1) > 0)
    return sparse.diags_array(1 / np.maximum(n_known, 1), format="csr") @ counts @ word_vectors


def _check_entries(count: float) -> None:
    if count > MAX_ENTRIES:
        raise InputError(
            f"the context vectors would hold up to {count:,.0f} numbers, and the limit is {MAX_ENTRIES:,}; "
            "use --vectors second-order with --svd, or a smaller --test-scope"
        )


def join(views: Sequence[Matrix]) -> Matrix:
    """Several vectors of the same contexts as one, in which each has the same weight."""
    if len(views) == 1:
        return views[0]
    joined = sparse.hstack([sparse.csr_array(unit_rows(view)) for view in views], format="csr")
    return joined if any(map(sparse.issparse, views)) else joined.toarray()
