"""One command's work on a store: it skips the stages that are done, runs the rest, and publishes once."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wsd_spark.engine.engine import Engine
from wsd_spark.engine.in_process import InProcessEngine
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
    earlier: Result | None = None  # the same stage's result from before its sources grew


class Job:
    """``store`` is the version in the making; readers see none of it until the job ends well."""

    def __init__(
        self, store: Snapshot, settings: SparkSettings, resources: ExitStack, *, command: str, spark: bool
    ) -> None:
        self.store = self.before = store
        self.is_update = False  # then vectors and senses stay, though the text that they came from has grown
        self.seconds: dict[str, float | None] = {}  # for each stage met; None if it was done already
        self.results: dict[str, Result] = {}
        self.log_file: Path | None = None
        self._settings, self._resources, self._uses_spark = settings, resources, spark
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
    ) -> Result:
        """The result called ``name``, computed unless the store has one from the same recipe.

        ``growing`` are sources too: those whose change leaves the earlier result worth building on.
        """
        fingerprints = {source: self.store.result(source).fingerprint for source in (*sources, *growing)}
        kind = name.partition("/")[0]
        recipe = Recipe(stage=kind, settings=dict(settings), sources=fingerprints, inputs=list(inputs))
        result = self.store.manifest.results.get(name)
        if result is None or result.fingerprint != recipe.fingerprint:
            self.lock()
            result = self.store.finished(recipe)
        self.seconds.setdefault(name, None)
        if result is None:
            self._note(stage=name)
            engine = self._started_engine([url for url, *_ in inputs[:1]])
            start = time.monotonic()
            result = self._compute(recipe, compute, engine, self._earlier(name, recipe, growing))
            self.seconds[name] = seconds = time.monotonic() - start
            logger.info("%s: %s", name, _describe(result.counters, seconds))
        self.put(name, result)
        return result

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
        site = Site(engine, out, self._scratch / recipe.fingerprint, earlier)
        try:
            result = Result(recipe=recipe, fingerprint=recipe.fingerprint, **dict(compute(site)))
        except BaseException:
            self._resources.callback(site.out.remove)
            raise
        site.scratch.remove()
        self.store.keep(result)
        return Result.model_validate_json(result.model_dump_json())  # as a later run will read it

    def _started_engine(self, inputs: list[str]) -> Engine:
        if self._engine is None:
            self._resources.callback(self._scratch.remove)
            self._engine = self._start_spark(inputs) if self._uses_spark else InProcessEngine(self._scratch)
        return self._engine

    def _start_spark(self, inputs: list[str]) -> Engine:
        start = time.monotonic()
        # Importing PySpark takes half a second, which a job with nothing to do can save.
        from wsd_spark.engine.session import spark_session
        from wsd_spark.engine.spark_engine import SparkEngine

        spark, self.log_file = self._resources.enter_context(spark_session(self._settings))
        engine = SparkEngine(spark, self._scratch, self.log_file)
        engine.probe(partial(_check_access, self._scratch, inputs))
        self.seconds = {"start Spark": time.monotonic() - start, **self.seconds}
        logger.info("Spark is running, %d tasks at a time", engine.slots)
        return engine


@contextmanager
def job_on(
    url: str, settings: SparkSettings, *, command: str, create: bool = False, spark: bool = True
) -> Iterator[Job]:
    """A job on the store at ``url``. The lock is taken, and Spark started, only once there is work to do."""
    store = (Snapshot.open_or_new if create else Snapshot.open)(url, Opener(settings.storage_options))
    refuse_if_busy(store.folder)
    with ExitStack() as resources:
        job = Job(store, settings, resources, command=command, spark=spark)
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


def _check_access(scratch: Folder, inputs: list[str]) -> None:
    try:
        scratch.read_bytes(replace(scratch, path="").file(STORE_MARKER))
        scratch.write_bytes(f"probe-{uuid.uuid4().hex}", b"")
        for fs, path in map(scratch.opener.locate, inputs):
            fs.info(path)
    except OSError as error:
        raise InputError(
            f"the executors cannot reach the input or the store ({error}); on a cluster, both must be on "
            "storage that every machine shares"
        ) from error


def _describe(counters: Mapping[str, int], seconds: float) -> str:
    counts = ", ".join(f"{count:,} {name}" for name, count in counters.items())
    name, count = next(iter(counters.items()))
    return f"{counts} in {seconds:.1f} s ({count / seconds:,.0f} {name} a second)"
