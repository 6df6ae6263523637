"""What the methods that work in a word space share: their sources, and the drawing of each word's sample."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import AnnotatedText
from wsd_spark.arrays import groups
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.job import Job
from wsd_spark.senses.sampling import CONTEXT, candidates, rank_limits, samples
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.targets import Matcher
from wsd_spark.senses.targets_stage import (
    TASK_TOKENS,
    Chosen,
    choose_targets,
    find_in_part,
    wants_annotations,
)
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.induction import ADJACENT_SET, InductionSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.manifest import DataFile
from wsd_spark.vectors.frames_stage import embed_frames


@dataclass(frozen=True)
class Request:
    """The words whose senses are wanted, and the count set whose space they are seen in."""

    count_set: str
    targets: TargetSettings
    settings: InductionSettings
    seed: int
    annotating: AnnotateSettings  # for lemma targets

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """That of an earlier result."""
        return cls(
            stored["set"],
            TargetSettings.from_stored(stored),
            InductionSettings.from_stored(stored),
            stored["seed"],
            AnnotateSettings.from_stored(stored.get("annotation", {})),
        )


@dataclass(frozen=True)
class Population:
    """What the samples are drawn from, and how. ``stored`` and ``sources`` begin the senses' recipe."""

    counts: CountSet
    space: StoredSpace
    documents: list[DataFile]
    annotated: AnnotatedText | None
    request: Request
    stored: dict[str, Any]
    sources: list[str]

    def sampler(self, engine: Engine) -> "Sampler":
        return Sampler(self, choose_targets(engine, self.counts, self.request.targets, self.annotated))


def prepare_population(job: Job, request: Request) -> Population:
    """Add what the count set lacks: the frames and, for lemma targets, the annotations."""
    name, targets = request.count_set, request.targets
    job.store.result(f"vectors/{name}")  # if they are missing, say so before hours of parsing
    counts, documents = CountSet.open(job.store, name), job.store.result("corpus").tables["documents"]
    stored = targets.model_dump(mode="json") | request.settings.model_dump(mode="json")
    stored |= {"set": name, "seed": request.seed}
    sources, annotated = [f"vectors/{name}", f"vectors/{ADJACENT_SET}"], None
    if wants_annotations(job.store, counts, targets):
        result = annotate(job, "corpus", request.annotating)
        annotated = AnnotatedText(job.store.folder, documents, result.tables["annotations"])
        sources.append("annotations")
        stored["annotation"] = result.recipe.settings
    embed_frames(job, name)
    space = StoredSpace.open(job.store, name)
    stored["space"] = space.text
    return Population(counts, space, documents, annotated, request, stored, sources)


@dataclass(frozen=True)
class Sampler:
    """Both sides of the shuffle that brings each target's sample to one shard."""

    population: Population
    chosen: Chosen

    @property
    def n_contexts(self) -> int:
        """The most that all samples hold together."""
        return int(np.minimum(self.chosen.counts, self._size).sum())

    def part_batches(self, engine: Engine) -> list[list[int]]:
        sizes = [part.rows for part in self.population.counts.tokens.parts]
        return engine.share_out(range(len(sizes)), sizes, TASK_TOKENS)

    def candidates(self, parts: Iterable[int]) -> Iterator[np.ndarray]:
        """For each part, the CONTEXT records that may be in a sample."""
        population = self.population
        matcher = Matcher(self.chosen.targets, population.space.words)
        for number in parts:
            ids, occurrences = find_in_part(population.counts.tokens, population.annotated, matcher, number)
            yield candidates(ids, occurrences, self._limits, part=number, seed=population.request.seed)

    def samples(self, blocks: Iterable[bytes], record: np.dtype = CONTEXT) -> Iterator[np.ndarray]:
        """The sample of each target of a shard. ``record`` has at least the fields of CONTEXT."""
        return samples(np.frombuffer(b"".join(blocks), record), self._limits, self._size)

    @property
    def _size(self) -> int:
        return self.population.request.settings.sample_size

    @property
    def _limits(self) -> np.ndarray:
        return rank_limits(self.chosen.counts, self._size)


def route(records: np.ndarray, n_shards: int) -> Iterator[tuple[int, bytes]]:
    """The records as a block for each shard."""
    for shard, members in groups(records["target"] % n_shards):
        yield shard, records.take(members).tobytes()
