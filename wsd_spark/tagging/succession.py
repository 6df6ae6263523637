"""Which new sense of a word carries on which old one, judged by the occurrences that they share.

Overlaps are matrices with a row for each old sense and a column for each new one, and a last row and column
for the occurrences that have no sense.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

_LEAST_DICE = 0.4  # a sense that is cut into four equal parts still lives on in one of them
_LEAST_KNOWN = 10  # occurrences in the text that the old senses came from, for it to decide alone
_GROWTH_OF_NEW = 3  # a sense this many times as common in the added text is new, not part of an old one


class Event(NamedTuple):
    """A sense began or ended. It split from or merged into ``other_sense``, which has ``overlap`` of it."""

    sense: int
    event: Literal["new", "split", "merged", "retired"]
    other_sense: int | None = None
    overlap: float | None = None


def succeed(
    known: np.ndarray, added: np.ndarray, old_ids: Sequence[int], next_id: int
) -> tuple[list[int], list[Event]]:
    """An id for each new sense, and what happened to the senses that did not simply carry on.

    ``known`` is the overlap in the text that the old senses were induced from, and ``added`` in the rest.
    The first decides: a new use had to be tagged with some old sense, and may outnumber its true uses.
    """
    overlap = known if known.sum() >= _LEAST_KNOWN else known + added
    ancestors = _pair_off(overlap)
    fresh = iter(range(next_id, next_id + overlap.shape[1]))
    ids = [
        old_ids[ancestors[new]] if new in ancestors else next(fresh) for new in range(overlap.shape[1] - 1)
    ]
    is_novel = added.sum(axis=0) * known.sum() > _GROWTH_OF_NEW * known.sum(axis=0) * added.sum()
    beginnings = _beginnings(overlap, is_novel & (overlap is known), old_ids, ids)
    return ids, [*beginnings, *_endings(overlap, old_ids, ids)]


def heirs(shared: Mapping[tuple[int, int], int], groups: Mapping[int, int]) -> dict[int, int]:
    """For old senses, the new one that has most of its occurrences, and consists mostly of its group's.

    ``shared`` counts the occurrences of each old and new sense. Senses that a user has merged form a group.
    """
    old_sizes, new_sizes, from_group = Counter[int](), Counter[int](), Counter[tuple[int, int]]()
    for (old, new), count in shared.items():
        old_sizes[old] += count
        new_sizes[new] += count
        from_group[groups[old], new] += count
    return {
        old: new
        for (old, new), count in shared.items()
        if 2 * count > old_sizes[old] and 2 * from_group[groups[old], new] > new_sizes[new]
    }


def _pair_off(overlap: np.ndarray) -> dict[int, int]:
    """For new senses, their old ones: the pair with the highest Dice coefficient first."""
    sizes = overlap.sum(axis=1, keepdims=True) + overlap.sum(axis=0)
    dice = (2 * overlap / sizes.clip(1))[:-1, :-1]
    ancestors = {}
    while dice.max(initial=0) >= _LEAST_DICE:
        old, new = divmod(int(dice.argmax()), dice.shape[1])
        ancestors[new] = old
        dice[old, :] = dice[:, new] = 0
    return ancestors


def _beginnings(
    overlap: np.ndarray, is_novel: np.ndarray, old_ids: Sequence[int], ids: Sequence[int]
) -> Iterator[Event]:
    for new, sense in enumerate(ids):
        if sense not in old_ids:
            origin = None if is_novel[new] else _majority(overlap[:, new], old_ids)
            yield Event(sense, "split", *origin) if origin else Event(sense, "new")


def _endings(overlap: np.ndarray, old_ids: Sequence[int], ids: Sequence[int]) -> Iterator[Event]:
    for old, sense in enumerate(old_ids):
        if sense not in ids:
            heir = _majority(overlap[old], ids)
            yield Event(sense, "merged", *heir) if heir else Event(sense, "retired")


def _majority(counts: np.ndarray, ids: Sequence[int]) -> tuple[int, float] | None:
    """The sense that has over half of ``counts``, and its share."""
    best = int(counts.argmax())
    if best == len(ids) or 2 * counts[best] <= counts.sum():
        return None
    return ids[best], float(counts[best] / counts.sum())
