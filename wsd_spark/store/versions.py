"""Reads a store's numbered manifests, and follows the line of versions that rollbacks return to."""

import json
from collections.abc import Iterator

from wsd_spark.errors import DamagedStoreError, InputError
from wsd_spark.store.folder import Folder, numbered_name
from wsd_spark.store.journal import read_runs
from wsd_spark.store.manifest import FORMAT, DataFile, Manifest

MANIFESTS = "manifests"


def version_numbers(folder: Folder) -> list[int]:
    """Of the store at ``folder``, in order. The last is the current one."""
    return (folder / MANIFESTS).numbers()


def read_manifest(folder: Folder, version: int) -> Manifest:
    """Raises InputError for a newer format, of which nothing but the number is trusted."""
    file = (folder / MANIFESTS).file(numbered_name(version))
    try:
        content = json.loads(folder.read_bytes(file))
        if content["format"] > FORMAT:
            raise InputError(
                f"{folder.root} has store format {content['format']}, and this release reads up to {FORMAT}; "
                "upgrade wsd-spark"
            )
        manifest = Manifest.model_validate(content)
        if manifest.version != version or previous_version(manifest) >= version:
            raise ValueError("it is that of another version")
        return manifest
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedStoreError(
            f"{folder.root}/{file.path} is damaged; restore it from a backup, or if it is the newest, "
            "`wsd-spark rollback` returns to the version before"
        ) from error


def previous_version(manifest: Manifest) -> int:
    """The version that a rollback returns to. Those that were rolled back are not in the line."""
    return (manifest.restores or manifest.version) - 1


def line_of_versions(folder: Folder) -> Iterator[tuple[int, Manifest | None]]:
    """The current version and those that rollbacks would reach, newest first. A damaged manifest is None."""
    numbers = set(version_numbers(folder))
    number = max(numbers, default=0)
    while number in numbers:
        try:
            manifest = read_manifest(folder, number)
        except DamagedStoreError:
            manifest = None
        except FileNotFoundError:  # a vacuum is at work
            return
        yield number, manifest
        number = previous_version(manifest) if manifest else number - 1


def lost_version(folder: Folder) -> int | None:
    """Without its newest manifest a store looks whole, but the journal knows better."""
    published = next((run.version for run in read_runs(folder) if run.version), 0)
    return published if published > max(version_numbers(folder), default=0) else None


def files_of(manifest: Manifest) -> dict[str, DataFile]:
    """By path. A result may list files in the folders of other results."""
    tables = (table for result in manifest.results.values() for table in result.tables.values())
    return {file.path: file for table in tables for file in table}
