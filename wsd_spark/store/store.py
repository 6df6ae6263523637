"""A store: finding its current version, keeping finished stages, and publishing.

wsd-spark-store.json     marks the folder as a store
report.html              the start page of the current version's report
manifests/00000001.json  a version; the highest number is the current one
data/STAGE-ID/TABLE/     a stage's files, which never change
finished/FINGERPRINT     a finished stage, published or not, for a rerun to pick up
journal/00000001.json    a run that wrote; the highest number may hold the lock
inputs/                  copies of the DataFrames that were given in Python
views/                   folders that `path` has put together
work/                    scratch files of runs in progress
"""

import logging
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from wsd_spark.errors import DamagedStoreError, InputError, StoreBusyError, WsdSparkError
from wsd_spark.files import STORE_MARKER, Opener, legible, make_folder
from wsd_spark.store.folder import Folder, numbered_name
from wsd_spark.store.journal import check_lock
from wsd_spark.store.manifest import FORMAT, Manifest, Recipe, Result
from wsd_spark.store.report_page import update_report_page
from wsd_spark.store.versions import MANIFESTS, files_of, read_manifest, version_numbers
from wsd_spark.store.writing import naming_a_full_disk, sync_folder

logger = logging.getLogger(__name__)

FINISHED = "finished"

_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_MAKERS = {
    "corpus": "count",
    "annotations": "annotate",
    "counts": "count",
    "vectors": "embed",
    "senses": "induce",
    "tags": "tag",
    "trends": "tag",
}


@dataclass(frozen=True)
class Snapshot:
    """One version of a store."""

    folder: Folder
    manifest: Manifest
    run: int = 0  # the number in the journal of the run that has locked it

    @classmethod
    def open(cls, url: str, opener: Opener) -> "Snapshot":
        """The current version of a store that has one."""
        store = cls.current(store_folder(url, opener))
        if not store.manifest.version:
            raise InputError(f"the store {url} has no results yet: no run on it has finished")
        return store

    @classmethod
    def open_or_new(cls, url: str, opener: Opener) -> "Snapshot":
        """The current version, which is empty where there is nothing at ``url`` yet. Writes nothing."""
        return cls.current(store_folder(url, opener, may_be_new=True))

    @classmethod
    def current(cls, folder: Folder) -> "Snapshot":
        try:
            numbers = version_numbers(folder)
            return cls(folder, read_manifest(folder, numbers[-1]) if numbers else Manifest())
        except OSError as error:
            raise InputError(f"cannot open the store {folder.url}: {error.strerror or error}") from error

    @property
    def exists(self) -> bool:
        return STORE_MARKER in self.folder.names()

    @property
    def is_model(self) -> bool:
        """Whether it was exported without its corpus."""
        return "senses" in self.manifest.results and "corpus" not in self.manifest.results

    @property
    def texts(self) -> list[str]:
        """The results that hold documents: the corpus, then any new text that was only tagged."""
        new_texts = [name for name in self.manifest.results if name.startswith("texts/")]
        return new_texts if self.is_model else ["corpus", *new_texts]

    def create(self) -> None:
        """Mark the folder as a store, before anything else is written to it."""
        fs, path = self.folder.locate("")
        try:
            if not self.exists:
                with naming_a_full_disk(self.folder.url):
                    make_folder(fs, path)
                    fs.pipe_file(f"{path}/{STORE_MARKER}", b'{"store": "wsd-spark"}\n')
                if self.folder.is_on_disk:
                    sync_folder(Path(path).parent)
        except OSError as error:
            raise InputError(f"cannot write to {self.folder.url}: {error.strerror or error}") from error

    def result(self, name: str) -> Result:
        """A result, such as "senses" or "counts/default", or an error that says how to make it."""
        if name in self.manifest.results:
            return self.manifest.results[name]
        kind, _, count_set = name.partition("/")
        if self.is_model:
            raise InputError(
                f"{self.folder.url} is an exported model, and has no {kind}; "
                "it serves to tag new text, with `wsd-spark tag MODEL INPUT`"
            )
        message = f"the store {self.folder.url} has no {kind}"
        if count_set:
            others = [
                other.partition("/")[2] for other in self.manifest.results if other.startswith(f"{kind}/")
            ]
            message += f" for the set {count_set!r}" + (f", only for: {', '.join(others)}" if others else "")
        raise InputError(f"{message}; `wsd-spark {_MAKERS[kind]}` makes them")

    def new_folder(self, parent: str, label: str) -> Folder:
        return self.folder / parent / f"{label}-{uuid.uuid4().hex[:12]}"

    def finished(self, recipe: Recipe) -> Result | None:
        """The result of this recipe, if any run has finished it and its files are still whole."""
        if not (result := read_finished(self.folder, recipe.fingerprint)):
            return None
        known = files_of(self.manifest)
        unseen = [file for table in result.tables.values() for file in table if file.path not in known]
        return None if any(self.folder.at_once(self.folder.fault, unseen)) else result

    def keep(self, result: Result) -> None:
        self._check_lock()
        (self.folder / FINISHED).write_bytes(result.fingerprint, result.model_dump_json().encode())

    def publish(self, *, restores: int | None = None) -> "Snapshot":
        """Make this manifest the next version, in one write that fails if another run got there first."""
        version = self.manifest.version + 1
        stamp = {"format": FORMAT, "version": version, "published": datetime.now(UTC), "restores": restores}
        manifest = self.manifest.model_copy(update=stamp)
        content = manifest.model_dump_json(indent=1).encode()
        self.folder.sync_names(files_of(manifest).keys() - self._published_files())
        self._check_lock()
        try:
            file = (self.folder / MANIFESTS).write_bytes(numbered_name(version), content, exclusive=True)
        except FileExistsError:
            raise self._overtaken() from None
        self.folder.sync_names([file.path])
        published = replace(self, manifest=manifest)
        published.show_report()
        return published

    def show_report(self) -> None:
        """Make report.html follow this version, which stands even if that fails."""
        try:
            update_report_page(self.folder, self.manifest)
        except (OSError, WsdSparkError) as error:
            logger.warning("report.html is out of date (%s); `wsd-spark report` renews it", error)

    def refuse_if_overtaken(self) -> None:
        """Raises StoreBusyError if this version is no longer the current one."""
        if max(version_numbers(self.folder), default=0) != self.manifest.version:
            raise self._overtaken()

    def _published_files(self) -> set[str]:
        try:
            return set(files_of(read_manifest(self.folder, self.manifest.version)))
        except (FileNotFoundError, DamagedStoreError):  # the store is new, or a rollback is mending it
            return set()

    def _overtaken(self) -> StoreBusyError:
        return StoreBusyError(
            f"another run changed {self.folder.url} meanwhile; run this again to reuse its work"
        )

    def _check_lock(self) -> None:
        if self.run:
            check_lock(self.folder, self.run)


def store_folder(url: str, opener: Opener, *, may_be_new: bool = False) -> Folder:
    """The folder of a store, whatever state its manifests are in."""
    if not url.strip():
        raise InputError("the store's path is empty")
    folder = Folder(opener, opener.absolute(url))
    if legible(folder.root) != folder.root:
        raise InputError(f"the path of a store must be in UTF-8, and {legible(folder.root)} is not")
    fs, path = folder.locate("")
    try:
        if fs.isfile(path):
            raise InputError(f"{url} is a file, not a store")
        names = set(folder.names()) - _LEFT_BY_FILE_BROWSERS
    except OSError as error:
        raise InputError(f"cannot open the store {url}: {error.strerror or error}") from error
    if names and STORE_MARKER not in names:
        raise InputError(f"{url} is not a store and holds other files, such as {min(names)}")
    if not names and not may_be_new:
        raise InputError(f"there is no store at {url}; make one with: wsd-spark run INPUT --out {url}")
    return folder


def read_finished(folder: Folder, fingerprint: str) -> Result | None:
    """A damaged entry counts as none, so that its stage is done again."""
    try:
        return Result.model_validate_json(folder.read_bytes((folder / FINISHED).file(fingerprint)))
    except (FileNotFoundError, ValidationError):
        return None
