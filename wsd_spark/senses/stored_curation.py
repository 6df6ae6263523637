"""What users have said about senses: names, merges and hidden senses.

The edits are a result of their own, which depends on no other. They are applied as rows are read, so
computed tables never change and any edit can be undone. An edit holds for one inventory of sense ids.
"""

import datetime
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.stored import current_inventory
from wsd_spark.store.store import Snapshot

CURATION = "curation"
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
    }
)


@dataclass(frozen=True)
class Edit:
    """One change to a word's senses. The labels say what the ids meant when it was made."""

    number: int
    action: Literal["name", "merge", "hide"]
    word: str
    sense: int
    name: str | None
    into: int | None
    label: str
    into_label: str | None
    inventory: str
    time: datetime.datetime

    def __str__(self) -> str:
        subject = f"{self.word} {self.sense} ({_opening(self.label)})"
        if self.action == "merge":
            return f"merge {subject} into {self.into} ({_opening(self.into_label or '')})"
        return f'name {subject} "{self.name}"' if self.name else f"hide {subject}"


def read_edits(store: Snapshot) -> list[Edit]:
    """All edits, the oldest first, whichever senses they were made on."""
    result = store.manifest.results.get(CURATION)
    files = result.tables[CURATION] if result else []
    return [Edit(**row) for file in files for row in store.folder.read_table(file).to_pylist()]


@dataclass(frozen=True)
class Curation:
    """The net effect of some edits, by word and sense id."""

    names: dict[tuple[str, int], str] = field(default_factory=dict)
    moves: dict[tuple[str, int], int | None] = field(default_factory=dict)  # a hidden sense moves to None

    @classmethod
    def of(cls, store: Snapshot) -> Self:
        """What holds for the store's present senses."""
        current = current_inventory(store)
        return cls.replay(edit for edit in read_edits(store) if edit.inventory == current)

    @classmethod
    def replay(cls, edits: Iterable[Edit]) -> Self:
        names: dict[tuple[str, int], str] = {}
        steps: dict[tuple[str, int], int | None] = {}
        for edit in edits:
            if edit.name is not None:
                names[edit.word, edit.sense] = edit.name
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
