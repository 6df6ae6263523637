"""Makes and undoes edits of senses. Each is checked against the current senses, and is a new version."""

import dataclasses
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.store.curation import CURATION, EDITS, Curation, Edit, current_inventory, read_edits
from wsd_spark.store.folder import part_name
from wsd_spark.store.lock import locked
from wsd_spark.store.lookup import known_target
from wsd_spark.store.manifest import Recipe, Result, inventory
from wsd_spark.store.store import Store
from wsd_spark.store.tables import read_rows, table_files

MAX_NAME = 200


def apply(store: Store, change: Callable[..., Edit], *arguments: Any) -> Edit:
    """Call one of the functions below under the lock, on what is by then the current version."""
    with locked(store, "curate") as current:
        if current_inventory(current) != current_inventory(store):
            raise InputError("the senses were induced anew since the store was opened, so open it again")
        return change(current, *arguments)


def name_sense(store: Store, word: str, sense: int, name: str) -> Edit:
    """A later name replaces an earlier one."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"a name should have 1 to {MAX_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the name {name!r} holds a control character, or bytes that are not UTF-8")
    return _add(store, "name", _row(store, word, sense), name=name)


def merge_senses(store: Store, word: str, sense: int, into: int) -> Edit:
    """The occurrences of ``sense`` get the id ``into``."""
    if sense == into:
        raise InputError(f"sense {sense} cannot be merged into itself")
    return _add(store, "merge", _row(store, word, sense), into=_row(store, word, into))


def hide_sense(store: Store, word: str, sense: int) -> Edit:
    """The occurrences of ``sense`` are left without one."""
    return _add(store, "hide", _row(store, word, sense))


def undo(store: Store, number: int | None = None) -> Edit:
    """Take back the edit with that number, or the last. The others stay."""
    edits = {edit.number: edit for edit in read_edits(store)}
    if not edits:
        raise InputError(f"the store {store.folder.url} has no edits to undo")
    undone = edits.pop(max(edits) if number is None else number, None)
    if undone is None:
        raise InputError(f"there is no edit {number}; `wsd-spark curate list` gives their numbers")
    _publish(store, list(edits.values()))
    return undone


def lapsed_edits(store: Store) -> dict[Edit, str]:
    """The edits that have no effect on the present senses, and why."""
    edits, current = read_edits(store), current_inventory(store)
    files = table_files(store, "senses", DEFAULT_SET) if edits and current else []
    tables = (store.folder.read_table(file, ["word", "sense"]) for file in files)
    computed = {(row["word"], row["sense"]) for table in tables for row in table.to_pylist()}
    curation = Curation.of(store)
    present = computed | {(word, curation.sense_of(word, sense)) for word, sense in computed}
    return {
        edit: "its sense is retired" if edit.inventory == current else "made on other senses"
        for edit in edits
        if edit.inventory != current or (edit.word, edit.sense) not in present
    }


def describe_lapsed(before: Store, after: Store) -> list[str]:
    """A notice, if some edits have ceased to apply between two versions."""
    lapsed = lapsed_edits(after)
    if not lapsed or not (ceased := lapsed.keys() - lapsed_edits(before).keys()):
        return []
    reasons = "; ".join(sorted({lapsed[edit] for edit in ceased}))
    return [
        f"edits of senses that no longer apply: {len(ceased):,} ({reasons}). "
        "`wsd-spark curate list` still has them"
    ]


def _row(store: Store, typed: str, sense: int) -> dict[str, Any]:
    word = known_target(store, typed)
    parts = read_rows(store, "senses", DEFAULT_SET, [word])
    rows = {row["sense"]: row for part in parts for row in part.to_pylist()}
    if sense in rows:
        return rows[sense]
    moved = Curation.of(store).sense_of(word, sense)
    if moved == sense:
        others = ", ".join(map(str, sorted(rows))) or "hidden ones"
        raise InputError(f"{word!r} has no sense {sense}, only {others}")
    state = "hidden" if moved is None else f"merged into {moved}"
    raise InputError(f"sense {sense} of {word!r} is {state}; `wsd-spark curate undo` brings it back")


def _add(
    store: Store,
    action: Literal["name", "merge", "hide"],
    row: dict[str, Any],
    *,
    name: str | None = None,
    into: dict[str, Any] | None = None,
) -> Edit:
    edits = read_edits(store)
    edit = Edit(
        number=edits[-1].number + 1 if edits else 1,
        action=action,
        word=row["word"],
        sense=row["sense"],
        name=name,
        into=into["sense"] if into else None,
        label=row["label"],
        into_label=into["label"] if into else None,
        inventory=inventory(store.result("senses")),
        time=datetime.now(UTC).replace(microsecond=0),
    )
    _publish(store, [*edits, edit])
    return edit


def _publish(store: Store, edits: list[Edit]) -> None:
    folder = store.new_folder("data", CURATION)
    table = pa.Table.from_pylist([dataclasses.asdict(edit) for edit in edits], EDITS)
    recipe = Recipe(stage=CURATION, settings={"id": folder.path.rpartition("-")[2]})
    result = Result(
        recipe=recipe,
        fingerprint=recipe.fingerprint,
        tables={CURATION: [(folder / CURATION).write_table(part_name(0), table)]},
        counters={"edits": len(edits)},
    )
    dataclasses.replace(store, manifest=store.manifest.with_result(CURATION, result)).publish()
