"""Induce for the methods that see contexts in a word space, and tag by the nearest centre."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import AnnotatedText
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.job import Job, Site
from wsd_spark.index.stored import PartReader, TextPart, text_parts
from wsd_spark.senses.description import FoundSenses
from wsd_spark.senses.request import Request
from wsd_spark.senses.sampling import CONTEXT, Origins, Quota, candidates
from wsd_spark.senses.sampling_stage import Sampler
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.stage import Plan, SenseMethod, write_senses
from wsd_spark.senses.stored import SENSES, StoredSenses
from wsd_spark.senses.stored_centres import model_row, read_centres
from wsd_spark.senses.stored_progress import WordResult, saved_or_found
from wsd_spark.senses.stored_space import StoredSpace, frames_for
from wsd_spark.senses.tags import SenseModel
from wsd_spark.senses.targets import Matcher, Target
from wsd_spark.senses.targets_stage import (
    Chosen,
    choose_targets,
    part_batches,
    wants_annotations,
)
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output
from wsd_spark.text.tokens import renumber
from wsd_spark.vectors.stage import embed_frames

_RARE_SHARE = 0.005  # targets that make up less of the corpus leave most of its lines out


class Finding(NamedTuple):
    """One word's senses, with whatever else the method keeps of them."""

    senses: FoundSenses
    columns: Mapping[str, Sequence[Any]] = {}  # for the table `senses`, a value for each sense
    tables: Mapping[str, pa.Table] = {}  # rows for tables of the method's own


class Finder(ABC):
    """What a method does with each word's sample. It is sent to the tasks."""

    schema: ClassVar[pa.Schema] = SENSES

    @property
    def record(self) -> np.dtype:
        return CONTEXT

    @property
    def task_words(self) -> int | None:
        """For a slow method, the most words of a task. Each is then kept, in case the run is killed."""
        return None

    def extend(self, population: "Population", part: int, contexts: np.ndarray) -> Iterator[np.ndarray]:
        """Turn one part's CONTEXT records into batches of `record`."""
        yield contexts

    @abstractmethod
    def find(self, sample: np.ndarray, target: Target, space: WordSpace) -> Finding:
        """``sample`` has at least one record, and is in random order."""

    def notices(self, rows: list[dict[str, Any]]) -> list[str]:
        """What to tell the user about the finished table `senses`."""
        return []


@dataclass(frozen=True)
class Population:
    """What the samples are drawn from. ``settings`` and ``sources`` begin the recipe of the senses."""

    request: Request
    counts: CountSet
    space: StoredSpace
    parts: list[TextPart]
    annotated: AnnotatedText | None
    settings: dict[str, Any]
    sources: list[str]

    @classmethod
    def prepare(cls, job: Job, request: Request) -> Self:
        """Add what the count set lacks: the frames and, for lemma targets, the annotations."""
        name, frames = request.count_set, frames_for(job.store, request.count_set)
        job.store.result(f"vectors/{name}")  # if they are missing, say so before hours of parsing
        counts, documents = CountSet.open(job.store, name), job.store.result("corpus").tables["documents"]
        settings = request.targets.stored() | request.settings.stored() | {"set": name, "seed": request.seed}
        sources, annotated = [f"vectors/{name}", f"vectors/{frames}"], None
        if wants_annotations(job.store, counts, request.targets):
            result = annotate(job, "corpus", request.annotating)
            annotated = AnnotatedText(job.store.folder, documents, result.tables["annotations"])
            sources.append("annotations")
            settings["annotation"] = result.recipe.settings
        if not job.is_update:  # the vectors stay then, although the corpus may have grown
            embed_frames(job, name, frames)
        space = StoredSpace.open(job.store, name, frames)
        settings["space"] = space.text
        parts = text_parts(job.store, "corpus", name, counts.tokens.result.settings(TokenSettings))
        return cls(request, counts, space, parts, annotated, settings, sources)

    def plan(self, finder: Finder, **settings: Any) -> Plan:
        """``settings`` are all that ``finder`` depends on, beside the request."""
        return Plan(self.settings | settings, self.sources, partial(_induce, self, finder))

    def texts(self, part: int) -> pa.ChunkedArray:
        return self.space.folder.read_table(self.parts[part].documents, ["text"])["text"]

    def candidates(self, matcher: Matcher, quota: Quota, part: int, forms: list[str] | None) -> np.ndarray:
        """One part's CONTEXT records. Its stored ids lack capitals, so it is tokenised again.

        Given the ``forms`` of all wanted targets, only their lines are.
        """
        if forms and not self.annotated:
            annotations, (texts, origins) = None, self._lines_with(forms, part)
        else:
            texts, annotations = self.annotated.read(part) if self.annotated else (self.texts(part), None)
            origins = Origins.of_documents(texts)
        tokens = self.counts.tokens.tokenizer.tokenize(texts)
        ids = renumber(tokens.ids, tokens.words, matcher.index)
        found = matcher.find(ids) if annotations is None else matcher.find_annotated(ids, tokens, annotations)
        return candidates(tokens, origins, ids, found, quota, part=part, seed=self.request.seed)

    def _lines_with(self, forms: list[str], part: int) -> tuple[pa.Array, Origins]:
        lines = PartReader(self.parts[part]).lines_with(forms)
        rows, numbers = np.unique(lines.rows, return_inverse=True)
        texts = self.space.folder.take_rows(self.parts[part].documents, rows, ["text"])["text"]
        return lines.texts, Origins(lines.rows, lines.offsets, Origins.of_documents(texts).documents[numbers])


class SpaceMethod(SenseMethod):
    """A method whose senses are centres in the word space."""

    model = "centres"

    @classmethod
    def read_model(cls, senses: StoredSenses, settings: TaggingSettings) -> SenseModel:
        return read_centres(senses)


def _induce(population: Population, finder: Finder, site: Site) -> Output:
    engine, request = site.engine, population.request
    chosen = choose_targets(engine, population.counts, request.targets, population.annotated)
    draw = partial(_draw, population, finder, chosen)
    batches = part_batches(engine, population.counts.tokens)
    sampler = Sampler(draw, batches, chosen.counts, request.settings.sample_size, finder.record)
    cluster = partial(_cluster, population.space, finder, chosen, site.out, site.saved)
    task_contexts = finder.task_words and int(finder.task_words * chosen.counts.clip(1, sampler.size).mean())
    shards = sampler.map(engine, "sample and cluster", cluster, task_contexts=task_contexts)
    rows = [row for _, rows in shards for row in rows]
    return write_senses(
        site,
        rows,
        finder.schema,
        lambda part, places: (population.texts(part), *places.T),
        tables={name: [files[name] for files, _ in shards] for name in shards[0][0]}
        | population.space.tables,
        n_rare=chosen.n_rare,
        notices=chosen.notices + finder.notices(rows),
    )


def _draw(
    population: Population, finder: Finder, chosen: Chosen, quota: Quota, parts: list[int]
) -> Iterator[np.ndarray]:
    matcher, wanted = Matcher(chosen.targets, population.space.words), np.flatnonzero(quota.limits)
    are_rare = chosen.counts[wanted].sum() < _RARE_SHARE * population.space.text["n_tokens"]
    forms = [form for target in wanted for form in chosen.targets[target].forms] if are_rare else None
    for part in parts:
        # No name holds a part's contexts, so they are freed before the next part's are drawn.
        batches = finder.extend(population, part, population.candidates(matcher, quota, part, forms))
        yield from filter(len, batches)


def _cluster(
    stored: StoredSpace,
    finder: Finder,
    chosen: Chosen,
    out: Folder,
    saved: Folder,
    number: int,
    samples: list[np.ndarray],
) -> tuple[dict[str, DataFile], list[dict[str, Any]]]:
    space, tables = stored.load(), defaultdict(list)
    rows: list[dict[str, Any]] = []

    def find(sample: np.ndarray) -> WordResult:
        target, frequency = chosen.targets[sample["target"][0]], chosen.counts[sample["target"][0]]
        found = finder.find(sample, target, space)
        own = {"models": model_row(target, found.senses.weights), **found.tables}
        return WordResult(list(_sense_rows(target.name, frequency, found, sample, space.spellings)), own)

    for sample in samples:
        result = saved_or_found(saved, sample, find) if finder.task_words else find(sample)
        rows += result.rows
        for name, table in result.tables.items():
            tables[name].append(table)
    files = {
        name: (out / name).write_table(part_name(number), pa.concat_tables(parts), use_dictionary=False)
        for name, parts in tables.items()
    }
    return files, rows


def _sense_rows(
    name: str, frequency: int, found: Finding, sample: np.ndarray, words: list[str]
) -> Iterator[dict[str, Any]]:
    """Counts are estimates, and examples are places."""
    senses, places = found.senses, np.column_stack([sample["part"], sample["place"]])
    for sense in range(len(senses)):
        yield {
            "word": name,
            "sense": sense + 1,
            "count": round(senses.shares[sense] * frequency),
            "label": ", ".join(words[i] for i in senses.markers[sense]),
            "examples": places[senses.examples[sense]],
            "substitutes": ", ".join(words[i] for i in senses.substitutes[sense]),
            "branch": senses.branches[sense],
        } | {column: values[sense] for column, values in found.columns.items()}
