"""Checks every file of the current version, and of those that rollbacks reach, against the manifests."""

import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from wsd_spark.errors import InputError
from wsd_spark.store.folder import Folder, numbered_name
from wsd_spark.store.manifest import DataFile, Manifest, Result
from wsd_spark.store.versions import (
    MANIFESTS,
    files_of,
    line_of_versions,
    lost_version,
    read_manifest,
    version_numbers,
)

logger = logging.getLogger(__name__)

_READERS = 8  # they wait for storage; the checksum itself runs at several GB a second
_SECONDS_BETWEEN_REPORTS = 10
# These follow from the stored text as it is now, whereas vectors and senses came from it as it once was.
_REPAIRABLE = {
    "tokens",
    "index",
    "counts",
    "ngrams",
    "annotations",
    "tags",
    "lessons",
    "taught",
    "tallies",
    "volumes",
    "trends",
    "sketch",
    "examples",
    "report",
}


class Fault(NamedTuple):
    path: str
    problem: str
    versions: list[int]  # those that need the file


class Verification(NamedTuple):
    versions: list[int]  # newest first
    files: list[DataFile]
    faults: list[Fault]

    def damaged_results(self, manifest: Manifest) -> dict[str, Result]:
        paths = {fault.path for fault in self.faults}
        return {
            name: result
            for name, result in manifest.results.items()
            if any(file.path in paths for files in result.tables.values() for file in files)
        }

    def is_repairable(self, folder: Folder) -> bool:
        """Whether the current version is damaged, but only in results that can be computed again."""
        if not self.versions or any(fault.path.startswith(MANIFESTS) for fault in self.faults):
            return False
        damaged = self.damaged_results(read_manifest(folder, self.versions[0]))
        return bool(damaged) and all(result.recipe.stage in _REPAIRABLE for result in damaged.values())


def verify(folder: Folder, *, size_only: bool = False) -> Verification:
    """Takes no lock, and writes nothing."""
    faults = [_manifest_fault(lost, "is missing")] if (lost := lost_version(folder)) else []
    versions: list[int] = []
    users: dict[DataFile, list[int]] = {}
    for number, manifest in line_of_versions(folder):
        versions.append(number)
        if manifest is None:
            faults.append(_manifest_fault(number, "is damaged"))
        for path, file in files_of(manifest).items() if manifest else ():
            content = DataFile(path=path, rows=0, size=file.size, checksum=file.checksum)
            users.setdefault(content, []).append(number)
    if not versions and not faults:
        raise InputError(f"the store {folder.url} has no results yet: no run on it has finished")
    files = list(users)
    problems = list(_problems(folder, files, size_only))
    remaining = set(version_numbers(folder))  # what a vacuum has removed meanwhile is no fault
    for file, problem in zip(files, problems, strict=True):
        if problem and remaining.intersection(users[file]):
            faults.append(Fault(file.path, problem, users[file]))
    return Verification(versions, files, faults)


def _manifest_fault(version: int, problem: str) -> Fault:
    return Fault(f"{MANIFESTS}/{numbered_name(version)}", problem, [version])


def _problems(folder: Folder, files: Sequence[DataFile], size_only: bool) -> Iterator[str | None]:
    reported = time.monotonic()
    with ThreadPoolExecutor(_READERS) as readers:
        for done, problem in enumerate(readers.map(partial(folder.fault, size_only=size_only), files), 1):
            yield problem
            if time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                logger.info("  verify: %s of %s files", f"{done:,}", f"{len(files):,}")
