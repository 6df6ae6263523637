"""One command's work on a store: it skips the stages that are done, runs the rest, and publishes once."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from wsd_spark.engine.engine import Engine
from wsd_spark.engine.starting import StartEngine, engine_for
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.files import STORE_MARKER, Opener
from wsd_spark.settings.running import SparkSettings
from wsd_spark.store.folder import SCRATCH, WORK, Folder
from wsd_spark.store.journal import StageRecord, last_run, refuse_if_busy
from wsd_spark.store.lock import Lock, locked_or_new
from wsd_spark.store.manifest import Output, Recipe, Result
from wsd_spark.store.store import Snapshot

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Site:
    """What a stage works with: an engine, a fresh folder for its tables, and one for scratch files."""

    engine: Engine
    out: Folder
    scratch: Folder
    saved: Folder  # stays if the stage fails or is killed, for the next run of the same recipe
    earlier: Result | None = None  # the same stage's result from before its sources grew


class Job:
    """``store`` is the version in the making; readers see none of it until the job ends well."""

    def __init__(self, store: Snapshot, start: StartEngine, resources: ExitStack, *, command: str) -> None:
        self.store = self.before = store
        self.is_update = False  # then vectors and senses stay, though the text that they came from has grown
        self.seconds: dict[str, float | None] = {}  # for each stage met; None if it was done already
        self.results: dict[str, Result] = {}
        self.log_file: Path | None = None
        self.start = start  # may be replaced until the engine is first used
        self._resources = resources
        self._scratch = store.new_folder(WORK, SCRATCH)
        self._command = command
        self._lock: Lock | None = None
        self._engine: Engine | None = None

    def stage(
        self,
        name: str,
        compute: Callable[[Site], Output],
        *,
        settings: Mapping[str, Any],
        sources: Sequence[str] = (),
        growing: Sequence[str] = (),
        inputs: Sequence[tuple[str, int, Any]] = (),
        revision: int = 1,
    ) -> Result:
        """The result called ``name``, computed unless the store has one from the same recipe.

        ``growing`` are sources too: those whose change leaves the earlier result worth building on.
        A stage raises its ``revision`` when a change of code changes its output. Results of other revisions
        are neither reused nor built on.
        """
        recipe = self.recipe(name, settings, [*sources, *growing], inputs, revision)
        result = self.store.manifest.results.get(name)
        if result is None or result.fingerprint != recipe.fingerprint:
            self.lock()
            result = self.store.finished(recipe)
        self.seconds.setdefault(name, None)
        if result is None:
            self._note(stage=name)
            engine = self.engine([url for url, *_ in inputs[:1]])
            start = time.monotonic()
            result = self._compute(recipe, compute, engine, self._earlier(name, recipe, growing))
            self.seconds[name] = seconds = time.monotonic() - start
            logger.info("%s: %s", name, _describe(result.counters, seconds))
        self.put(name, result)
        return result

    def recipe(
        self,
        name: str,
        settings: Mapping[str, Any],
        sources: Sequence[str],
        inputs: Sequence[tuple[str, int, Any]] = (),
        revision: int = 1,
    ) -> Recipe:
        """The recipe that `stage` would give a result now."""
        return Recipe(
            stage=name.partition("/")[0],
            revision=revision,
            settings=dict(settings),
            sources={source: self.store.result(source).fingerprint for source in sources},
            inputs=list(inputs),
        )

    def engine(self, inputs: Sequence[str] = ()) -> Engine:
        """Started on first use. Its tasks prove that they can reach the store and ``inputs``."""
        if self._engine is None:
            self.lock()
            self._resources.callback(self._scratch.remove)
            start, check = time.monotonic(), partial(_check_access, self._scratch, inputs)
            self._engine = self._resources.enter_context(self.start(self._scratch, check))
            self.log_file = self._engine.log_file
            if self._engine.is_spark:
                self.seconds = {"start Spark": time.monotonic() - start, **self.seconds}
        return self._engine

    def put(self, name: str, result: Result) -> None:
        """Make ``result`` part of the version in the making."""
        if result != self.store.manifest.results.get(name):
            self.lock()
        self.seconds.setdefault(name, None)
        self.results[name] = result
        manifest = self.store.manifest.with_result(name, result, keep_dependants=self.is_update)
        self.store = replace(self.store, manifest=manifest)

    def lock(self) -> Lock:
        """Hold the store's lock from now to the job's end. Nothing may be written before."""
        if self._lock is None:
            self.before.refuse_if_overtaken()  # so that the journal does not get a failure for it
            self._lock = self._resources.enter_context(locked_or_new(self.before, self._command))
            self.before.refuse_if_overtaken()
            self.store = replace(self.store, run=self._lock.number)
            _remove_scratch_of_killed_runs(self._scratch.parent)
        return self._lock

    def publish(self) -> None:
        """Let readers see what has changed, if anything has."""
        if self.store.manifest != self.before.manifest:
            self._note(stage=None)
            self.store = self.store.publish()
            self._note(version=self.store.manifest.version)
        elif (
            (last := last_run(self.store.folder))
            and last.command == self._command
            and last.state != "succeeded"
        ):
            with suppress(WsdSparkError):  # the store may be read-only
                self._note()  # or `status` would show that failure until there is work again

    def _note(self, **progress: Any) -> None:
        stages = {
            name: StageRecord(seconds=self.seconds.get(name), counters=result.counters)
            for name, result in self.results.items()
        }
        self.lock().note(stages=stages, **progress)

    def _earlier(self, name: str, recipe: Recipe, growing: Sequence[str]) -> Result | None:
        if not growing or not (earlier := self.before.manifest.results.get(name)):
            return None
        if earlier.fingerprint == recipe.fingerprint:  # it is being repaired
            return None
        as_then = recipe.sources | {source: earlier.recipe.sources.get(source) for source in growing}
        return (
            earlier
            if recipe.model_copy(update={"sources": as_then}).fingerprint == earlier.fingerprint
            else None
        )

    def _compute(
        self, recipe: Recipe, compute: Callable[[Site], Output], engine: Engine, earlier: Result | None
    ) -> Result:
        out = self.store.new_folder("data", recipe.stage)
        saved = self.store.folder / WORK / f"saved-{recipe.fingerprint}"
        site = Site(engine, out, self._scratch / recipe.fingerprint, saved, earlier)
        try:
            result = Result(recipe=recipe, fingerprint=recipe.fingerprint, **dict(compute(site)))
        except BaseException:
            self._resources.callback(site.out.remove)
            raise
        site.scratch.remove()
        self.store.keep(result)
        site.saved.remove()
        return Result.model_validate_json(result.model_dump_json())  # as a later run will read it


@contextmanager
def job_on(store: Snapshot, start: StartEngine, *, command: str) -> Iterator[Job]:
    """A job on ``store``. The lock is taken, and the engine started, only once there is work to do."""
    refuse_if_busy(store.folder)
    with ExitStack() as resources:
        job = Job(store, start, resources, command=command)
        yield job
        job.publish()
    if dropped := [name for name in store.manifest.results if name not in job.store.manifest.results]:
        logger.warning(
            "no longer in the store, since what they came from has changed: %s", ", ".join(dropped)
        )


def _remove_scratch_of_killed_runs(work: Folder) -> None:
    for name in work.names():
        if name.startswith(f"{SCRATCH}-"):
            with suppress(OSError):  # its last tasks may still be writing
                (work / name).remove()


def _check_access(scratch: Folder, inputs: Sequence[str]) -> None:
    try:
        scratch.read_bytes(replace(scratch, path="").file(STORE_MARKER))
        scratch.write_bytes(f"probe-{uuid.uuid4().hex}", b"")
        for fs, path in map(scratch.opener.locate, inputs):
            fs.info(path)
    except PermissionError as error:
        raise InputError(
            f"the executors, which run as the user {psutil.Process().username()}, are denied access "
            f"({error}); that user must be allowed to read the input and to write to the store"
        ) from error
    except OSError as error:
        raise InputError(
            f"the executors cannot reach the input or the store ({error}); on a cluster, both must be on "
            "storage that every machine shares"
        ) from error


def _describe(counters: Mapping[str, int], seconds: float) -> str:
    counts = ", ".join(f"{count:,} {name}" for name, count in counters.items())
    name, count = next(iter(counters.items()))
    return f"{counts} in {seconds:.1f} s ({count / seconds:,.0f} {name} a second)"


def open_job(
    url: str, settings: SparkSettings, *, command: str, create: bool = False, needs_spark: bool = True
) -> AbstractContextManager[Job]:
    """A job on the store at ``url``, with the engine that ``settings`` ask for."""
    store = (Snapshot.open_or_new if create else Snapshot.open)(url, Opener(settings.storage_options))
    return job_on(store, engine_for(settings, needs_spark=needs_spark), command=command)
