"""Sorting instances and training data into one task for each word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wsd_spark.instances.instance import HEADLESS, Instance
from wsd_spark.instances.keys import lemma_of


class WordTask(NamedTuple):
    """One word's instances to cluster, and the contexts that it learns from, in the order of `by_content`."""

    instances: list[Instance]
    training: list[Instance]


def word_tasks(
    instances: Sequence[Instance],
    training: Sequence[Instance],
    *,
    train_share: float,
    seed: int,
    tally: Counter[str],
) -> list[WordTask]:
    """A word learns from its training instances, from texts without a target, and from a share of its own.

    Where no training instance spells the word as its instances do, ``art`` and ``art.n`` are the same.
    """
    offered, spellings = _by_word(training), defaultdict(list)
    for word in offered:
        spellings[lemma_of(word)].append(word)
    tasks, used = [], set()
    for word, own in sorted(_by_word(instances).items()):
        sources = {HEADLESS, *([word] if word in offered else spellings[lemma_of(word)])} & offered.keys()
        used |= sources
        if training and not sources:
            tally["words with no training instance, trained on their own instances"] += 1
        own.sort(key=by_content)
        own = [own[place] for place in np.random.default_rng(seed).permutation(len(own))]
        cut = int(train_share * len(own))
        learnt = own[:cut] + [text for source in sources for text in offered[source]]
        tasks.append(WordTask(sorted(own[cut:], key=by_content), sorted(learnt, key=by_content)))
        tally += Counter({"instances set aside for training, which get no line in the key": cut})
    tally += Counter(
        {"training instances of other words": sum(len(offered[w]) for w in offered.keys() - used)}
    )
    return tasks


def _by_word(instances: Iterable[Instance]) -> dict[str, list[Instance]]:
    words = defaultdict(list)
    for instance in instances:
        words[instance.word].append(instance)
    return dict(words)


def by_content(instance: Instance) -> tuple[str, tuple[int, ...], str]:
    """An order in which ids only break ties, since some files number their instances sense by sense."""
    return instance.text, instance.head or (), instance.instance_id
