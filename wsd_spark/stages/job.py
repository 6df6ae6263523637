"""One command's work on a store: it skips the stages that are done, runs the rest, and publishes once."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.running import SparkSettings
from wsd_spark.stages.engine import Engine
from wsd_spark.stages.session import spark_session
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import Output, Recipe, Result
from wsd_spark.store.store import Store
from wsd_spark.text.inputs import STORE_MARKER

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Site:
    """What a running stage works with: Spark, a fresh folder for its tables, and one for scratch files."""

    engine: Engine
    out: Folder
    scratch: Folder


class Job:
    """``store`` is the version in the making; readers see none of it until the job ends well."""

    def __init__(self, store: Store, settings: SparkSettings, resources: ExitStack) -> None:
        self.store = store
        self.seconds: dict[str, float | None] = {}  # for each stage met; None if it was done already
        self.results: dict[str, Result] = {}
        self.log_file: Path | None = None
        self._settings, self._resources = settings, resources
        self._scratch = store.new_folder("work", "run")
        self._engine: Engine | None = None

    def stage(
        self,
        name: str,
        compute: Callable[[Site], Output],
        *,
        settings: Mapping[str, Any],
        sources: Sequence[str] = (),
        inputs: Sequence[tuple[str, int, Any]] = (),
    ) -> Result:
        """The result called ``name``, computed unless the store has one from the same recipe."""
        fingerprints = {source: self.store.result(source).fingerprint for source in sources}
        kind = name.partition("/")[0]
        recipe = Recipe(stage=kind, settings=dict(settings), sources=fingerprints, inputs=list(inputs))
        result = self.store.finished(recipe)
        self.seconds.setdefault(name, None)
        if result is None:
            engine = self._started_engine([url for url, *_ in inputs[:1]])
            start = time.monotonic()
            result = self._compute(recipe, compute, engine)
            self.seconds[name] = seconds = time.monotonic() - start
            logger.info("%s: %s", name, _describe(result.counters, seconds))
        self.results[name] = result
        self.store = replace(self.store, manifest=self.store.manifest.with_result(name, result))
        return result

    def _compute(self, recipe: Recipe, compute: Callable[[Site], Output], engine: Engine) -> Result:
        site = Site(engine, self.store.new_folder("data", recipe.stage), self._scratch / recipe.fingerprint)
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
            start = time.monotonic()
            self.store.create()
            self._resources.callback(self._scratch.remove)
            spark, self.log_file = self._resources.enter_context(spark_session(self._settings))
            self._engine = Engine(spark, self._scratch, self.log_file)
            self._engine.probe(partial(_check_access, self._scratch, inputs))
            self.seconds = {"start Spark": time.monotonic() - start, **self.seconds}
            logger.info("Spark is running, %d tasks at a time", self._engine.slots)
        return self._engine


@contextmanager
def job_on(url: str, settings: SparkSettings, *, create: bool = False) -> Iterator[Job]:
    """A job on the store at ``url``. Spark starts with the first stage that has work to do."""
    store = (Store.open_or_new if create else Store.open)(url, Opener(settings.storage_options))
    fs, path = store.folder.locate("")
    was_absent, was_store = not fs.exists(path), store.exists
    try:
        with ExitStack() as resources:
            job = Job(store, settings, resources)
            yield job
            if job.store.manifest != store.manifest:
                job.store = job.store.publish()
    except BaseException:
        if not was_store and store.exists and not (store.folder / "finished").names():
            _remove_new_store(store.folder, was_absent)
        raise
    if dropped := [name for name in store.manifest.results if name not in job.store.manifest.results]:
        logger.warning(
            "no longer in the store, since what they came from has changed: %s", ", ".join(dropped)
        )


def _remove_new_store(folder: Folder, was_absent: bool) -> None:
    fs, path = folder.locate("")
    if any(not file.endswith(STORE_MARKER) for file in fs.find(path)):
        return  # another run is writing here
    for leftover in [folder] if was_absent else [folder / name for name in ("data", "work", STORE_MARKER)]:
        leftover.remove()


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
