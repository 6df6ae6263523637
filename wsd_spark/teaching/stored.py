"""Lessons in a store, and the result "lessons": the taggers that were fitted to them.

That result names the files of its word space, so it tags without the corpus and can be exported.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd_spark.arrays import groups
from wsd_spark.senses.stored import LESSONS, StoredSenses, taught_words
from wsd_spark.senses.stored_curation import Curation, Edit, edits_in_force, passage_files
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.teaching.classifier import Classifier
from wsd_spark.teaching.course import Course, Lesson
from wsd_spark.teaching.passages import PassageReader, cut_passages, identities
from wsd_spark.teaching.rules import NONE, Rule, TaughtWord
from wsd_spark.trends.tallies import with_column

_FLOATS, _INTEGERS = pa.list_(pa.float32()), pa.list_(pa.int32())
_RULE = pa.struct(
    {"mode": pa.string()}
    | dict.fromkeys(["ids", "divided", "indices", "indptr"], _INTEGERS)
    | dict.fromkeys(["margins", "weights", "foreign", "word_weights"], _FLOATS)
)
_TAGGERS = pa.schema({"rules": pa.list_(_RULE), "pinned": pa.list_(pa.uint64()), "pinned_senses": _INTEGERS})
_TAGS_AT_A_TIME = 1 << 13


class StoredLesson(NamedTuple):
    """A `Lesson` whose rows have not been read."""

    action: Any
    file: DataFile
    is_current: bool
    divided: tuple[int, ...]


@dataclass(frozen=True)
class StoredCourse:
    """Small to send to a task, which fits it."""

    word: str
    lessons: tuple[StoredLesson, ...]

    def digest(self, space: StoredSpace) -> str:
        """Of all that the word's tagger depends on."""
        lessons = [(action, file.checksum, *rest) for action, file, *rest in self.lessons]
        vectors = [file.checksum or file.path for files in space.tables.values() for file in files]
        return hashlib.sha256(repr((self.word, lessons, vectors)).encode()).hexdigest()[:24]

    def fit(self, space: StoredSpace) -> Course:
        lessons = [
            Lesson(action, space.folder.read_table(file), is_current, divided)
            for action, file, is_current, divided in self.lessons
        ]
        return Course(self.word, lessons, reader_of(space))


def stored_courses(store: Snapshot) -> dict[str, StoredCourse]:
    """Those of the targets that have lessons."""
    senses, edits = StoredSenses.find(store), edits_in_force(store)
    if not senses or not any(edit.is_lesson for edit in edits):
        return {}
    targets, files = set(senses.table(["word"])["word"].to_pylist()), passage_files(store)
    lessons: dict[str, list[StoredLesson]] = defaultdict(list)
    for place, edit in enumerate(edits):
        if edit.is_lesson and edit.word in targets:
            lesson = StoredLesson(
                edit.action, files[edit.number], edit.basis == senses.basis, _divided(edit, edits[:place])
            )
            lessons[edit.word] = [lesson] if edit.action == "teach" else [*lessons[edit.word], lesson]
    return {word: StoredCourse(word, tuple(own)) for word, own in sorted(lessons.items())}


def _divided(edit: Edit, earlier: Sequence[Edit]) -> tuple[int, ...]:
    return () if edit.sense is None else Curation.replay(earlier).members(edit.word, edit.sense)


def reader_of(space: StoredSpace) -> PassageReader:
    return PassageReader(space.tokenizer, space.load())


def write_tagger(out: Folder, name: str, tagger: TaughtWord) -> DataFile:
    rules = [
        {
            **{field: getattr(rule, field) for field in ("mode", "ids", "divided", "margins")},
            "weights": rule.classifier.weights.ravel(),
            "foreign": rule.classifier.foreign.ravel(),
            "word_weights": rule.classifier.word_weights.data,
            "indices": rule.classifier.word_weights.indices,
            "indptr": rule.classifier.word_weights.indptr,
        }
        for rule in tagger.rules
    ]
    return out.write_table(
        name, pa.table([[rules], [tagger.pinned], [tagger.pinned_senses]], schema=_TAGGERS)
    )


@dataclass(frozen=True)
class StoredLessons:
    """Gives the tags of taught words their taught senses. Each word's tagger is read when it is needed."""

    folder: Folder
    result: Result

    @classmethod
    def find(cls, store: Snapshot) -> Self | None:
        result = store.manifest.results.get(LESSONS)
        return cls(store.folder, result) if result else None

    @property
    def space(self) -> StoredSpace:
        return StoredSpace.kept_in(self.folder, self.result)

    def retag(
        self, tags: pa.Table, texts: Sequence[str], numbers: np.ndarray, min_confidence: float
    ) -> pa.Table:
        """Rows of `TAGS`, with those of taught words revised. Tag i lies in ``texts[numbers[i]]``."""
        words = list(taught_words(self.result))
        owners = pc.index_in(tags["word"], pa.array(words)).fill_null(len(words)).to_numpy()
        senses, sureness = (
            tags["sense"].fill_null(NONE).to_numpy().copy(),
            tags["confidence"].to_numpy().copy(),
        )
        places = np.column_stack([numbers, tags["start"].to_numpy(), tags["end"].to_numpy()])
        for owner, own in groups(owners):
            for start in range(0, len(own) if owner < len(words) else 0, _TAGS_AT_A_TIME):
                rows, tagger = own[start : start + _TAGS_AT_A_TIME], self._tagger(owner)
                passages = cut_passages(texts, *places[rows].T.tolist())
                known = identities(passages) if len(tagger.pinned) else np.zeros(len(rows), np.uint64)
                contexts = self._reader.contexts(passages, words[owner])
                found, sureness[rows] = tagger.tag(contexts, known, senses[rows], sureness[rows])
                senses[rows] = np.where(sureness[rows] < min_confidence, NONE, found)
        tags = with_column(tags, "sense", pa.array(senses, pa.int32(), mask=senses == NONE))
        return with_column(tags, "confidence", pa.array(sureness, pa.float32()))

    @cached_property
    def _reader(self) -> PassageReader:
        return reader_of(self.space)

    @cached_property
    def _taggers(self) -> dict[int, TaughtWord]:
        return {}

    def _tagger(self, number: int) -> TaughtWord:
        if number not in self._taggers:
            [row] = self.folder.read_table(self.result.tables["taggers"][number]).to_pylist()
            pins = np.array(row["pinned"], np.uint64), np.array(row["pinned_senses"], np.int32)
            self._taggers[number] = TaughtWord(list(map(self._rule, row["rules"])), *pins)
        return self._taggers[number]

    def _rule(self, row: dict[str, Any]) -> Rule:
        space, size = self._reader.space, len(row["ids"])
        weights, foreign, values = (
            np.array(row[key], np.float32) for key in ("weights", "foreign", "word_weights")
        )
        classifier = Classifier(
            weights.reshape(size, -1),
            sparse.csr_array((values, row["indices"], row["indptr"]), (size, len(space) + 1)),
            foreign.reshape(-1, space.width),
        )
        return Rule(row["mode"], np.array(row["ids"], np.int32), classifier, row["margins"], row["divided"])
