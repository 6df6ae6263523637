"""Two uses of a dictionary: more words for a word's vector, and a name for a cluster."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from wsd_spark.senses.discrimination.contexts import Contexts
from wsd_spark.senses.discrimination.matching import lemmas
from wsd_spark.text.dictionary import Definition, Dictionary
from wsd_spark.text.keys import lemma_of
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.text.word_index import WordIndex

_PART_OF_SPEECH = re.compile(r"[.-]([nvar])$")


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

    def name_clusters(self, word: str, contexts: Contexts, labels: np.ndarray) -> list[Definition | None]:
        """For each cluster, the sense of ``word`` whose definition is most like its contexts, if any is.

        Both sides are widened by the definitions of their words, since few words are shared outright
        (Patwardhan and Pedersen 2006). A cluster counts for what sets it apart from the others.
        """
        senses, n_clusters = self._senses_of(word), labels.max() + 1
        if not senses or not n_clusters:
            return [None] * n_clusters
        index = WordIndex(contexts.vocabulary.words)
        defined = self._bags([f"{sense.synonyms} {sense.gloss}" for sense in senses], index)
        used = contexts.bags(contexts.is_content)
        used.resize(len(contexts), len(index))
        bags = sparse.vstack([used, defined], format="csr").sign()
        own = np.flatnonzero(np.bincount(bags.indices))
        own = own[index.words.take(own).to_numpy(zero_copy_only=False) != lemma_of(word)]
        glosses = self.gloss_words(index.words.take(own), index)
        itself = sparse.eye_array(len(index), format="csr")[own]
        meanings = TfidfTransformer().fit_transform(glosses) + itself
        vectors = TfidfTransformer().fit_transform(bags[:, own]) @ meanings
        lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1))
        fit = (vectors[: len(contexts)] @ vectors[len(contexts) :].T).toarray()
        fit /= np.maximum(np.outer(lengths[: len(contexts)], lengths[len(contexts) :]), 1e-12)
        means = np.array([fit[labels == cluster].mean(axis=0) for cluster in range(n_clusters)])
        # Half the overall fit is taken away: wordy definitions fit everything, but so does a dominant sense.
        best = (means - fit.mean(axis=0) / 2).argmax(axis=1)
        return [senses[sense] if means[cluster, sense] else None for cluster, sense in enumerate(best)]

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
