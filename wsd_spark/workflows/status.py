"""What a store holds and how its runs went. `status --json` prints these records, so they are public."""

from datetime import datetime
from itertools import islice
from typing import Any

from pydantic import BaseModel

from wsd_spark.corpus.stored import held_files
from wsd_spark.store.folder import Folder
from wsd_spark.store.journal import RunRecord, last_run, read_runs
from wsd_spark.store.manifest import Manifest
from wsd_spark.store.store import Snapshot
from wsd_spark.store.versions import line_of_versions

_RECENT_RUNS = 10


class Version(BaseModel, frozen=True):
    version: int
    published: datetime | None  # None if its manifest is damaged
    restores: int | None
    documents: int | None  # in the corpus


class InputStatus(BaseModel, frozen=True):
    file: str
    size: int
    state: str  # "read", or "bad" for a file that was skipped


class Status(BaseModel, frozen=True):
    store: str
    format: int
    version: int  # 0 until a run has finished
    versions: list[Version]  # the current one, then those that rollbacks reach
    inputs: list[InputStatus]
    settings: dict[str, dict[str, Any]]  # by result
    counters: dict[str, dict[str, int]]  # by result
    running: RunRecord | None
    last_run: RunRecord | None  # the last to end, upkeep aside, or one that has stalled
    runs: list[RunRecord]  # the recent ones of any kind, newest first


def read_status(folder: Folder) -> Status:
    """Takes no lock, and writes nothing."""
    recent = list(islice(read_runs(folder), _RECENT_RUNS))
    manifest = Snapshot.current(folder).manifest
    corpus = manifest.results.get("corpus")
    held = held_files(folder, corpus) if corpus else []
    return Status(
        store=folder.url,
        format=manifest.format,
        version=manifest.version,
        versions=[_version(number, found) for number, found in line_of_versions(folder)],
        inputs=[InputStatus(file=file.file, size=file.size, state=file.state) for file in held],
        settings={name: result.recipe.settings for name, result in manifest.results.items()},
        counters={name: result.counters for name, result in manifest.results.items()},
        running=next((run for run in recent if run.state in ("running", "stalled")), None),
        last_run=last_run(folder),
        runs=recent,
    )


def _version(number: int, manifest: Manifest | None) -> Version:
    manifest = manifest or Manifest()
    corpus = manifest.results.get("corpus")
    documents = corpus.rows("documents") if corpus else None
    return Version(
        version=number, published=manifest.published, restores=manifest.restores, documents=documents
    )
