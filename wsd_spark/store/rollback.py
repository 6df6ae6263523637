"""Returns a store to the version before, by publishing that again as the next one."""

from itertools import islice
from typing import NamedTuple

from wsd_spark.errors import DamagedStoreError, InputError
from wsd_spark.store.folder import Folder
from wsd_spark.store.journal import refuse_if_busy
from wsd_spark.store.lock import Lock
from wsd_spark.store.manifest import Manifest
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import files_of, line_of_versions, previous_version


class Rollback(NamedTuple):
    undone: int
    published: Manifest


def roll_back(folder: Folder) -> Rollback:
    """Works on a store whose newest manifest is damaged, too."""
    refuse_if_busy(folder)
    _last_two(folder)  # a refusal should leave no trace
    with Lock(folder, "rollback") as lock:
        undone, earlier = _last_two(folder)
        store = Snapshot(folder, earlier.model_copy(update={"version": undone}), lock.number)
        published = store.publish(restores=earlier.restores or earlier.version).manifest
        lock.note(version=published.version)
    return Rollback(undone, published)


def _last_two(folder: Folder) -> tuple[int, Manifest]:
    """The current version's number, and the version before it."""
    line = list(islice(line_of_versions(folder), 2))
    if not line:
        raise InputError(f"the store {folder.url} has no results yet: no run on it has finished")
    (number, current), *rest = line
    if not rest:
        wanted = previous_version(current) if current else number - 1
        reason = f"version {wanted} has been removed by a vacuum" if wanted else "it holds its first results"
        raise InputError(f"the store {folder.url} has no earlier version to return to: {reason}")
    ((earlier_number, earlier),) = rest
    refusal = f"cannot return to version {earlier_number} of {folder.url}"
    if earlier is None:
        raise DamagedStoreError(f"{refusal}: its manifest is damaged")
    in_use = files_of(current) if current else {}
    for path, file in files_of(earlier).items():
        if path not in in_use and (fault := folder.fault(file, size_only=True)):
            raise DamagedStoreError(f"{refusal}: {path} {fault}")
    return number, earlier
