"""What the text says of a word and the tables do not: its forms' counts, and a pair's usual order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.index.matching import Slot, find_phrase, neighbours, spelling
from wsd_spark.index.stored import PartReader, TextPart

_MOST_PARTS, _MOST_USES = 16, 5000  # evenly spaced; enough to tell which order is commoner


def count_forms(parts: Iterable[TextPart], forms: Sequence[str]) -> dict[str, int]:
    """The forms of one word or phrase that occur, the commonest first."""
    slots, counts = Slot.of_forms(forms), Counter[str]()
    for ids, words in (PartReader(part).stream for part in parts):
        found = pc.value_counts(spelling(ids, words, find_phrase(ids, words, slots), len(slots)))
        counts.update(dict(zip(*(column.to_pylist() for column in found.flatten()), strict=True)))
    return {form: counts[form] for form in sorted(forms, key=lambda form: -counts[form]) if counts[form]}


def comes_first(parts: Sequence[TextPart], word: str, others: Sequence[str], window: int) -> np.ndarray:
    """For each of ``others``: whether, within the window, it is more often before ``word`` than after it."""
    step = -(-len(parts) // _MOST_PARTS)
    return sum(_leads(parts[::step], word, others, window), np.zeros(len(others))) > 0


def _leads(parts: Iterable[TextPart], word: str, others: Sequence[str], window: int) -> Iterator[np.ndarray]:
    for ids, words in (PartReader(part).stream for part in parts):
        uses = find_phrase(ids, words, [Slot((word,))])
        step = max(1, len(uses) // _MOST_USES)
        numbers = pc.index_in(words, pa.array(others, words.type)).fill_null(len(others)).to_numpy()
        for side in -1, 1:
            beside = np.append(numbers, len(others))[neighbours(ids, uses[::step], side * (window - 1))]
            yield -side * step * np.bincount(beside.ravel(), minlength=len(others) + 1)[:-1]
