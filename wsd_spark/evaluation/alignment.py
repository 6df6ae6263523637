"""Matching the lines of a key to gold instances, where the two may spell a word differently."""

import re
from collections import Counter, defaultdict
from unicodedata import normalize

from wsd_spark.errors import InputError
from wsd_spark.instances.keys import UNNAMED, Key, lemma_of

_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")


def align(key: Key, gold: Key, *, tally: Counter[str]) -> Key:
    """The lines of ``key`` that are about gold instances, under the gold key's words.

    Two spellings are one word if they differ only in case, if one lacks the part of speech (``art``,
    ``art.n``), or if the instance id starts with one of them (``colorless``, ``colourless.40001``). An id
    that the gold senses lack is also tried as a spreadsheet changes it: ``1.0``, ``001`` and ``1`` are alike.
    """
    words_of = defaultdict(list)
    for word, instances in gold.items():
        for instance in instances:
            words_of[instance].append(word)
    keyed = {instance for instances in key.values() for instance in instances}
    unkeyed = {_plain(instance): instance for instance in sorted(words_of.keys() - keyed)}
    aligned: Key = {}
    for word, instances in key.items():
        for written, labels in instances.items():
            instance = written if written in words_of else unkeyed.get(_plain(written), written)
            if word in gold:
                matches = [word] if instance in gold[word] else []
            else:
                matches = [other for other in words_of.get(instance, ()) if _same_word(word, other, instance)]
            if len(matches) > 1:
                raise InputError(f"the key's {word} {instance} could be of {' or of '.join(matches[:3])}")
            if not matches:
                tally["lines of the key ignored for having no gold sense"] += 1
            elif aligned.setdefault(matches[0], {}).setdefault(instance, labels) is not labels:
                raise InputError(f"the key has two lines for the gold instance {matches[0]} {instance}")
    return aligned


def with_words(gold: Key, key: Key) -> Key:
    """``gold``, where each instance without a word has the one that ``key``, or else its id, gives it."""
    if UNNAMED not in gold:
        return gold
    word_of = {instance: word for word, instances in key.items() for instance in instances}
    # An instance that the key omits belongs with those whose ids start alike.
    by_prefix = {_prefix(instance): word for instance, word in sorted(word_of.items())}
    named = {word: dict(instances) for word, instances in gold.items() if word != UNNAMED}
    for instance, labels in gold[UNNAMED].items():
        word = word_of.get(instance) or by_prefix.get(_prefix(instance), UNNAMED)
        named.setdefault(_prefix(instance) or word if word == UNNAMED else word, {})[instance] = labels
    return named


def _plain(instance: str) -> str:
    return number[1] if (number := _NUMBER.fullmatch(instance)) else normalize("NFC", instance)


def _prefix(instance: str) -> str:
    return instance.partition(".")[0] if "." in instance else ""


def _same_word(ours: str, theirs: str, instance: str) -> bool:
    lemmas = lemma_of(ours), lemma_of(theirs)
    if lemmas[0] == lemmas[1]:
        tags = {normalize("NFC", word).lower()[len(lemmas[0]) + 1 :] for word in (ours, theirs)}
        return len(tags - {""}) <= 1
    return ours == UNNAMED or lemma_of(_prefix(instance)) in lemmas
