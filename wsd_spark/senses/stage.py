"""Induce: draw a sample of each target's contexts, and cluster them on the executors, many words to a task.

The driver holds the list of targets and their senses' descriptions, and nothing that grows with the corpus.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.engine.job import Job, Site
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.senses.description import FoundSenses
from wsd_spark.senses.examples_stage import fetch_excerpts
from wsd_spark.senses.sampling import CONTEXT
from wsd_spark.senses.sampling_stage import Population, Request, Sampler, prepare_population, route
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.stored_centres import write_models
from wsd_spark.settings.discrimination import InduceMethodSettings
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result

_COPIES_HELD = 16  # how many times over a shard's contexts must fit in a task's memory

_FindSenses = Callable[[np.ndarray, WordSpace], FoundSenses]


def induce(job: Job, request: Request, *, method: InduceMethodSettings | None) -> Result:
    """Find the senses of the targets, by the count set's vectors or by ``method``."""
    population = prepare_population(job, request)
    stored = population.stored | {"model": "centres"}
    find_senses: _FindSenses = partial(induce_senses, settings=request.settings)
    if method:
        from wsd_spark.methods.senseclusters.stored import (
            load_method,  # here, since the default method needs none of it
        )

        find_senses, stored["method"] = load_method(job.store, request.count_set, method, seed=request.seed)
    compute = partial(_induce, population, find_senses)
    return job.stage("senses", compute, settings=stored, sources=population.sources)


def induce_again(job: Job, stored: Mapping[str, Any]) -> Result:
    """Induce from the corpus as it is now, with the settings of an earlier result."""
    method = InduceMethodSettings.from_stored(stored["method"]) if "method" in stored else None
    return induce(job, Request.from_stored(stored), method=method)


def _induce(population: Population, find_senses: _FindSenses, site: Site) -> Output:
    engine, sampler = site.engine, population.sampler(site.engine)
    chosen, tokenizer = sampler.chosen, population.counts.tokens.tokenizer
    sample_bytes = sampler.n_contexts * CONTEXT.itemsize
    n_shards = min(len(chosen.targets), engine.task_count(sample_bytes, engine.memory / _COPIES_HELD))

    send = partial(_send_contexts, sampler, n_shards)
    cluster = partial(_cluster_shard, sampler, find_senses, site.out / "models")
    shards = engine.shuffle("sample and cluster", send, sampler.part_batches(engine), cluster, n_shards)
    rows = sorted((row for _, rows in shards for row in rows), key=lambda row: (row["word"], row["sense"]))

    excerpts = iter(
        fetch_excerpts(site, population.documents, tokenizer, np.vstack([row["examples"] for row in rows]))
    )
    rows = [row | {"examples": list(islice(excerpts, len(row["examples"])))} for row in rows]
    table = (site.out / "senses").write_table(part_name(0), pa.Table.from_pylist(rows, schemas.SENSES))
    return Output(
        tables={"senses": [table], "models": [models for models, _ in shards], **population.space.tables},
        counters={"targets": len(chosen.targets), "senses": len(rows), "missing or too rare": chosen.n_rare},
        notices=chosen.notices,
    )


def _send_contexts(sampler: Sampler, n_shards: int, parts: list[int]) -> Iterator[tuple[int, bytes]]:
    for records in sampler.candidates(parts):
        yield from route(records, n_shards)


def _cluster_shard(
    sampler: Sampler, find_senses: _FindSenses, out: Folder, shard: int, blocks: Iterator[bytes]
) -> tuple[DataFile, list[dict]]:
    space, chosen = sampler.population.space.load(), sampler.chosen
    words = space.words.to_pylist()
    targets, weights = [], []
    rows: list[dict] = []
    for sample in sampler.samples(blocks):
        number = sample["target"][0]
        senses = find_senses(np.ascontiguousarray(sample["window"]), space)
        targets.append(chosen.targets[number])
        weights.append(senses.weights)
        rows += sense_rows(chosen.targets[number].name, chosen.counts[number], senses, sample, words)
    return write_models(out, part_name(shard), targets, weights), rows


def sense_rows(
    name: str, frequency: int, senses: FoundSenses, sample: np.ndarray, words: list[str]
) -> Iterator[dict]:
    """Rows of the senses table, with the places of the examples for their text, and counts as estimated."""
    places = np.column_stack([sample["part"], sample["start"], sample["end"]])
    for sense in range(len(senses)):
        yield {
            "word": name,
            "sense": sense + 1,
            "count": round(senses.shares[sense] * frequency),
            "label": ", ".join(words[i] for i in senses.markers[sense]),
            "examples": places[senses.examples[sense]],
            "substitutes": ", ".join(words[i] for i in senses.substitutes[sense]),
            "branch": senses.branches[sense],
        }
