"""Makes and undoes edits of senses. Each is checked against the current senses, and is a new version."""

import dataclasses
import unicodedata
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any, Literal, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses, current_inventory
from wsd_spark.senses.stored_curation import CURATION, EDITS, Curation, Edit, read_edits
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.store.folder import part_name
from wsd_spark.store.lock import locked
from wsd_spark.store.manifest import Recipe, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.lookup import known_target
from wsd_spark.tables.reading import read_rows

MAX_NAME = 200

Outcome = TypeVar("Outcome")


def apply(store: Snapshot, change: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """Make a change, such as those below, under the lock, on what is by then the current version."""
    with locked(store, "curate") as current:
        if current_inventory(current) != current_inventory(store):
            raise InputError("the senses were induced anew since the store was opened, so open it again")
        return change(current, *arguments)


def name_sense(store: Snapshot, word: str, sense: int, name: str) -> Edit:
    """A later name replaces an earlier one."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"a name should have 1 to {MAX_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the name {name!r} holds a control character, or bytes that are not UTF-8")
    return _add(store, "name", _row(store, word, sense), name=name)


def merge_senses(store: Snapshot, word: str, sense: int, into: int) -> Edit:
    """The occurrences of ``sense`` get the id ``into``."""
    if sense == into:
        raise InputError(f"sense {sense} cannot be merged into itself")
    return _add(store, "merge", _row(store, word, sense), into=_row(store, word, into))


def hide_sense(store: Snapshot, word: str, sense: int) -> Edit:
    """The occurrences of ``sense`` are left without one."""
    return _add(store, "hide", _row(store, word, sense))


def undo(store: Snapshot, number: int | None = None) -> Edit:
    """Take back the edit with that number, or the last. The others stay."""
    edits = {edit.number: edit for edit in read_edits(store)}
    if not edits:
        raise InputError(f"the store {store.folder.url} has no edits to undo")
    undone = edits.pop(max(edits) if number is None else number, None)
    if undone is None:
        raise InputError(f"there is no edit {number}; `wsd-spark curate list` gives their numbers")
    publish_edits(store, list(edits.values()))
    return undone


def lapsed_edits(store: Snapshot) -> dict[Edit, str]:
    """The edits that have no effect on the present senses, and why."""
    edits, current = read_edits(store), current_inventory(store)
    labels = computed_labels(store, {edit.word for edit in edits}) if edits and current else {}
    computed = {(word, sense) for word, senses in labels.items() for sense in senses}
    curation = Curation.of(store)
    present = computed | {(word, curation.sense_of(word, sense)) for word, sense in computed}
    return {
        edit: "its sense is retired" if edit.inventory == current else "made on other senses"
        for edit in edits
        if edit.inventory != current or (edit.word, edit.sense) not in present
    }


def describe_lapsed(before: Snapshot, after: Snapshot) -> list[str]:
    """A notice, if some edits have ceased to apply between two versions."""
    lapsed = lapsed_edits(after)
    if not lapsed or not (ceased := lapsed.keys() - lapsed_edits(before).keys()):
        return []
    is_anew = current_inventory(after) not in (None, current_inventory(before))
    reasons = "; ".join(sorted({lapsed[edit] for edit in ceased}))
    return [
        f"edits of senses that no longer apply: {len(ceased):,} ({reasons}). "
        "`wsd-spark curate list` still has them"
        + (", and `curate carry` moves those it can" if is_anew else "")
    ]


def computed_labels(store: Snapshot, words: Collection[str]) -> dict[str, dict[int, str]]:
    """The label of each sense of those words, by word and id, before curation."""
    labels: dict[str, dict[int, str]] = {}
    for file in store.result("senses").tables["senses"]:
        rows = store.folder.read_table(file, ["word", "sense", "label"])
        for row in rows.filter(pc.is_in(rows["word"], pa.array([*words], pa.string()))).to_pylist():
            labels.setdefault(row["word"], {})[row["sense"]] = row["label"]
    return labels


def _row(store: Snapshot, typed: str, sense: int) -> dict[str, Any]:
    word = known_target(store, typed)
    parts = read_rows(store, "senses", DEFAULT_SET, [word])
    rows = {row["sense"]: row for part in parts for row in part.to_pylist()}
    if sense in rows:  # with its own label rather than that of a merger, to know it again by
        return rows[sense] | {"label": computed_labels(store, [word])[word].get(sense, rows[sense]["label"])}
    moved = Curation.of(store).sense_of(word, sense)
    if moved == sense:
        others = ", ".join(map(str, sorted(rows))) or "hidden ones"
        raise InputError(f"{word!r} has no sense {sense!r}, only {others}")
    state = "hidden" if moved is None else f"merged into {moved}"
    raise InputError(f"sense {sense} of {word!r} is {state}; `wsd-spark curate undo` brings it back")


def _add(
    store: Snapshot,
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
        inventory=StoredSenses.open(store).lineage.inventory,
        time=datetime.now(UTC).replace(microsecond=0),
    )
    publish_edits(store, [*edits, edit])
    return edit


def publish_edits(store: Snapshot, edits: list[Edit]) -> None:
    dataclasses.replace(
        store, manifest=store.manifest.with_result(CURATION, write_edits(store, edits))
    ).publish()


def write_edits(store: Snapshot, edits: list[Edit]) -> Result:
    folder = store.new_folder("data", CURATION)
    table = pa.Table.from_pylist([dataclasses.asdict(edit) for edit in edits], EDITS)
    recipe = Recipe(stage=CURATION, settings={"id": folder.path.rpartition("-")[2]})
    return Result(
        recipe=recipe,
        fingerprint=recipe.fingerprint,
        tables={CURATION: [(folder / CURATION).write_table(part_name(0), table)]},
        counters={"edits": len(edits)},
    )
