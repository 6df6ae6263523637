"""What a user hears after a lesson: how well the examples work, and which lines to look at next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.groups import Groups
from wsd_spark.senses.labels import marking_words, typical_rows
from wsd_spark.teaching.asking import most_telling
from wsd_spark.teaching.classifier import left_out_senses
from wsd_spark.teaching.course import Course, weighted_members
from wsd_spark.teaching.neighbours import Neighbourhood
from wsd_spark.teaching.passages import as_shown
from wsd_spark.teaching.rules import NONE

_MOST_CANDIDATES, _LINES_PER_CANDIDATE, _LINES_SHOWN = 3, 30, 3


class Candidate(NamedTuple):
    """Like uses that fit no sense."""

    share: float  # of the word's uses
    label: str
    lines: pa.Table


@dataclass(frozen=True)
class Feedback:
    """Lines are passages as a concordance shows them."""

    n_examples: Counter[int]  # by sense
    outcomes: Counter[tuple[int, int]]  # an example's sense, and the one that it gets when it is left out
    doubtful: pa.Table  # with the sense that each has now
    candidates: list[Candidate]

    @classmethod
    def on(cls, course: Course, n_asked: int, sense_of: Callable[[int], int | None]) -> Self:
        """``sense_of`` gives the id under which users see a sense."""

        def seen_as(senses: np.ndarray) -> list[int]:
            return [sense_of(sense) or NONE for sense in senses.tolist()]

        rows, around = course.labelled, course.around
        (ids, members), is_given = weighted_members(rows), pc.equal(rows["role"], "given").to_numpy()
        found = left_out_senses(course.contexts(rows), members, is_given, around)
        outcomes = zip(
            seen_as(rows["sense"].to_numpy()[found >= 0]), seen_as(ids[found[found >= 0]]), strict=True
        )

        is_open = ~np.isin(course.sample["identity"].to_numpy(), course.tagger.pinned)
        is_unfit = is_open & (course.sample_senses == NONE) & course.is_own
        scores = course.fit(around)[1].scores(around.contexts)
        asked = most_telling(around, scores, is_open & ~is_unfit, n_asked)
        return cls(
            Counter(seen_as(course.given["sense"].to_numpy())),
            Counter(outcomes),
            as_shown(course.sample.take(asked)).append_column(
                "sense", pa.array(seen_as(course.sample_senses[asked]), pa.int32())
            ),
            _candidates(course, np.flatnonzero(is_unfit & around.contexts.is_known)),
        )


def _candidates(course: Course, unfit: np.ndarray) -> list[Candidate]:
    if not len(unfit):
        return []
    contexts, count = course.around.contexts, min(_MOST_CANDIDATES, len(unfit) // _LINES_PER_CANDIDATE)
    labels = np.zeros(len(contexts), np.int64)  # the uses that have a sense, which the others are set against
    labels[unfit] = 1 + (Neighbourhood(contexts.select(unfit)).divide(count) if count > 1 else 0)
    groups = Groups.of(contexts, labels)
    described = zip(groups.sizes / len(labels), marking_words(groups), typical_rows(groups), strict=True)
    return [
        Candidate(
            float(share),
            ", ".join(contexts.space.words.take(markers).to_pylist()),
            as_shown(course.sample.take(rows[:_LINES_SHOWN])),
        )
        for share, markers, rows in list(described)[1:]
    ]
