"""Makes and undoes edits of senses. Each is checked against the current senses, and is a new version."""

import dataclasses
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses, current_inventory
from wsd_spark.senses.stored_curation import (
    CURATION,
    EDITS,
    PASSAGES,
    Action,
    Curation,
    Edit,
    edits_in_force,
    own_inventories,
    passage_files,
    read_edits,
)
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.given import Given
from wsd_spark.store.folder import part_name
from wsd_spark.store.lock import locked
from wsd_spark.store.manifest import Recipe, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.lookup import known_target
from wsd_spark.tables.reading import computed_senses, read_rows

MAX_NAME = 200
REPLACED = "its word was taught anew"

Outcome = TypeVar("Outcome")


def apply(store: Snapshot, change: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """Make a change, such as those below, under the lock, on what is by then the current version."""
    with locked(store, "curate") as current:
        _refuse_other_senses(store, current)
        return change(current, *arguments)


def renewed(store: Snapshot) -> Snapshot:
    """The current version, if its sense ids still mean what they did."""
    _refuse_other_senses(store, current := Snapshot.current(store.folder))
    return current


def _refuse_other_senses(store: Snapshot, current: Snapshot) -> None:
    if current_inventory(current) != current_inventory(store):
        raise InputError("the senses were induced anew since the store was opened, so open it again")


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"a name should have 1 to {MAX_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the name {name!r} holds a control character, or bytes that are not UTF-8")
    return name


def name_sense(store: Snapshot, word: str, sense: int, name: str) -> list[Edit]:
    """A later name replaces an earlier one."""
    name = checked_name(name)
    return _add(store, "name", [sense_row(store, word, sense)], name=name)


def merge_senses(store: Snapshot, word: str, senses: Sequence[int], into: int) -> list[Edit]:
    """The occurrences of ``senses`` get the id ``into``. That is an edit for each, and one version."""
    if into in senses:
        raise InputError(f"sense {into} cannot be merged into itself")
    if not senses:
        raise InputError("there is no sense to merge")
    rows = [sense_row(store, word, sense) for sense in dict.fromkeys(senses)]
    return _add(store, "merge", rows, into=sense_row(store, word, into))


def hide_sense(store: Snapshot, word: str, sense: int) -> list[Edit]:
    """The occurrences of ``sense`` are left without one."""
    return _add(store, "hide", [sense_row(store, word, sense)])


def undo(store: Snapshot, number: int | None, given: Given) -> Edit:
    """Take back the edit with that number, or the last. The others stay."""
    current = renewed(store)
    undone, _ = without_edit(current, number)
    if not undone.is_lesson:
        return apply(store, _undo, undone.number)
    from wsd_spark.workflows.teaching import undo_lesson  # slow to import

    return undo_lesson(current, undone.number, given)


def _undo(store: Snapshot, number: int) -> Edit:
    undone, others = without_edit(store, number)
    publish_edits(store, others)
    return undone


def without_edit(store: Snapshot, number: int | None) -> tuple[Edit, list[Edit]]:
    """The edit with that number or the last, and the others. Raises InputError if it cannot be undone."""
    edits = {edit.number: edit for edit in read_edits(store)}
    if not edits:
        raise InputError(f"the store {store.folder.url} has no edits to undo")
    undone = edits.pop(max(edits) if number is None else number, None)
    if undone is None:
        raise InputError(f"there is no edit {number}; `wsd-spark curate list` gives their numbers")
    if undone.is_lesson and store.is_model:
        raise InputError(f"edit {undone.number} can only be undone in the store that this model came from")
    later = [edit for edit in edits.values() if edit.word == undone.word and edit.number > undone.number]
    for edit in reversed(later):
        if edit.is_lesson if undone.is_lesson else (undone.action, edit.action) == ("merge", "split"):
            raise InputError(f"edit {edit.number} builds on edit {undone.number}, so undo that first: {edit}")
    return undone, list(edits.values())


def lapsed_edits(store: Snapshot) -> dict[Edit, str]:
    """The edits that have no effect on the present senses, and why."""
    edits, in_force = read_edits(store), edits_in_force(store)
    rows = computed_senses(store, {edit.word for edit in in_force}).to_pylist() if in_force else []
    curation, words = Curation.replay(in_force), {row["word"] for row in rows}
    present = {
        (row["word"], sense)
        for row in rows
        for sense in (row["sense"], curation.sense_of(row["word"], row["sense"]))
    }
    taught_at = {edit.word: edit.number for edit in in_force if edit.action == "teach"}
    split_at = {edit.word: edit.number for edit in in_force if edit.action == "split"}

    def reason(edit: Edit) -> str | None:
        is_replaced = edit.number < taught_at.get(edit.word, 0)
        if edit.is_lesson:
            return "its word is no target" if edit.word not in words else REPLACED if is_replaced else None
        if (edit.word, edit.sense) in present or (
            edit.number < split_at.get(edit.word, 0) and not is_replaced
        ):
            return None
        return REPLACED if is_replaced else "its sense is retired"

    holding = set(in_force)
    reasons = {edit: reason(edit) if edit in holding else "made on other senses" for edit in edits}
    return {edit: why for edit, why in reasons.items() if why}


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
    """The label of each sense of those words, by word and id, as the method found it."""
    labels: dict[str, dict[int, str]] = {}
    for file in store.result("senses").tables["senses"]:
        rows = store.folder.read_table(file, ["word", "sense", "label"])
        for row in rows.filter(pc.is_in(rows["word"], pa.array([*words], pa.string()))).to_pylist():
            labels.setdefault(row["word"], {})[row["sense"]] = row["label"]
    return labels


def sense_row(store: Snapshot, typed: str, sense: int) -> dict[str, Any]:
    word = known_target(store, typed)
    parts = read_rows(store, "senses", DEFAULT_SET, [word])
    rows = {row["sense"]: row for part in parts for row in part.to_pylist()}
    if sense in rows:  # with its own label rather than that of a merger, to know it again by
        own = {row["sense"]: row["label"] for row in computed_senses(store, [word]).to_pylist()}
        return rows[sense] | {"label": own.get(sense, rows[sense]["label"])}
    moved = Curation.of(store).sense_of(word, sense)
    if moved == sense:
        others = ", ".join(map(str, sorted(rows))) or "hidden ones"
        raise InputError(f"{word!r} has no sense {sense!r}, only {others}")
    state = "hidden" if moved is None else f"merged into {moved}"
    raise InputError(f"sense {sense} of {word!r} is {state}; `wsd-spark curate undo` brings it back")


def _add(store: Snapshot, action: Action, rows: list[dict[str, Any]], **details: Any) -> list[Edit]:
    edits = read_edits(store)
    for row in rows:
        edits.append(new_edit(store, edits, action, row, **details))
    publish_edits(store, edits)
    return edits[-len(rows) :]


def new_edit(
    store: Snapshot,
    edits: list[Edit],
    action: Action,
    row: dict[str, Any],
    *,
    name: str | None = None,
    into: dict[str, Any] | None = None,
) -> Edit:
    """The one to follow ``edits``."""
    return Edit(
        number=edits[-1].number + 1 if edits else 1,
        action=action,
        word=row["word"],
        sense=row["sense"],
        name=name,
        into=into["sense"] if into else None,
        label=row["label"],
        into_label=into["label"] if into else None,
        inventory=own_inventories(edits).get(row["word"], StoredSenses.open(store).lineage.inventory),
        time=datetime.now(UTC).replace(microsecond=0),
    )


def publish_edits(store: Snapshot, edits: list[Edit]) -> None:
    dataclasses.replace(
        store, manifest=store.manifest.with_result(CURATION, write_edits(store, edits))
    ).publish()


def write_edits(store: Snapshot, edits: list[Edit], passages: Mapping[int, pa.Table] | None = None) -> Result:
    """``passages`` has those of new lessons, by their numbers."""
    folder = store.new_folder("data", CURATION)
    table = pa.Table.from_pylist([dataclasses.asdict(edit) for edit in edits], EDITS)
    files = passage_files(store)
    for number, rows in (passages or {}).items():
        files[number] = (folder / PASSAGES).write_table(f"{number}.parquet", rows)
    kept = [files[edit.number] for edit in edits if edit.number in files]
    recipe = Recipe(stage=CURATION, settings={"id": folder.path.rpartition("-")[2]})
    return Result(
        recipe=recipe,
        fingerprint=recipe.fingerprint,
        tables={CURATION: [(folder / CURATION).write_table(part_name(0), table)]}
        | ({PASSAGES: kept} if kept else {}),
        counters={"edits": len(edits)},
    )
