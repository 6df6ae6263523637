"""All the measures of one word, and their summary over words."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from wsd_spark.evaluation import measures
from wsd_spark.evaluation.confusion import Confusion

# These weight words by their instances, as the published figures do; the others are plain means over words.
_WEIGHTS = {
    "v_measure": "instances",
    "paired_f": "instances",
    "supervised_recall": "held_out",
    "b_cubed_f_weighted": "instances",
}
_TOTALS = ("instances", "unclustered", "held_out")


@dataclass(frozen=True)
class Scores:
    """Counts, and measures of at most 1. ``held_out`` is the denominator of supervised recall."""

    instances: int
    unclustered: int
    held_out: int
    clusters: float
    senses: float
    v_measure: float
    paired_f: float
    supervised_recall: float
    adjusted_rand: float
    b_cubed_precision: float
    b_cubed_recall: float
    b_cubed_f: float
    b_cubed_f_weighted: float
    precision: float
    recall: float
    f: float
    purity: float
    entropy: float


MEASURES = tuple(field.name for field in fields(Scores) if field.name not in (*_TOTALS, "clusters", "senses"))


def score_word(confusion: Confusion, *, hits: int, held_out: int) -> Scores:
    """The scores of one word; ``hits`` of ``held_out`` were right under the supervised mapping."""
    complete = confusion.complete
    precision, recall = measures.mapped_precision_recall(confusion)
    b_cubed = measures.b_cubed_precision_recall(complete)
    b_cubed_f = measures.harmonic_mean(*b_cubed)
    return Scores(
        instances=confusion.instances,
        unclustered=int(confusion.unclustered.sum()),
        held_out=held_out,
        clusters=len(complete),
        senses=len(confusion.senses),
        v_measure=measures.v_measure(complete),
        paired_f=measures.paired_f(complete),
        supervised_recall=hits / held_out if held_out else 0.0,
        adjusted_rand=measures.adjusted_rand(complete),
        b_cubed_precision=b_cubed[0],
        b_cubed_recall=b_cubed[1],
        b_cubed_f=b_cubed_f,
        b_cubed_f_weighted=b_cubed_f,
        precision=precision,
        recall=recall,
        f=measures.harmonic_mean(precision, recall),
        purity=measures.purity(confusion.counts),
        entropy=measures.entropy(confusion.counts),
    )


def summarise(words: Sequence[Scores]) -> Scores:
    """The scores of several words together."""
    columns = {field.name: [getattr(word, field.name) for word in words] for field in fields(Scores)}

    def mean(name: str) -> float:
        weights = columns[_WEIGHTS[name]] if name in _WEIGHTS else [1] * len(words)
        return float(np.average(columns[name], weights=weights)) if any(weights) else 0.0

    summary: dict[str, Any] = {
        name: sum(columns[name]) if name in _TOTALS else mean(name) for name in columns
    }
    return Scores(**summary)
