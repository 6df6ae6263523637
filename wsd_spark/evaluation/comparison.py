"""Whether two runs differ: a paired t-test over words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from wsd_spark.errors import InputError
from wsd_spark.evaluation.evaluation import Evaluation
from wsd_spark.evaluation.scores import MEASURES


@dataclass(frozen=True)
class PairedTest:
    """The mean of first minus second, and the two-sided test. ``t`` and ``p`` are None without variance."""

    difference: float
    wins: int
    losses: int
    t: float | None
    p: float | None


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> PairedTest:
    """Student's test on two runs' scores for the same words."""
    differences = np.subtract(first, second)
    mean, wins, losses = float(differences.mean()), int(sum(differences > 0)), int(sum(differences < 0))
    if np.allclose(differences, mean, rtol=0, atol=1e-12):
        return PairedTest(mean, wins, losses, None, None)
    t = float(mean / differences.std(ddof=1) * np.sqrt(len(differences)))
    return PairedTest(mean, wins, losses, t, float(2 * stdtr(len(differences) - 1, -abs(t))))


def compare(first: Evaluation, second: Evaluation) -> dict[str, PairedTest]:
    """A test for each measure, over the words that both runs have."""
    words = sorted(first.words.keys() & second.words.keys())
    if not words:
        raise InputError("the two keys have no word in common")
    return {
        measure: paired_t_test(
            [getattr(first.words[word].scores, measure) for word in words],
            [getattr(second.words[word].scores, measure) for word in words],
        )
        for measure in MEASURES
        if measure != "b_cubed_f_weighted"  # for a single word it is b_cubed_f again
    }
