"""One whole method, from a word's contexts to its clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from wsd_spark.clustering import UNCLUSTERED, Clustering, check_size, cluster
from wsd_spark.clustering.result import number_by_size
from wsd_spark.clustering.similarity import Matrix, similarities
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.methods.senseclusters.glosses import Glossary
from wsd_spark.methods.senseclusters.matching import merge_spellings
from wsd_spark.methods.senseclusters.training import CorpusCounts, GlobalTraining, LocalTraining, Training
from wsd_spark.methods.senseclusters.vectors import REPRESENTATIONS, Vectorizer, join
from wsd_spark.settings.discrimination import DiscriminationSettings


@dataclass(frozen=True)
class Method:
    """Settings, with the corpus counts and the dictionary that they draw on. It keeps no state."""

    settings: DiscriminationSettings
    corpus: CorpusCounts | None = None
    glossary: Glossary | None = None
    seed: int = 0

    def cluster(self, contexts: ContextStream, is_training: np.ndarray) -> Clustering:
        """Clusters the contexts that are not marked ``is_training``.

        Features come from those that are, from the corpus, or from both; without either, from the contexts
        themselves.
        """
        check_size(int((~is_training).sum()), self.settings, what="instances")
        contexts = merge_spellings(contexts, self.settings)
        vectorizers = self.vectorizers(contexts, is_training)
        contexts = contexts.select(~is_training).within(self.settings.test_scope)
        if self.settings.vectors == "backoff":
            found = self._cluster_with_backoff(contexts, vectorizers)
        else:
            represent = REPRESENTATIONS[self.settings.vectors]
            found = self._cluster(join([represent(vectorizer, contexts) for vectorizer in vectorizers]))
        if len(contexts) <= self.settings.clusters and not len(found.sizes):
            # So few contexts can repeat no feature. That is no sign of several senses.
            return Clustering(np.zeros_like(found.labels))
        return found

    def vectorizers(self, contexts: ContextStream, is_training: np.ndarray) -> list[Vectorizer]:
        """One for each source of training."""
        sources: list[Training] = []
        if is_training.any() or self.settings.local_training or not self.corpus:
            local = contexts.select(is_training) if is_training.any() else contexts
            sources.append(LocalTraining(local.within(self.settings.train_scope), self.settings))
        if self.corpus:
            sources.append(GlobalTraining(self.corpus, contexts.vocabulary))
        return [Vectorizer(source, self.settings, self.glossary, self.seed) for source in sources]

    def _cluster(self, vectors: Matrix) -> Clustering:
        return cluster(vectors, self.settings, seed=self.seed)

    def _cluster_with_backoff(self, contexts: ContextStream, vectorizers: Sequence[Vectorizer]) -> Clustering:
        """Contexts with enough features are clustered by them. Each of the others joins the cluster that is
        nearest in second order, since vectors of the two orders cannot be compared."""
        n_features = sum(np.diff(vectorizer.feature_counts(contexts).indptr) for vectorizer in vectorizers)
        is_rich = np.asarray(n_features >= self.settings.backoff_below)
        first = join([vectorizer.first_order(contexts) for vectorizer in vectorizers])
        second = join([vectorizer.second_order(contexts) for vectorizer in vectorizers])
        found = self._cluster(sparse.diags_array(is_rich.astype(np.float32), format="csr") @ first)
        if not len(found.sizes):
            return self._cluster(second)
        members = found.labels[:, None] == np.arange(len(found.sizes))
        fit = similarities(second, (second.T @ members.astype(np.float32)).T, "cosine")
        nearest = np.where(fit.any(axis=1), fit.argmax(axis=1), UNCLUSTERED)
        return replace(found, labels=number_by_size(np.where(is_rich, found.labels, nearest)))
