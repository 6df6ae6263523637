"""Fits the judges to lessons. Each teacher has a fixed say, which its lessons share equally."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from judges_lessons import Lesson
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from wsd_spark.methods.default.cues import PairCues
from wsd_spark.methods.default.judges import Judge, Judges
from wsd_spark.methods.default.merging import WordCues, word_cues


class Teacher(NamedTuple):
    say: float
    # The ARI gains from a merge if the share of agreeing pairs in it exceeds the word's own share, moved
    # toward a half by the ARI that is reached. So that is where the odds are made even.
    usual_ari: float = 1


PAIR_TEACHERS = {
    "wikipedia-homonyms": Teacher(0.5, 0.55),
    "coarsewsd": Teacher(0.3, 0.55),
    "oxford-senses": Teacher(1.2, 0.3),
    "senseval2": Teacher(0.5, 0.3),
    "semcor-wsi": Teacher(0.3, 0.3),
    "wikipedia, pseudo-words": Teacher(0.7, 0.7),
    "reuters, pseudo-words": Teacher(0.3, 0.7),
    "wikipedia, one": Teacher(0.1),
    "reuters, one": Teacher(0.25),
}
WORD_TEACHERS = {
    "wikipedia, one": 1.0,
    "wikipedia, several": 0.5,
    "oxford-senses": 0.3,
    "reuters, one": 1.8,
    "reuters, several": 0.4,
}
_DRAWS = 100_000
_PAIR_UNITS, _PAIR_PENALTY = 8, 2e-3
_WORD_UNITS, _WORD_PENALTY = 2, 1e-3


def fit_judges(lessons: Sequence[Lesson], *, without: Collection[str] = ()) -> Judges:
    """Neither judge sees the cues named in ``without``."""
    pairs = _fit_pair_judge(lessons, without)
    return Judges(pairs, _fit_word_judge(lessons, pairs, without))


def _fit_pair_judge(lessons: Sequence[Lesson], without: Collection[str]) -> Judge:
    lessons = [lesson for lesson in lessons if lesson.teacher in PAIR_TEACHERS]
    names = [name for name in PairCues._fields if name not in without]
    counts, rows, weights = Counter(lesson.teacher for lesson in lessons), [], []
    for lesson in lessons:
        teacher, pairs = PAIR_TEACHERS[lesson.teacher], np.triu_indices(len(lesson.evidence.sizes), 1)
        same, different = (table[pairs] for table in lesson.agreement)
        share = same.sum() / (same + different).sum()
        even = share + teacher.usual_ari * (0.5 - share)
        gains = np.column_stack([different * even, same * (1 - even)])
        weights.append(teacher.say / counts[lesson.teacher] * gains / gains.sum())
        rows.append(np.column_stack([getattr(lesson.evidence.cues, name)[pairs] for name in names]))
    return _fit(names, np.vstack(rows), np.vstack(weights), _PAIR_UNITS, _PAIR_PENALTY)


def _fit_word_judge(lessons: Sequence[Lesson], pairs: Judge, without: Collection[str]) -> Judge:
    lessons = [lesson for lesson in lessons if lesson.teacher in WORD_TEACHERS]
    names = [name for name in WordCues._fields if name not in without]
    counts, rows, weights = Counter(lesson.teacher for lesson in lessons), [], []
    for lesson in lessons:
        cues = lesson.evidence.cues
        own = word_cues(
            cues, lesson.evidence.sizes, pairs.log_odds(cues._asdict()), lesson.evidence.frequency
        )
        rows.append([getattr(own, name) for name in names])
        weights.append(
            np.eye(2)[int(not lesson.teacher.endswith(", one"))]
            * WORD_TEACHERS[lesson.teacher]
            / counts[lesson.teacher]
        )
    return _fit(names, np.array(rows), np.array(weights), _WORD_UNITS, _WORD_PENALTY)


def _fit(names: list[str], cues: np.ndarray, weights: np.ndarray, n_units: int, penalty: float) -> Judge:
    """``weights`` say how much each row of ``cues`` speaks for no, and how much for yes."""
    drawn = np.random.default_rng(0).choice(weights.size, _DRAWS, p=weights.ravel() / weights.sum())
    cases, repeats = np.unique(drawn, return_counts=True)
    rows, answers = np.divmod(cases, 2)
    scaler = StandardScaler().fit(cues[rows], sample_weight=repeats)
    network = MLPClassifier((n_units,), "tanh", solver="lbfgs", alpha=penalty * _DRAWS, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaler.transform(cues[rows]), answers, sample_weight=repeats)
    first = network.coefs_[0] / scaler.scale_[:, None]
    return Judge(
        cue_weights=dict(zip(names, first.round(4).tolist(), strict=True)),
        unit_biases=(network.intercepts_[0] - scaler.mean_ @ first).round(4).tolist(),
        unit_weights=network.coefs_[1][:, 0].round(4).tolist(),
        bias=round(float(network.intercepts_[1][0]), 4),
    )
