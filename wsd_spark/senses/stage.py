"""Induce: the interface of a sense method, and the stage that runs any of them.

The driver holds the list of targets and their senses' descriptions, and nothing that grows with the corpus.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import groups
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.job import Job, Site
from wsd_spark.instances.tasks import WordTask
from wsd_spark.senses.request import Request
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.tags import SenseModel
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import InductionSettings, TaggingSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import Tokenizer

if TYPE_CHECKING:
    from wsd_spark.clustering import Clustering

_PARTS_PER_TASK = 8
_MOST_MODEL_FILES = 4  # every tagging task opens them all

# Clusters one word's instances, which come in the order of `by_content`. It can be sent to a task.
Clusterer = Callable[[WordTask], "Clustering"]
# For a part's number and rows of places in it: the part's texts, and each place's text, start and end.
Locate = Callable[[int, np.ndarray], tuple[pa.ChunkedArray, np.ndarray, np.ndarray, np.ndarray]]


class Plan(NamedTuple):
    """All that a method's senses depend on, and how to compute them."""

    settings: dict[str, Any]
    sources: list[str]
    compute: Callable[[Site], Output]


@dataclass(frozen=True)
class Discrimination:
    """What `discriminate` gives a method. Whatever the method passes over, it counts in ``tally``."""

    tasks: Sequence[WordTask]
    given: Given
    store: Snapshot | None
    tokenizer: Tokenizer
    stop_words: StopWords
    engine: Engine
    tally: Counter[str]

    def pass_over_training(self, reason: str) -> None:
        self.tally[f"training instances not used, since {reason}"] += sum(len(t.training) for t in self.tasks)


@dataclass(frozen=True)
class SenseMethod(ABC):
    """One way to find senses, with its settings. `wsd_spark.methods` lists them."""

    request: Request

    model: ClassVar[str]  # its mark in a store: the method's name, or "centres" for the first two
    revision: ClassVar[int] = 1  # to be raised when the same settings come to give other senses
    needs_parser: ClassVar[bool] = False  # whatever the targets are
    reads_counts: ClassVar[bool] = True  # so `discriminate --store` must read text as the count set did

    @classmethod
    def from_given(cls, given: Given) -> Self:
        """Checks all its settings, so that a mistake shows before any stage runs."""
        return cls(Request.from_given(given))

    @classmethod
    def from_stored(cls, senses: StoredSenses) -> Self:
        """With the settings that found these senses."""
        return cls(stored_request(senses))

    @abstractmethod
    def plan(self, job: Job) -> Plan:
        """Run any stage that the method needs and the store lacks."""

    @classmethod
    @abstractmethod
    def read_model(cls, senses: StoredSenses, settings: TaggingSettings) -> SenseModel:
        """The tagger. It reads nothing but the files of ``senses``."""

    @abstractmethod
    def clusterer(self, work: Discrimination) -> Clusterer:
        """Learn whatever the words of ``work`` share."""


def induce(job: Job, method: SenseMethod) -> Result:
    """Find the targets' senses. If a refresh has found the same ones already, they stay, with their ids."""
    plan = method.plan(job)
    settings, present = plan.settings | {"model": method.model}, StoredSenses.find(job.store)
    recipe = job.recipe("senses", settings, plan.sources, revision=method.revision)
    if present and present.lineage.induced == recipe.fingerprint:
        job.put("senses", present.result)
        return present.result
    return job.stage(
        "senses", plan.compute, settings=settings, sources=plan.sources, revision=method.revision
    )


def stored_request(senses: StoredSenses) -> Request:
    get, annotating = senses.result.settings, senses.annotating or AnnotateSettings()
    return Request(senses.count_set, get(TargetSettings), get(InductionSettings), senses.seed, annotating)


def write_senses(
    site: Site,
    rows: list[dict[str, Any]],
    schema: pa.Schema,
    locate: Locate,
    *,
    tables: dict[str, list[DataFile]],
    n_rare: int,
    notices: list[str],
) -> Output:
    """The end of every method. A row's examples are places: a part's number, then what ``locate`` takes."""
    rows = sorted(rows, key=lambda row: (row["word"], row["sense"]))
    excerpts = iter(_fetch_excerpts(site.engine, locate, np.vstack([row["examples"] for row in rows])))
    rows = [row | {"examples": list(islice(excerpts, len(row["examples"])))} for row in rows]
    file = (site.out / "senses").write_table(part_name(0), pa.Table.from_pylist(rows, schema))
    if len(models := tables.get("models", [])) > _MOST_MODEL_FILES:
        models = site.engine.reduce("join models", partial(_join, site.scratch / "models"), models)
        joined = site.engine.map("join models", partial(_join, site.out / "joined_models", 0), [models])
        tables = tables | {"models": joined}
        (site.out / "models").remove()
    n_targets = len({row["word"] for row in rows})
    return Output(
        tables={"senses": [file], **tables},
        counters={"targets": n_targets, "senses": len(rows), "missing or too rare": n_rare},
        notices=notices,
    )


def _join(out: Folder, number: int, files: list[DataFile]) -> DataFile:
    return out.write_table(part_name(number), out.read_tables(files), use_dictionary=False)


def _fetch_excerpts(engine: Engine, locate: Locate, places: np.ndarray) -> list[str]:
    wanted = [(part, places[members, 1:]) for part, members in groups(places[:, 0])]
    batches = engine.share_out(wanted, [0] * len(wanted), _PARTS_PER_TASK)
    excerpts = np.empty(len(places), object)
    fetched = engine.map("examples", partial(_excerpts, locate), batches)
    excerpts[np.argsort(places[:, 0], kind="stable")] = list(chain.from_iterable(fetched))
    return excerpts.tolist()


def _excerpts(locate: Locate, parts: list[tuple[int, np.ndarray]]) -> list[str]:
    excerpts = []
    for part, places in parts:
        column, numbers, starts, ends = locate(part, places)
        texts = {number: column[number].as_py() for number in np.unique(numbers)}
        for number, start, end in zip(numbers, starts.tolist(), ends.tolist(), strict=True):
            left, right = surroundings(texts[number], start, end)
            excerpts.append(left + texts[number][start:end] + right)
    return excerpts
