"""Counting different spellings as one word: those with one stem or lemma, or with nearly the same letters."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import simplemma
import snowballstemmer
from rapidfuzz import fuzz, process

from wsd_spark.arrays import groups
from wsd_spark.errors import InputError
from wsd_spark.methods.senseclusters.contexts import ContextStream
from wsd_spark.settings.discrimination import FeatureSettings
from wsd_spark.text.languages import lemma_language
from wsd_spark.text.stop_words import LANGUAGES
from wsd_spark.text.tokens import BREAK

_FUZZY_CANDIDATES = 2000  # the most frequent words of each initial, which keeps matching linear


def merge_spellings(contexts: ContextStream, settings: FeatureSettings) -> ContextStream:
    """``contexts`` with each word replaced by the most frequent one that it matches.

    That is a real word, unlike a stem, so labels stay readable and a store or dictionary can know it.
    """
    if settings.matching == "exact":
        return contexts
    vocabulary = contexts.vocabulary
    by_frequency = np.argsort(-contexts.word_counts(), kind="stable")
    by_frequency = by_frequency[~vocabulary.is_stop[by_frequency]]
    words = vocabulary.words.take(by_frequency).to_pylist()
    # One more entry, so that BREAK, which is -1, maps to itself.
    replacement = np.append(np.arange(len(vocabulary)), BREAK).astype(np.int32)
    replacement[by_frequency] = by_frequency[_MATCHERS[settings.matching](words, settings)]
    is_target = np.zeros_like(vocabulary.is_target)
    is_target[replacement[:-1][vocabulary.is_target]] = True
    return replace(
        contexts, ids=replacement[contexts.ids], vocabulary=replace(vocabulary, is_target=is_target)
    )


def lemmas(words: list[str], language: str) -> list[str]:
    """The dictionary form of each word."""
    try:
        return [simplemma.lemmatize(word, lang=lemma_language(language)).lower() for word in words]
    except ValueError as error:
        raise InputError(
            f"--matching-language: no lemmas for {language!r}; give a code such as en"
        ) from error


def _stems(words: list[str], language: str) -> list[str]:
    try:
        return snowballstemmer.stemmer(LANGUAGES.get(language, language)).stemWords(words)
    except KeyError as error:
        known = ", ".join(snowballstemmer.algorithms())
        raise InputError(f"--matching-language: no stemmer for {language!r}; there are {known}") from error


def _numbered(keys: list[str]) -> np.ndarray:
    return pc.dictionary_encode(pa.array(keys, pa.string())).indices.to_numpy()


def _first_with_same(keys: list[str]) -> np.ndarray:
    _, first, inverse = np.unique(_numbered(keys), return_index=True, return_inverse=True)
    return first[inverse]


def _first_alike(words: list[str], settings: FeatureSettings) -> np.ndarray:
    match = np.arange(len(words))
    for _, members in groups(_numbered([word[0] for word in words])) if words else ():
        block = [words[member] for member in members]
        cutoff = 100 * settings.fuzzy_similarity
        scores = process.cdist(
            block, block[:_FUZZY_CANDIDATES], scorer=fuzz.ratio, score_cutoff=cutoff, dtype=np.uint8
        )
        match[members] = np.where(scores.any(axis=1), members[(scores > 0).argmax(axis=1)], members)
    while (match != match[match]).any():
        match = match[match]
    return match


# For words from the most frequent down, the position of the first word that each one matches.
_MATCHERS: dict[str, Callable[[list[str], FeatureSettings], np.ndarray]] = {
    "stem": lambda words, settings: _first_with_same(_stems(words, settings.matching_language)),
    "lemma": lambda words, settings: _first_with_same(lemmas(words, settings.matching_language)),
    "fuzzy": _first_alike,
}
