"""The manifest: everything that one version of a store consists of."""

import hashlib
import json
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from wsd_spark.settings.base import Group

FORMAT = 2


class DataFile(BaseModel, frozen=True):
    """A file as the task that wrote it reported it. The path is relative to the store."""

    path: str
    rows: int
    size: int
    checksum: str = ""  # XXH3-64 of its bytes
    source: str = ""  # the one file that it was computed from, if there is one


class Recipe(BaseModel, frozen=True):
    """All that a stage's output depends on. Equal recipes give equal output."""

    stage: str
    revision: int = 1  # of the stage's code
    settings: dict[str, Any]
    sources: dict[str, str] = {}  # the name of each result that is read, and its recipe's fingerprint
    inputs: list[tuple[str, int, Any]] = []  # each input file's URL, size and time of change

    @property
    def fingerprint(self) -> str:
        """The first revision is left out, since the first release recorded none."""
        unsaid = {"revision"} if self.revision == 1 else None
        content = json.dumps(self.model_dump(mode="json", exclude=unsaid), sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:24]


class Output(BaseModel, frozen=True):
    """What a stage wrote, what it counted on the way, and what the user should be told."""

    tables: dict[str, list[DataFile]]
    counters: dict[str, int] = {}
    notices: list[str] = []
    state: dict[str, int] = {}  # what a later stage needs to know, and users do not


class Result(Output, frozen=True):
    """A finished stage."""

    recipe: Recipe
    fingerprint: str

    def settings(self, group: type[Group], under: str | None = None) -> Group:
        """Those settings of its recipe that belong to ``group``. Some are nested ``under`` a key."""
        return group.from_stored(self.recipe.settings[under] if under else self.recipe.settings)

    def rows(self, table: str) -> int:
        return sum(file.rows for file in self.tables[table])


class Manifest(BaseModel, frozen=True):
    """Results by name: corpus, tokens, counts/SET, vectors/SET, senses, tags, and texts/… with tags/…."""

    format: int = FORMAT
    version: int = 0
    published: datetime | None = None
    restores: int | None = None  # after a rollback, the version that first had these results
    results: dict[str, Result] = {}

    def with_result(self, name: str, result: Result, *, keep_dependants: bool = False) -> "Manifest":
        """Set ``name`` to ``result``, and leave out whatever was computed from the one that it replaces."""
        results = {**self.results, name: result}
        if keep_dependants or self.results.get(name, result).fingerprint == result.fingerprint:
            return self.model_copy(update={"results": results})
        return self._without_dependants(name, results)

    def without(self, name: str) -> "Manifest":
        """Leave out ``name``, and whatever was computed from it."""
        return self._without_dependants(
            name, {key: kept for key, kept in self.results.items() if key != name}
        )

    def _without_dependants(self, name: str, results: dict[str, Result]) -> "Manifest":
        gone = {name}
        while gone := {other for other, kept in results.items() if gone & kept.recipe.sources.keys()}:
            results = {other: kept for other, kept in results.items() if other not in gone}
        return self.model_copy(update={"results": results})

    def source(self, result: Result, stage: str) -> Result:
        """The result of ``stage`` that ``result`` was computed from."""
        sources = (self.results[name] for name in result.recipe.sources)
        return next(source for source in sources if source.recipe.stage == stage)
