"""What users have said about senses: names, merges, hidden senses, and lessons that teach or split them.

The edits are a result of their own, which depends on no other. They are applied as rows are read, so
computed tables never change and any edit can be undone. An edit holds for one inventory of sense ids. A word
that has had a lesson stays with the inventory that it had then, whatever the method finds later.
"""

import datetime
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import PurePosixPath
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.stored import current_inventory
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot

CURATION = "curation"
PASSAGES = "passages"  # a table of the same result, with a file for each lesson that is named by its number
EDITS = pa.schema(
    {
        "number": pa.int32(),
        "action": pa.string(),
        "word": pa.string(),
        "sense": pa.int32(),
        "name": pa.string(),
        "into": pa.int32(),
        "label": pa.string(),
        "into_label": pa.string(),
        "inventory": pa.string(),
        "time": pa.timestamp("ms", "UTC"),
        "senses": pa.list_(pa.int32()),
        "names": pa.list_(pa.string()),
        "basis": pa.string(),
    }
)

Action = Literal["name", "merge", "hide", "teach", "refine", "split"]


@dataclass(frozen=True)
class Edit:
    """One change to a word's senses. The labels say what the ids meant when it was made."""

    number: int
    action: Action
    word: str
    sense: int | None
    name: str | None
    into: int | None
    label: str
    into_label: str | None
    inventory: str
    time: datetime.datetime
    senses: tuple[int, ...] = ()  # those that a lesson brings
    names: tuple[str | None, ...] = ()
    basis: str | None = None  # of the method's senses when a lesson was made

    @property
    def is_lesson(self) -> bool:
        return self.action in ("teach", "refine", "split")

    @property
    def named(self) -> dict[int, str]:
        """The names that it gives."""
        pairs = [(self.sense, self.name), *zip(self.senses, self.names, strict=True)]
        return {sense: name for sense, name in pairs if sense is not None and name is not None}

    def __str__(self) -> str:
        subject = f"{self.word} {self.sense} ({_opening(self.label)})"
        brought = ", ".join(
            f'{sense} "{self.named[sense]}"' if sense in self.named else str(sense) for sense in self.senses
        )
        if self.action == "teach":
            return f"teach {self.word} {brought}"
        if self.action == "refine":
            return f"refine {self.word} by examples" + (f", and add {brought}" if brought else "")
        if self.action == "split":
            return f"split {subject} into {brought}"
        if self.action == "merge":
            return f"merge {subject} into {self.into} ({_opening(self.into_label or '')})"
        return f'name {subject} "{self.name}"' if self.name else f"hide {subject}"


def read_edits(store: Snapshot) -> list[Edit]:
    """All edits, the oldest first, whichever senses they were made on."""
    result = store.manifest.results.get(CURATION)
    files = result.tables[CURATION] if result else []
    rows = (row for file in files for row in store.folder.read_table(file).to_pylist())
    return [Edit(**row | {key: tuple(row.get(key, ())) for key in ("senses", "names")}) for row in rows]


def edits_in_force(store: Snapshot) -> list[Edit]:
    """Those that were made on the senses that their words have now."""
    edits, current = read_edits(store), current_inventory(store)
    own = own_inventories(edits)
    return [edit for edit in edits if current and edit.inventory == own.get(edit.word, current)]


def own_inventories(edits: Iterable[Edit]) -> dict[str, str]:
    """The inventory of each word that has had a lesson."""
    return {edit.word: edit.inventory for edit in edits if edit.is_lesson}


def passage_files(store: Snapshot) -> dict[int, DataFile]:
    """By the number of their lesson. An exported model has none."""
    result = store.manifest.results.get(CURATION)
    return {
        int(PurePosixPath(file.path).stem): file
        for file in (result.tables.get(PASSAGES, []) if result else [])
    }


@dataclass(frozen=True)
class Curation:
    """The net effect of some edits, by word and sense id."""

    names: dict[tuple[str, int], str] = field(default_factory=dict)
    moves: dict[tuple[str, int], int | None] = field(default_factory=dict)  # a hidden sense moves to None

    @classmethod
    def of(cls, store: Snapshot) -> Self:
        """What holds for the store's present senses."""
        return cls.replay(edits_in_force(store))

    @classmethod
    def replay(cls, edits: Iterable[Edit]) -> Self:
        names: dict[tuple[str, int], str] = {}
        steps: dict[tuple[str, int], int | None] = {}
        for edit in edits:
            names |= {(edit.word, sense): name for sense, name in edit.named.items()}
            if edit.sense is None or edit.action not in ("merge", "hide"):
                continue
            if edit.sense == edit.into:  # carried over to senses that are one already
                continue
            steps[edit.word, edit.sense] = edit.into
            if (name := names.pop((edit.word, edit.sense), None)) and edit.into is not None:
                names.setdefault((edit.word, edit.into), name)
        moves: dict[tuple[str, int], int | None] = {}
        for (word, sense), into in reversed(steps.items()):  # a sense can only move to one that moves later
            moves[word, sense] = None if into is None else moves.get((word, into), into)
        return cls(names, moves)

    @property
    def fingerprint(self) -> str:
        """Empty where there is no curation."""
        effect = sorted(self.names.items()), sorted(self.moves.items())
        return hashlib.sha256(repr(effect).encode()).hexdigest()[:24] if any(effect) else ""

    def sense_of(self, word: str, sense: int) -> int | None:
        """The id under which users see a computed sense, or None if it is hidden."""
        return self.moves.get((word, sense), sense)

    def members(self, word: str, sense: int) -> tuple[int, ...]:
        """``sense``, and then those that were merged into it."""
        return sense, *sorted(
            own for (owner, own), into in self.moves.items() if (owner, into) == (word, sense)
        )

    def renumbered(self, rows: pa.Table) -> pa.Table:
        """Any table with the columns word and sense, with the ids that users see; null if hidden."""
        if not self.moves:
            return rows
        found = _positions(rows, list(self.moves))
        moved = pa.array(self.moves.values(), rows["sense"].type).take(found)
        senses = pc.if_else(found.is_valid(), moved, rows["sense"])
        return rows.set_column(rows.schema.get_field_index("sense"), "sense", senses)

    def named(self, rows: pa.Table) -> pa.Table:
        """Renumbered rows, with one more column for the names of their senses."""
        if not self.names:
            return rows.append_column("name", pa.nulls(len(rows), pa.string()))
        return rows.append_column(
            "name", pa.array(self.names.values()).take(_positions(rows, list(self.names)))
        )

    def senses(self, rows: pa.Table) -> pa.Table:
        """Rows of the senses table as users see them. ``rows`` has all senses of its words."""
        if self.moves:
            groups: dict[tuple[str, int], list[dict[str, Any]]] = {}
            for row in rows.to_pylist():
                if (sense := self.sense_of(row["word"], row["sense"])) is not None:
                    groups.setdefault((row["word"], sense), []).append(row)
            rows = pa.Table.from_pylist(
                [_joined(sense, group) for (_, sense), group in groups.items()], rows.schema
            )
        return self.named(rows.sort_by([("word", "ascending"), ("sense", "ascending")]))


def _opening(label: str) -> str:
    return ", ".join(label.split(", ")[:3])


def _positions(rows: pa.Table, senses: Sequence[tuple[str, int]]) -> pa.ChunkedArray:
    """Where each row's word and sense are among ``senses``; null if they are not."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(word for word, _ in senses))}
    keys = np.array([numbers[word] << 32 | sense for word, sense in senses], np.int64)
    words = pc.index_in(rows["word"], pa.array(numbers.keys())).cast(pa.int64())
    return pc.index_in(pc.add(pc.shift_left(words, 32), rows["sense"]), pa.array(keys))


def _joined(sense: int, members: list[dict[str, Any]]) -> dict[str, Any]:
    """One row for merged senses, which take turns in giving its marking words and examples."""
    if len(members) == 1:
        return members[0] | {"sense": sense}
    members = sorted(members, key=lambda row: row["sense"] != sense)
    joined = {
        column: ", ".join(_in_turns([row[column].split(", ") for row in members if row[column]]))
        for column in ("label", "substitutes")
    }
    return (
        members[0]
        | joined
        | {
            "sense": sense,
            "count": sum(row["count"] for row in members),
            "examples": _in_turns([row["examples"] or [] for row in members]),
        }
    )


def _in_turns(lists: list[list[str]]) -> list[str]:
    items = dict.fromkeys(item for item in chain.from_iterable(zip_longest(*lists)) if item is not None)
    return list(items)[: max(map(len, lists), default=0)]
