"""Carries edits over to senses that were induced anew."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wsd_spark.engine.job import Job
from wsd_spark.senses.stored import StoredSenses, current_inventory
from wsd_spark.senses.stored_curation import CURATION, Curation, Edit, own_inventories, read_edits
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import line_of_versions
from wsd_spark.tagging.succession import heirs
from wsd_spark.tagging.succession_stage import shared_occurrences
from wsd_spark.workflows.curating import computed_labels, publish_edits, write_edits

# Of the marking words. Between two samples of 150 words of Reuters-21578 this matched 179 of 250 senses, each
# to one that shares most of its occurrences; 0.6 matched 201, one of them wrongly.
_LEAST_SHARED = 0.7


def carry_by_occurrences(job: Job) -> None:
    """After `induce`, move each edit to the sense that has most of the occurrences of the edited one.

    The old senses tag the corpus as it is now, so they may be those of any version that the store still has.
    """
    edits = read_edits(job.store)
    if not edits or current_inventory(job.store) == current_inventory(job.before):
        return
    waiting = set(computed_labels(job.store, {edit.word for edit in edits} - own_inventories(edits).keys()))
    moved: dict[Edit, Edit] = {}
    for old in _earlier_senses(job.before, {edit.inventory for edit in edits if edit.word in waiting}):
        own = [edit for edit in edits if edit.inventory == old.lineage.inventory and edit.word in waiting]
        words = {edit.word for edit in own}
        waiting -= words
        if words and old.lineage.inventory != current_inventory(job.store):
            curation, shared = Curation.replay(own), shared_occurrences(job, old, words)
            matches = {
                word: heirs(
                    shared[word],
                    {sense: curation.sense_of(word, sense) or sense for sense, _ in shared[word]},
                )
                for word in words
            }
            moved |= _moved(job.store, own, matches)
    if moved:
        job.lock()
        result = write_edits(job.store, [moved.get(edit, edit) for edit in edits])
        notice = f"edits of senses that were moved to the new senses: {len(moved):,}"
        job.put(CURATION, result.model_copy(update={"notices": [notice]}))


def carry_by_labels(store: Snapshot) -> list[tuple[Edit, Edit]]:
    """For edits whose senses are gone: move those whose marking words are clearly recognised.

    Only a word's latest edits are moved, and none of a word that has been edited since. Returns each as it
    was, and as it is now.
    """
    edits, current = read_edits(store), StoredSenses.open(store).lineage.inventory
    latest = {edit.word: edit.inventory for edit in edits}
    edited_since = {edit.word for edit in edits if edit.inventory == current or edit.is_lesson}
    lapsed = [edit for edit in edits if edit.word not in edited_since and edit.inventory == latest[edit.word]]
    old: dict[str, dict[int, str]] = defaultdict(dict)
    for edit in lapsed:
        assert edit.sense is not None
        old[edit.word][edit.sense] = edit.label
        if edit.into is not None:
            old[edit.word][edit.into] = edit.into_label or ""
    new = computed_labels(store, old)
    if moved := _moved(store, lapsed, {word: match_labels(old[word], new.get(word, {})) for word in old}):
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


def _earlier_senses(store: Snapshot, inventories: set[str]) -> Iterator[StoredSenses]:
    """The last senses of each of ``inventories``, the newest first."""
    versions = line_of_versions(store.folder)
    while inventories and (version := next(versions, None)):
        senses = StoredSenses.find(replace(store, manifest=version[1])) if version[1] else None
        if senses and senses.lineage.inventory in inventories:
            inventories.remove(senses.lineage.inventory)
            yield senses


def _moved(
    store: Snapshot, edits: Iterable[Edit], matches: Mapping[str, Mapping[int, int]]
) -> dict[Edit, Edit]:
    """Those of ``edits`` whose senses all have a match among the store's, as they then are."""
    inventory, labels, moved = StoredSenses.open(store).lineage.inventory, computed_labels(store, matches), {}
    for edit in edits:
        ids = matches[edit.word]
        if edit.sense is not None and edit.sense in ids and (edit.into is None or edit.into in ids):
            sense, into = ids[edit.sense], None if edit.into is None else ids[edit.into]
            label, into_label = labels[edit.word][sense], None if into is None else labels[edit.word][into]
            moved[edit] = replace(
                edit, inventory=inventory, sense=sense, label=label, into=into, into_label=into_label
            )
    return moved
