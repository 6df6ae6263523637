"""Makes the marked head of an instance an occurrence of its word, whatever the parser took it for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import LETTER_OF_POS, LETTERS, Annotations
from wsd_spark.instances import Instance
from wsd_spark.instances.keys import lemma_of
from wsd_spark.text.spelling import LATEST, Spelling
from wsd_spark.text.word_index import MISSING, WordIndex

_LETTER_OF_SUFFIX = {"noun": "n", "verb": "v", "adj": "a", "j": "a", "adv": "r"} | {c: c for c in LETTERS}

Parsed = tuple[Sequence[Instance], Annotations]  # text i is that of instance i


def heads(instances: Sequence[Instance], text: Annotations) -> np.ndarray:
    """The last token of each head, which in *John Smith* is the one with the dependencies; or -1."""
    return text.find(
        np.arange(len(instances)), np.array([i.head[1] - 1 if i.head else -1 for i in instances])
    )


def name_targets(parts: Iterable[Parsed], spelling: Spelling = LATEST) -> dict[str, str]:
    """Each word's term. Its part of speech is the one in its name, or else the commonest of its heads."""
    letters: dict[str, Counter[int]] = defaultdict(Counter)
    for instances, text in parts:
        for instance, head in zip(instances, heads(instances, text), strict=True):
            if head != MISSING:
                letters[instance.word][LETTER_OF_POS[text.pos[head]]] += 1
    terms = {}
    for word, counts in letters.items():
        commonest = LETTERS[max(range(len(LETTERS)), key=counts.__getitem__)]
        lemma = lemma_of(word)
        letter = _LETTER_OF_SUFFIX.get(word.lower()[len(lemma) + 1 :], commonest)
        terms[word] = f"{spelling.word(lemma)}.{letter}"
    return terms


def with_heads(instances: Sequence[Instance], text: Annotations, terms: Mapping[str, str]) -> Annotations:
    """``text`` with the lemma and part of speech of ``terms`` at the heads."""
    positions = heads(instances, text)
    marked = [
        number for number, i in enumerate(instances) if positions[number] != MISSING and i.word in terms
    ]
    names, lemmas = [terms[instances[number].word] for number in marked], WordIndex(text.lemmas)
    lemma_ids, pos = text.lemma_ids.copy(), text.pos.copy()
    lemma_ids[positions[marked]] = lemmas.add(pa.array([name[:-2] for name in names], pa.string()))
    pos[positions[marked]] = [LETTERS.index(name[-1]) for name in names]  # the four first parts of speech
    return replace(text, lemma_ids=lemma_ids, lemmas=lemmas.words.cast(pa.string()), pos=pos)
