"""A store: finding its current version, keeping finished stages, and publishing.

wsd-spark-store.json     marks the folder as a store
manifests/00000001.json  a version; the highest number is the current one
data/STAGE-ID/TABLE/     a stage's files, which never change
finished/FINGERPRINT     a finished stage, published or not, for a rerun to pick up
work/                    scratch files of runs in progress
"""

import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import ValidationError

from wsd_spark.errors import InputError, StoreBusyError, WsdSparkError
from wsd_spark.files import Opener, make_folder
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import FORMAT, Manifest, Recipe, Result
from wsd_spark.text.inputs import STORE_MARKER

_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_MAKERS = {"corpus": "count", "counts": "count", "vectors": "embed", "senses": "induce", "tags": "tag"}


@dataclass(frozen=True)
class Store:
    """One version of a store."""

    folder: Folder
    manifest: Manifest

    @classmethod
    def open(cls, url: str, opener: Opener) -> "Store":
        """The current version of a store that has one."""
        store = cls.open_or_new(url, opener)
        if store.manifest.version:
            return store
        if store.exists:
            raise InputError(f"the store {url} has no results yet: no run on it has finished")
        raise InputError(f"there is no store at {url}; make one with: wsd-spark run INPUT --out {url}")

    @classmethod
    def open_or_new(cls, url: str, opener: Opener) -> "Store":
        """The current version, which is empty where there is nothing at ``url`` yet. Writes nothing."""
        if not url.strip():
            raise InputError("the store's path is empty")
        folder = Folder(opener, opener.absolute(url))
        fs, path = folder.locate("")
        try:
            if fs.isfile(path):
                raise InputError(f"{url} is a file, not a store")
            names = set(folder.names()) - _LEFT_BY_FILE_BROWSERS
            if names and STORE_MARKER not in names:
                raise InputError(f"{url} is not a store and holds other files, such as {min(names)}")
            return cls(folder, _current_manifest(folder / "manifests"))
        except OSError as error:
            raise InputError(f"cannot open the store {url}: {error.strerror or error}") from error

    @property
    def exists(self) -> bool:
        return STORE_MARKER in self.folder.names()

    @property
    def texts(self) -> list[str]:
        """The results that hold documents: the corpus, then any new text that was only tagged."""
        return ["corpus", *(name for name in self.manifest.results if name.startswith("texts/"))]

    def create(self) -> None:
        """Mark the folder as a store, before anything else is written to it."""
        fs, path = self.folder.locate("")
        try:
            if not self.exists:
                make_folder(fs, path)
                fs.pipe_file(f"{path}/{STORE_MARKER}", b'{"store": "wsd-spark"}\n')
        except OSError as error:
            raise InputError(f"cannot write to {self.folder.url}: {error.strerror or error}") from error

    def result(self, name: str) -> Result:
        """A result, such as "senses" or "counts/default", or an error that says how to make it."""
        if name in self.manifest.results:
            return self.manifest.results[name]
        kind, _, count_set = name.partition("/")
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
        """The result of this recipe, if any run has got as far as finishing it."""
        folder = self.folder / "finished"
        try:
            return Result.model_validate_json(folder.read_bytes(folder.file(recipe.fingerprint)))
        except FileNotFoundError:
            return None

    def keep(self, result: Result) -> None:
        (self.folder / "finished").write_bytes(result.fingerprint, result.model_dump_json().encode())

    def publish(self) -> "Store":
        """Make this manifest the next version, in one write that fails if another run got there first."""
        version = self.manifest.version + 1
        manifest = self.manifest.model_copy(update={"version": version, "published": datetime.now(UTC)})
        content = manifest.model_dump_json(indent=1).encode()
        try:
            (self.folder / "manifests").write_bytes(f"{version:08}.json", content, exclusive=True)
        except FileExistsError:
            raise StoreBusyError(
                f"another run changed {self.folder.url} meanwhile; run this again to reuse its work"
            ) from None
        return Store(self.folder, manifest)


def _current_manifest(folder: Folder) -> Manifest:
    versions = [name for name in folder.names() if name.removesuffix(".json").isdigit()]
    if not versions:
        return Manifest()
    try:
        content = json.loads(folder.read_bytes(folder.file(max(versions))))
        if content["format"] > FORMAT:
            raise InputError(
                f"{folder.root} has store format {content['format']}, and this release reads up to {FORMAT}; "
                "upgrade wsd-spark"
            )
        return Manifest.model_validate(content)
    except (ValueError, KeyError, ValidationError) as error:
        raise WsdSparkError(f"{folder.url}/{max(versions)} is damaged: {error}") from error
