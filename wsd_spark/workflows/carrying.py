"""Carries edits over to senses that were induced anew, by the words that mark each sense."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from wsd_spark.senses.stored_curation import Edit, read_edits
from wsd_spark.store.manifest import inventory
from wsd_spark.store.store import Snapshot
from wsd_spark.workflows.curating import computed_labels, publish_edits

# Of the marking words. Between two samples of 150 words of Reuters-21578 this matched 179 of 250 senses, each
# to one that shares most of its occurrences; 0.6 matched 201, one of them wrongly.
_LEAST_SHARED = 0.7


def carry(store: Snapshot) -> list[tuple[Edit, Edit]]:
    """Move the edits whose senses are clearly recognised. Returns each as it was, and as it is now.

    Only a word's latest edits are moved, and none of a word that has been edited since.
    """
    edits, current = read_edits(store), inventory(store.result("senses"))
    latest = {edit.word: edit.inventory for edit in edits}
    edited_since = {edit.word for edit in edits if edit.inventory == current}
    lapsed = [edit for edit in edits if edit.word not in edited_since and edit.inventory == latest[edit.word]]
    old: dict[str, dict[int, str]] = {}
    for edit in lapsed:
        labels = old.setdefault(edit.word, {})
        labels[edit.sense] = edit.label
        if edit.into is not None:
            labels[edit.into] = edit.into_label or ""
    new = computed_labels(store, old)
    matches = {word: match_labels(labels, new.get(word, {})) for word, labels in old.items()}

    moved = {}
    for edit in lapsed:
        ids, labels = matches[edit.word], new.get(edit.word, {})
        if edit.sense in ids and (edit.into is None or edit.into in ids):
            moved[edit] = replace(
                edit, inventory=current, sense=ids[edit.sense], label=labels[ids[edit.sense]]
            )
            if edit.into is not None:
                moved[edit] = replace(moved[edit], into=ids[edit.into], into_label=labels[ids[edit.into]])
    if moved:
        publish_edits(store, [moved.get(edit, edit) for edit in edits])
    return list(moved.items())


def match_labels(old: Mapping[int, str], new: Mapping[int, str]) -> dict[int, int]:
    """For old ids, the new ones, where two senses are alike and neither is like a third."""
    alike = [(before, after) for before in old for after in new if _are_alike(old[before], new[after])]
    n_old, n_new = Counter(before for before, _ in alike), Counter(after for _, after in alike)
    return {before: after for before, after in alike if n_old[before] == n_new[after] == 1}


def _are_alike(first: str, second: str) -> bool:
    one, other = set(first.split(", ")), set(second.split(", "))
    return bool(first) and len(one & other) / max(len(one), len(other)) >= _LEAST_SHARED
