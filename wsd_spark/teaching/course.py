"""From a word's lessons, in their order, to its tagger. A *lesson* is an edit that teaches or splits senses.

A lesson keeps the passages that it was made from, so it can be fitted again when the word vectors change. Its
rows have these roles:

given   a line or definition that the user has given a sense; a line keeps that sense for good
kept    a line with the sense that it had then, which stands for that sense where the method's tags cannot
part    the same for the parts of a split sense
sample  a random line, with the method's sense
seen    no passage: a row of an exported concordance that the user left as it was
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups, membership
from wsd_spark.errors import InputError
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.labels import marking_words, typical_rows
from wsd_spark.senses.substitutes import substitutes
from wsd_spark.teaching.classifier import Classifier
from wsd_spark.teaching.neighbours import Neighbourhood
from wsd_spark.teaching.passages import PASSAGES, PassageReader, as_shown
from wsd_spark.teaching.rules import NONE, Rule, TaughtWord

LESSON = pa.schema([*PASSAGES, ("identity", pa.uint64()), ("sense", pa.int32()), ("role", pa.string())])

_MOST_FITTED = 500  # of a sense's given lines, the latest
_DRAWN_WEIGHT = 8  # of all a sense's kept lines together, in given lines
_MARGIN = 0.1  # by which a corrected sense must beat the method's choice


@dataclass(frozen=True)
class Lesson:
    """``divided`` has the ids that a split divides: its sense, and those that were merged into it."""

    action: Literal["teach", "refine", "split"]
    rows: pa.Table
    is_current: bool  # whether the method's senses are still those that it was made on
    divided: tuple[int, ...] = ()

    def having(self, role: str) -> pa.Table:
        return self.rows.filter(pc.field("role") == role)


class Course:
    """A word's lessons, from the last that began afresh. ``given`` and ``drawn`` are its labelled rows."""

    def __init__(self, word: str, lessons: Sequence[Lesson], reader: PassageReader) -> None:
        self._word, self._reader, self._lessons = word, reader, lessons
        self.given = self.drawn = LESSON.empty_table()
        self.is_own = lessons[0].action == "teach"
        # Up to this lesson the method's tags are not needed, so one rule stands for all.
        anew = max(
            (
                number
                for number, lesson in enumerate(lessons)
                if (lesson.action != "split" if self.is_own else not lesson.is_current)
            ),
            default=-1,
        )
        self.follows_method, rules = anew < 0, []
        for number, lesson in enumerate(lessons):
            self._take_in(lesson)
            if lesson.action == "split":
                rules.append(self._split(lesson))
            if number == anew:
                rules = [Rule("select" if self.is_own else "assign", *self.fit(self._around(lesson)))]
            elif number > anew and lesson.action == "refine":
                rules.append(self._correct(lesson))
        lines = self.given.filter(pc.field("match") != "").sort_by("identity")
        self.tagger = TaughtWord(rules, lines["identity"].to_numpy(), lines["sense"].to_numpy())

    @property
    def sample(self) -> pa.Table:
        return self._lessons[-1].having("sample")

    @cached_property
    def around(self) -> Neighbourhood:
        """That of `sample`."""
        return Neighbourhood(self.contexts(self.sample))

    @cached_property
    def sample_senses(self) -> np.ndarray:
        identities, senses = (self.sample[name].to_numpy() for name in ("identity", "sense"))
        return self.tagger.tag(self.around.contexts, identities, senses, np.ones(len(senses)))[0]

    @property
    def labelled(self) -> pa.Table:
        """The rows that a classifier is fitted to. A line without a sense stands for no others."""
        senses = self.given["sense"].to_numpy()
        latest = [rows[-_MOST_FITTED:] for sense, rows in groups(senses) if sense != NONE]
        return pa.concat_tables([self.given.take(np.concatenate([senses[:0], *latest])), self.drawn])

    def contexts(self, passages: pa.Table) -> Contexts:
        return self._reader.contexts(passages, self._word)

    def fit(self, around: Neighbourhood) -> tuple[np.ndarray, Classifier]:
        """The sorted ids of the senses so far, and a classifier over them."""
        if not (rows := self.labelled):
            raise InputError(f"that would leave {self._word!r} without any line that has a sense")
        ids, members = weighted_members(rows)
        return ids, Classifier.fit(self.contexts(rows), members, around)

    def describe(self) -> Iterator[dict[str, Any]]:
        """For each sense, a row of the table `senses`, with its share of the sample in place of a count."""
        labelled = self.labelled
        labelled = labelled.filter(
            ~np.isin(labelled["identity"].to_numpy(), self.sample["identity"].to_numpy())
        )
        rows = pa.concat_tables([self.sample, labelled])
        senses = np.append(self.sample_senses, labelled["sense"].to_numpy())
        ids = np.unique(self.labelled["sense"])
        contexts, labels = (
            self.contexts(rows),
            np.where(np.isin(senses, ids), np.searchsorted(ids, senses), -1),
        )
        groups = Groups(contexts, labels, len(ids))
        is_use = pc.not_equal(rows["match"], "").to_numpy()
        words = contexts.space.words
        for sense, markers, others, examples in zip(
            ids.tolist(),
            marking_words(groups),
            substitutes(groups),
            typical_rows(Groups(contexts, np.where(is_use, labels, -1), len(ids))),
            strict=True,
        ):
            yield {
                "sense": sense,
                "share": float((self.sample_senses == sense).sum() / max(1, len(self.sample))),
                "label": ", ".join(words.take(markers).to_pylist()),
                "substitutes": ", ".join(words.take(others).to_pylist()),
                "examples": ["".join(row.values()) for row in as_shown(rows.take(examples)).to_pylist()],
            }

    def _around(self, lesson: Lesson) -> Neighbourhood:
        return (
            self.around
            if lesson is self._lessons[-1]
            else Neighbourhood(self.contexts(lesson.having("sample")))
        )

    def _take_in(self, lesson: Lesson) -> None:
        """A line's latest sense holds, and a sense's latest kept lines."""
        given, kept = lesson.having("given"), lesson.having("kept")
        self.given = pa.concat_tables([_without(self.given, "identity", given["identity"]), given])
        drawn = pa.concat_tables([_without(self.drawn, "sense", kept["sense"]), kept])
        self.drawn = _without(drawn, "identity", self.given["identity"])

    def _split(self, lesson: Lesson) -> Rule:
        parts = lesson.having("part")
        contexts, (ids, labels) = self.contexts(parts), np.unique(parts["sense"], return_inverse=True)
        classifier = Classifier.fit(contexts, membership(labels), Neighbourhood(contexts.select(labels[:0])))
        rule = Rule("split", ids, classifier, divided=lesson.divided)
        senses = self.given["sense"].to_numpy()
        senses = rule.apply(self.contexts(self.given), senses, senses)[0]
        self.given = self.given.set_column(
            LESSON.get_field_index("sense"), "sense", pa.array(senses, pa.int32())
        )
        self.drawn = pa.concat_tables(
            [_without(self.drawn, "sense", pa.array(lesson.divided, pa.int32())), parts]
        )
        return rule

    def _correct(self, lesson: Lesson) -> Rule:
        """A new sense takes the lines that it fits best, and a sense that no line was given takes none."""
        ids, classifier = self.fit(self._around(lesson))
        margins = np.where(np.isin(ids, self.drawn["sense"]), _MARGIN, 0)
        return Rule(
            "correct",
            ids,
            classifier,
            np.where(np.isin(ids, lesson.having("given")["sense"]), margins, np.inf).tolist(),
        )


def weighted_members(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The sorted ids of labelled rows, and each row's weight in its sense, as (rows, senses)."""
    ids, labels = np.unique(rows["sense"], return_inverse=True)
    members, is_given = membership(labels), pc.equal(rows["role"], "given").to_numpy()
    members[~is_given] *= _DRAWN_WEIGHT / members[~is_given].sum(axis=0).clip(_DRAWN_WEIGHT)
    return ids, members


def _without(rows: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return rows.filter(~np.isin(rows[column].to_numpy(), values.to_numpy()))
