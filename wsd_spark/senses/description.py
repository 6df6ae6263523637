"""A word's senses: how large they are, how a reader knows them, and how a tagger does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.labels import marking_words, typical_rows
from wsd_spark.senses.substitutes import substitutes
from wsd_spark.senses.tagger import weights_from_sums


@dataclass(frozen=True)
class FoundSenses:
    """One entry for each sense, from the largest to the smallest. There is always at least one."""

    shares: np.ndarray  # of the clustered contexts
    markers: list[np.ndarray]  # int32 ids of the words that mark its contexts, best first
    substitutes: list[np.ndarray]  # int32 ids of words that could stand in the target's place
    examples: list[np.ndarray]  # int32 rows of typical windows
    branches: list[str]  # its place in the sense tree, as in `Clusters`
    weights: np.ndarray  # float32 (senses, width) for `Tagger`; the width depends only on the word space

    def __len__(self) -> int:
        return len(self.shares)


def describe_senses(
    contexts: Contexts, labels: np.ndarray, *, branches: Sequence[str] | None = None
) -> FoundSenses:
    """The senses of any clustering. Negative labels are unclustered; if all are, there is one sense.

    ``branches`` has each label's place in a tree. Without it, all senses hang from the root.
    """
    order, senses = largest_first(contexts, labels)
    flat = [str(number + 1) for number in range(len(order))] if len(order) > 1 else [""]
    return FoundSenses(
        shares=senses.sizes / senses.sizes.sum(),
        markers=marking_words(senses),
        substitutes=substitutes(senses),
        examples=typical_rows(senses),
        branches=[branches[label] for label in order] if branches else flat,
        weights=weights_from_sums(senses.sums, senses.sizes),
    )


def largest_first(contexts: Contexts, labels: np.ndarray) -> tuple[np.ndarray, Groups]:
    """The labels that `describe_senses` makes senses of, in its order, and those senses."""
    labels = labels if labels.max() >= 0 else np.zeros_like(labels)
    sizes = np.bincount(labels[labels >= 0])
    order = np.argsort(-sizes, kind="stable")
    return order[: np.count_nonzero(sizes)], Groups.of(
        contexts, np.append(np.argsort(order), -1)[labels.clip(-1)]
    )
