"""Removes what no kept version uses.

Whatever names a file goes before that file: manifests, then finished stages, then the rest. So a vacuum that
is killed leaves a whole store, and the next one finishes its work.
"""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from wsd_spark.errors import DamagedStoreError, DiskFullError
from wsd_spark.store import journal
from wsd_spark.store.folder import WORK, Folder, numbered_name
from wsd_spark.store.lock import SPARE, Lock
from wsd_spark.store.manifest import Manifest
from wsd_spark.store.store import FINISHED, Snapshot, read_finished
from wsd_spark.store.versions import MANIFESTS, files_of, line_of_versions, lost_version, version_numbers
from wsd_spark.store.writing import sync_folder

_RUNS_KEPT = 50
_FILES_BETWEEN_CHECKS = 200  # of the lock

# Someone may have kept the path of a table's folder. Where only some of its files can go, this file makes
# readers of Parquet fail, who would otherwise take the rest for the whole table.
_TOMBSTONE = "incomplete-after-vacuum.parquet"
_EPITAPH = b"This folder no longer holds a whole table. `wsd-spark path` prints one that does.\n"

ViewNames = Callable[[Snapshot], set[str]]  # the folders of views/ that a version may hand out


@dataclass(frozen=True)
class Garbage:
    """The versions that stay and go, and for each of the store's folders the sizes of the files that go."""

    kept: list[int]
    dropped: list[int]
    files: dict[str, dict[str, int]]  # in the order of removal
    broken_up: set[str]  # the folders of tables that lose some of their files, and keep others

    def __bool__(self) -> bool:
        return any(self.files.values())


def find_garbage(folder: Folder, keep: int, view_names: ViewNames) -> Garbage:
    """Takes no lock, and writes nothing. The files of a run that is going would look like garbage."""
    _kept_versions(folder, keep=1)  # a newer format comes before any other refusal
    journal.refuse_if_busy(folder)
    return _garbage(folder, keep, view_names)


def vacuum(folder: Folder, keep: int, view_names: ViewNames) -> Garbage:
    """Returns what was removed."""
    if not (garbage := find_garbage(folder, keep, view_names)):
        return garbage
    with ExitStack() as held:
        lock = _lock_on_any_disk(folder, held)
        garbage = _garbage(folder, keep, view_names)
        for place, sizes in garbage.files.items():
            for table in garbage.broken_up if place == "data" else ():
                (folder / table).write_bytes(_TOMBSTONE, _EPITAPH)
            _remove(folder / place, list(sizes), lock)
        _shorten_journal(folder, lock)
        Snapshot.current(folder).show_report()  # a run may have been killed before it could
    return garbage


def _garbage(folder: Folder, keep: int, view_names: ViewNames) -> Garbage:
    kept = _kept_versions(folder, keep)
    numbers = [manifest.version for manifest in kept]
    dropped = [number for number in version_numbers(folder) if number not in numbers]
    used = {path for manifest in kept for path in files_of(manifest)}
    # A folder that was moved to another disk has left a symbolic link, which is listed like a file.
    used |= {str(parent) for path in used for parent in PurePosixPath(path).parents}
    used |= {f"{path}/{_TOMBSTONE}" for path in used}
    views = {name for manifest in kept for name in view_names(Snapshot(folder, manifest))}
    manifests = {f"{MANIFESTS}/{numbered_name(number)}" for number in dropped}
    is_garbage = {
        MANIFESTS: lambda path: path in manifests,
        FINISHED: lambda path: not _is_of_use(folder, path, used),
        "views": lambda path: path.split("/")[1] not in views,
        "data": lambda path: path not in used,
        WORK: lambda path: True,
    }
    files = {
        place: {path: size for path, size in _sizes(folder / place) if goes(path)}
        for place, goes in is_garbage.items()
    }
    shrinking = {posixpath.dirname(path) for path in files["data"] if path.endswith(".parquet")}
    return Garbage(numbers, dropped, files, shrinking & used)


def _kept_versions(folder: Folder, keep: int) -> list[Manifest]:
    if lost := lost_version(folder):
        raise DamagedStoreError(
            f"the manifest of version {lost} of {folder.url} is missing, so nothing was removed"
        )
    kept: list[Manifest] = []
    for number, manifest in islice(line_of_versions(folder), keep):
        if manifest is None:
            advice = f"--keep {len(kept)} gives that version up" if kept else "`wsd-spark rollback` leaves it"
            raise DamagedStoreError(
                f"the manifest of version {number} of {folder.url} is damaged, so its files are unknown and "
                f"nothing was removed; {advice}"
            )
        kept.append(manifest)
    return kept


def _is_of_use(folder: Folder, entry: str, used: set[str]) -> bool:
    result = read_finished(folder, entry.removeprefix(f"{FINISHED}/"))
    return result is not None and all(file.path in used for table in result.tables.values() for file in table)


def _sizes(place: Folder) -> Iterator[tuple[str, int]]:
    fs, root = place.locate(place.path)
    fs.invalidate_cache()
    for path, about in sorted(fs.find(root, detail=True).items()):
        is_folder = path == root or path.endswith("/")  # as an object store marks one
        if not is_folder:
            yield place.path + path.removeprefix(root), about["size"]


def _lock_on_any_disk(folder: Folder, held: ExitStack) -> Lock:
    try:
        return held.enter_context(Lock(folder, "vacuum"))
    except DiskFullError:
        (folder / journal.JOURNAL / SPARE).remove()
        return held.enter_context(Lock(folder, "vacuum"))


def _remove(place: Folder, paths: list[str], lock: Lock) -> None:
    for start in range(0, len(paths), _FILES_BETWEEN_CHECKS):
        journal.check_lock(place.parent, lock.number)
        place.remove_files(paths[start : start + _FILES_BETWEEN_CHECKS])
    if paths and place.is_on_disk:
        sync_folder(Path(place.url))  # not even a power cut may bring a manifest back without its files
        for inner in sorted(Path(place.url).rglob("*"), reverse=True):
            if inner.name != "drafts":  # a write may be about to use it
                with suppress(OSError):  # it is a file, or holds one
                    inner.rmdir()


def _shorten_journal(folder: Folder, lock: Lock) -> None:
    """Old entries go, but for the one that `status` calls the last run; so do the pulses of killed runs."""
    entries = folder / journal.JOURNAL
    last = run.number if (run := journal.last_run(folder)) else 0
    old = [numbered_name(number) for number in entries.numbers()[:-_RUNS_KEPT] if number != last]
    paths = [
        entries.file(name).path
        for name in entries.names()
        if name in old or name.endswith(journal.PULSE_SUFFIX)
    ]
    folder.remove_files([path for path in paths if path != lock.pulse])
