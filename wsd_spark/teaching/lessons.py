"""Makes a lesson: finds the senses that a user's rows mean, or divides one, and chooses lines to keep."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups
from wsd_spark.errors import InputError
from wsd_spark.teaching.course import LESSON
from wsd_spark.teaching.examples import Example, Examples
from wsd_spark.teaching.neighbours import Neighbourhood
from wsd_spark.teaching.passages import PASSAGES, PassageReader, identities
from wsd_spark.teaching.rules import NONE

SAMPLE_SIZE, KEPT_SIZE = 1500, 200  # lines of a word, and of each of its senses
MAX_SENSES = 100
# Lines of the text. ``computed`` is the method's sense, and ``sense`` the present one before merges.
LINES = pa.schema(
    [
        *(LESSON.field(name) for name in LESSON.names[:-1]),
        ("computed", pa.int32()),
        ("confidence", pa.float32()),
        ("word", pa.string()),
        ("rank", pa.float64()),
        ("is_drawn", pa.bool_()),
    ]
)

_NO_SENSE = "none"
_LEAST_LINES = 5  # for each part of a split


class Draft(NamedTuple):
    """A lesson that is not yet an edit. ``senses`` are those that it brings, with their names."""

    action: Literal["teach", "refine", "split"]
    senses: dict[int, str | None]
    rows: pa.Table


@dataclass(frozen=True)
class Present:
    """A word as it is before a lesson."""

    word: str
    names: Mapping[int, str | None]  # of the senses that users see
    moves: Mapping[int, int | None]  # of the merged and the hidden ones
    former_names: Mapping[str, int]  # case-folded
    next_id: int
    lessons: Collection[str]  # the actions of those that it has had
    seen: Mapping[int, int]  # by identity, the senses of the rows that were left as exported
    lines: pa.Table  # by rank

    def visible(self, sense: int) -> int:
        return self.moves.get(sense, sense) or NONE


def example_identities(rows: list[Example]) -> np.ndarray:
    return identities(_passages(rows))


def draft_teaching(present: Present, file: Examples, *, replace: bool, tally: Counter[str]) -> Draft | None:
    """``file`` has the rows of one word. None if they change nothing."""
    labels = _Labels(present, file, is_afresh=replace or _begins_afresh(present, file))
    known = example_identities(file.rows)
    found = present.lines.take(pc.index_in(known, present.lines["identity"])).to_pylist()
    given: dict[int, dict[str, Any]] = {}
    unchanged = {}
    for row, identity, line in zip(file.rows, known.tolist(), found, strict=True):
        was = present.visible(line["sense"]) if line["word"] else None
        sense = None
        if row.confidence is not None and was is not None and not labels.is_afresh:
            exported = labels.exported(row)
            if exported is not None and present.visible(exported) == was:
                unchanged[identity] = line | {"exported": exported}
                continue
            if not _is_rounded(line["confidence"], row.confidence):  # it was retagged after the export
                if exported is not None and present.seen.get(identity) == exported:
                    continue
                if line["confidence"] == 1 and labels.mentions(row, was):  # by this very row
                    sense = was
                was = present.visible(present.seen.get(identity, was))
        sense = labels.sense_of(row, was) if sense is None else sense
        if given.get(identity, {}).get("sense", sense) != sense:
            tally["rows that give a line another sense than an earlier row, and replace it"] += 1
        given[identity] = (line if line["word"] else row._asdict()) | {"identity": identity, "sense": sense}
    if not given:
        return None
    if labels.is_afresh and not labels.new:
        raise InputError(f"the file gives {present.word!r} no sense but {_NO_SENSE}")
    tally["rows left as they were exported, which may still change their sense"] += len(unchanged)
    seen = [
        dict.fromkeys(PASSAGES.names, "") | {"identity": key, "sense": line["exported"]}
        for key, line in unchanged.items()
    ]
    is_own = labels.is_afresh or "teach" in present.lessons
    kept = (
        present.lines.filter(
            np.isin(present.lines["identity"].to_numpy(), np.array(list(unchanged), np.uint64))
        )
        if is_own
        else present.lines
    )
    tables = {
        "given": pa.Table.from_pylist(list(given.values()), LESSON),
        "kept": _kept(kept),
        "seen": pa.Table.from_pylist(seen, LESSON),
        "sample": _sample(present.lines),
    }
    return Draft("teach" if labels.is_afresh else "refine", labels.new, _with_roles(tables))


def draft_split(present: Present, divided: tuple[int, ...], n_parts: int, reader: PassageReader) -> Draft:
    """The largest part keeps the id ``divided[0]``."""
    is_divided = np.isin(present.lines["sense"].to_numpy(), divided)
    lines = _distinct(present.lines.filter(is_divided))[:SAMPLE_SIZE]
    contexts = reader.contexts(lines, present.word)
    lines, contexts = lines.filter(contexts.is_known), contexts.select(contexts.is_known)
    labels = Neighbourhood(contexts).divide(n_parts) if len(lines) >= _LEAST_LINES * n_parts else None
    if labels is None or labels.max() + 1 < n_parts:
        raise InputError(
            f"sense {divided[0]} of {present.word!r} has too few different lines ({len(lines)}) for "
            f"{n_parts} parts; `wsd-spark curate teach` can still move single lines"
        )
    ids = np.array([divided[0], *range(present.next_id, present.next_id + n_parts - 1)], np.int32)
    tables = {
        "part": lines.drop_columns("sense").append_column("sense", [ids[labels]]),
        "kept": _kept(present.lines[:0] if "teach" in present.lessons else present.lines.filter(~is_divided)),
        "sample": _sample(present.lines),
    }
    return Draft("split", dict.fromkeys(ids.tolist()), _with_roles(tables))


def _begins_afresh(present: Present, file: Examples) -> bool:
    """Sentences bring the user's own senses. So does a concordance with several senses, all of them new."""
    if "teach" in present.lessons or not file.is_concordance:
        return "teach" not in present.lessons
    if present.lessons or file.corrects:
        return False
    known = {*map(str, present.names), *present.former_names, _NO_SENSE}
    labels = {row.label.casefold() for row in file.rows}
    return len(labels) > 1 and not labels & known


@dataclass
class _Labels:
    """Turns the labels of one word's rows into ids. ``new`` collects the senses that the lesson brings."""

    present: Present
    file: Examples
    is_afresh: bool
    new: dict[int, str | None] = field(default_factory=dict)

    def exported(self, row: Example) -> int | None:
        """The row's number, if it has one, and the name beside it is still that sense's."""
        if not row.label.isdecimal() or len(row.label) > 6:
            return None
        named = self.present.former_names.get(row.name.casefold())
        is_own_name = named is not None and self.present.visible(named) == self.present.visible(
            int(row.label)
        )
        return int(row.label) if not row.name or is_own_name else None

    def mentions(self, row: Example, sense: int) -> bool:
        """Whether the row's number or its name is that of the sense."""
        named = self.present.former_names.get(row.name.casefold())
        return row.label == str(sense) or (named is not None and self.present.visible(named) == sense)

    def sense_of(self, row: Example, was: int | None) -> int:
        """A name counts in place of the number beside it if that is still the sense that the line ``was``."""
        label, present = row.label, self.present
        number = int(label) if label.isdecimal() and len(label) <= 6 else None
        if self.file.numbers_senses and number is not None:
            if row.name and (
                self.is_afresh or (self.exported(row) is None and was in (None, present.visible(number)))
            ):
                label = row.name
            elif not self.is_afresh:
                return self._numbered(number, row.place)
        if label.casefold() == _NO_SENSE:
            return NONE
        for sense, name in self.new.items():
            if (name or "").casefold() == label.casefold():
                return sense
        if (named := present.former_names.get(label.casefold())) and (
            sense := present.visible(named)
        ) in present.names:
            if not self.is_afresh:
                return sense
            if sense not in self.new:
                return self._add(sense, label, row.place)
        has_numeric_names = any(name.isdecimal() for name in present.former_names)
        if number in present.names and label == row.label and not (self.is_afresh or has_numeric_names):
            return self._numbered(int(label), row.place)
        return self._add(max([present.next_id, *(sense + 1 for sense in self.new)]), label, row.place)

    def _numbered(self, number: int, place: str) -> int:
        present = self.present
        if number == NONE or present.visible(number) in present.names:
            return present.visible(number)
        if number in self.new and self.new[number] is None:
            return number
        if number >= present.next_id and number not in self.new:
            return self._add(number, None, place)
        known = ", ".join(map(str, present.names))
        raise InputError(
            f"{place}: {present.word!r} has no sense {number} now, only {known}; "
            "give a new sense a name, or export the concordance again"
        )

    def _add(self, sense: int, name: str | None, place: str) -> int:
        if len(self.new) == MAX_SENSES:
            raise InputError(f"{place}: a file may give a word up to {MAX_SENSES} senses")
        self.new[sense] = name
        return sense


def _is_rounded(exact: float, saved: float) -> bool:
    """A spreadsheet may have kept only two of a confidence's digits."""
    return any(abs(round(exact, digits) - saved) < 2e-7 for digits in range(2, 9))


def _passages(rows: list[Example]) -> pa.Table:
    return pa.table([[getattr(row, name) for row in rows] for name in PASSAGES.names], schema=PASSAGES)


def _distinct(lines: pa.Table) -> pa.Table:
    """Boilerplate counts once."""
    return lines.take(np.sort(np.unique(lines["identity"].to_numpy(), return_index=True)[1]))


def _sample(lines: pa.Table) -> pa.Table:
    sample = _distinct(lines.filter(lines["is_drawn"])[:SAMPLE_SIZE])
    return sample.drop_columns("sense").rename_columns({"computed": "sense"})


def _kept(lines: pa.Table) -> pa.Table:
    lines = _distinct(lines.filter(pc.field("sense") != NONE))
    senses = lines["sense"].to_numpy()
    return lines.take(np.concatenate([senses[:0], *(rows[:KEPT_SIZE] for _, rows in groups(senses))]))


def _with_roles(tables: Mapping[str, pa.Table]) -> pa.Table:
    def parts() -> Iterator[pa.Table]:
        for role, rows in tables.items():
            yield (
                rows.select(LESSON.names[:-1]).append_column("role", pa.repeat(role, len(rows))).cast(LESSON)
            )

    return pa.concat_tables(parts()).combine_chunks()
