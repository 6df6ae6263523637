"""Two uses of a dictionary: more words for a word's vector, and a name for a cluster."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd_spark.clustering import UNCLUSTERED
from wsd_spark.clustering.similarity import similarities
from wsd_spark.instances.keys import lemma_of
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.methods.senseclusters.dictionary import Definition, Dictionary
from wsd_spark.methods.senseclusters.matching import lemmas
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.text.word_index import WordIndex

_PART_OF_SPEECH = re.compile(r"[.-]([nvar])$")
# Both were settled on the gold senses of SENSEVAL-2.
_COMMON_FIT = 0.5  # the share of its fit to all clusters that a sense loses, since some fit any text
_ORDER_PENALTY = 0.3  # dictionaries list the common senses first


@dataclass(frozen=True)
class Glossary:
    """A dictionary, read with the same tokens and stop words as the contexts."""

    dictionary: Dictionary
    tokenizer: Tokenizer
    stop_words: StopWords
    language: str

    def gloss_words(self, words: pa.Array, index: WordIndex) -> sparse.csr_array:
        """1 for each content word that defines each word or its lemma: (words, ``index``, which grows)."""
        forms = words.to_pylist()
        senses = (
            dict.fromkeys(self.dictionary.define(form) + self.dictionary.define(lemma))
            for form, lemma in zip(forms, lemmas(forms, self.language), strict=True)
        )
        return self._bags([" ".join(sense.gloss for sense in own) for own in senses], index).sign()

    def name_clusters(
        self, word: str, contexts: ContextStream, labels: np.ndarray
    ) -> list[Definition | None]:
        """For each cluster, the sense of ``word`` whose definition shares most with its contexts (Lesk 1986).

        Lemmas count for more the rarer they are in the dictionary and the nearer to the head. A cluster that
        shares none gets no sense.
        """
        senses, n_clusters = self._senses_of(word), labels.max() + 1
        if not senses or not n_clusters:
            return [None] * n_clusters
        index = WordIndex(contexts.vocabulary.words)
        defined = self._bags([f"{sense.synonyms} {sense.gloss}" for sense in senses], index).sign()
        tokens = np.flatnonzero(contexts.is_content & (labels[contexts.rows] != UNCLUSTERED))
        nearness = np.maximum(contexts.distances[tokens], 1) ** -0.5
        cells = labels[contexts.rows[tokens]], contexts.ids[tokens]
        used = sparse.csr_array((nearness, cells), shape=(n_clusters, len(index)))
        as_lemmas = self._weighted_lemmas(index.words.to_pylist(), without=lemma_of(word))
        fit = similarities(used @ as_lemmas, defined @ as_lemmas, "cosine")
        scores = (fit - _COMMON_FIT * fit.mean(axis=0)) / np.arange(1, len(senses) + 1) ** _ORDER_PENALTY
        return [
            senses[best] if fit[cluster, best] else None for cluster, best in enumerate(scores.argmax(axis=1))
        ]

    def _weighted_lemmas(self, words: list[str], *, without: str) -> sparse.csr_array:
        """(words, lemmas), with the lemma's inverse frequency among all definitions where a word has it."""
        own = lemmas(words, self.language)
        spread, n_glosses = self._lemma_spread
        weights = [np.log(1 + n_glosses / (1 + spread[lemma])) * (lemma != without) for lemma in own]
        return sparse.csr_array((weights, (np.arange(len(own)), WordIndex().add(pa.array(own)))))

    @cached_property
    def _lemma_spread(self) -> tuple[Counter[str], int]:
        """How many definitions have each lemma, and how many there are."""
        index, spread = WordIndex(), Counter[str]()
        glosses = sorted({sense.gloss for senses in self.dictionary.entries.values() for sense in senses})
        counts = self._bags(glosses, index).sign().sum(axis=0)
        for lemma, count in zip(lemmas(index.words.to_pylist(), self.language), counts.tolist(), strict=True):
            spread[lemma] += count
        return spread, len(glosses)

    def _senses_of(self, word: str) -> list[Definition]:
        tagged = _PART_OF_SPEECH.search(word)
        senses = self.dictionary.define(lemma_of(word))
        return [sense for sense in senses if not tagged or sense.part_of_speech in ("", tagged[1])]

    def _bags(self, texts: list[str], index: WordIndex) -> sparse.csr_array:
        tokens = self.tokenizer.tokenize([f"{text} " for text in texts])
        is_stop = np.append(self.stop_words.mask(tokens.words, keep_case=self.tokenizer.keep_case), True)
        content = np.flatnonzero(~is_stop[tokens.ids])
        cells = np.cumsum(tokens.ids == BREAK)[content], index.add(tokens.words)[tokens.ids[content]]
        return sparse.csr_array((np.ones(len(content), np.float32), cells), shape=(len(texts), len(index)))
