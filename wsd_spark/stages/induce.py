"""Induce: draw a sample of each target's contexts, and cluster them on the executors, many words to a task.

The driver holds the list of targets and their senses' descriptions, and nothing that grows with the corpus.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import groups
from wsd_spark.senses.induction import Senses, WordSpace, induce_senses
from wsd_spark.senses.sampling import CONTEXT, candidates, rank_limits, samples
from wsd_spark.senses.targets import Matcher, Target
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.discrimination import InduceMethodSettings
from wsd_spark.settings.induction import ADJACENT_SET, InductionSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.stages.annotate import annotate
from wsd_spark.stages.examples import fetch_excerpts
from wsd_spark.stages.frames import embed_frames
from wsd_spark.stages.job import Job, Site
from wsd_spark.stages.targets import TASK_TOKENS, choose_targets, find_in_part, wants_annotations
from wsd_spark.store import schemas
from wsd_spark.store.annotations import AnnotatedText
from wsd_spark.store.centres import write_models
from wsd_spark.store.counts import CountSet, TokenisedCorpus
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.space import StoredSpace

_COPIES_HELD = 16  # how many times over a shard's contexts must fit in a task's memory

_FindSenses = Callable[[np.ndarray, WordSpace], Senses]


@dataclass(frozen=True)
class _Plan:
    """What the tasks that draw and cluster contexts have in common."""

    tokens: TokenisedCorpus
    annotated: AnnotatedText | None
    space: StoredSpace
    targets: list[Target]
    counts: np.ndarray
    settings: InductionSettings
    find_senses: _FindSenses
    seed: int
    n_shards: int

    @property
    def limits(self) -> np.ndarray:
        return rank_limits(self.counts, self.settings.sample_size)


def induce(
    job: Job,
    name: str,
    targets: TargetSettings,
    settings: InductionSettings,
    *,
    seed: int,
    method: InduceMethodSettings | None = None,
    annotating: AnnotateSettings | None = None,
) -> Result:
    """Find the senses of the targets, by the vectors of the count set ``name`` or by ``method``.

    Lemma targets have the corpus annotated.
    """
    job.store.result(f"vectors/{name}")  # if they are missing, say so before hours of parsing
    documents = job.store.result("corpus").tables["documents"]
    stored = targets.model_dump(mode="json") | settings.model_dump(mode="json") | {"set": name, "seed": seed}
    sources, annotated = [f"vectors/{name}", f"vectors/{ADJACENT_SET}"], None
    if wants_annotations(job.store, CountSet.open(job.store, name), targets):
        result = annotate(job, "corpus", annotating or AnnotateSettings())
        annotated = AnnotatedText(job.store.folder, documents, result.tables["annotations"])
        sources.append("annotations")
        stored["annotation"] = result.recipe.settings
    embed_frames(job, name)
    find_senses: _FindSenses = partial(induce_senses, settings=settings)
    if method:
        from wsd_spark.store.training import load_method  # here, since the default method needs none of it

        find_senses, stored["method"] = load_method(job.store, name, method, seed=seed)
    space = StoredSpace.open(job.store, name)
    stored |= {"model": "centres", "space": space.text}
    compute = partial(
        _induce,
        CountSet.open(job.store, name),
        space,
        documents,
        annotated,
        targets,
        settings,
        find_senses,
        seed,
    )
    return job.stage("senses", compute, settings=stored, sources=sources)


def induce_again(job: Job, stored: Mapping[str, Any]) -> Result:
    """Induce from the corpus as it is now, with the settings of an earlier result."""
    return induce(
        job,
        stored["set"],
        TargetSettings.from_stored(stored),
        InductionSettings.from_stored(stored),
        seed=stored["seed"],
        method=InduceMethodSettings.from_stored(stored["method"]) if "method" in stored else None,
        annotating=AnnotateSettings.from_stored(stored.get("annotation", {})),
    )


def _induce(
    counts: CountSet,
    space: StoredSpace,
    documents: list[DataFile],
    annotated: AnnotatedText | None,
    targets: TargetSettings,
    settings: InductionSettings,
    find_senses: _FindSenses,
    seed: int,
    site: Site,
) -> Output:
    engine, tokens = site.engine, counts.tokens
    chosen = choose_targets(engine, counts, targets, annotated)
    sample_bytes = int(np.minimum(chosen.counts, settings.sample_size).sum()) * CONTEXT.itemsize
    n_shards = min(len(chosen.targets), engine.task_count(sample_bytes, engine.memory / _COPIES_HELD))
    plan = _Plan(
        tokens, annotated, space, chosen.targets, chosen.counts, settings, find_senses, seed, n_shards
    )

    batches = engine.share_out(range(len(tokens.parts)), [part.rows for part in tokens.parts], TASK_TOKENS)
    cluster = partial(_cluster_shard, plan, site.out / "models")
    shards = engine.shuffle("sample and cluster", partial(_send_contexts, plan), batches, cluster, n_shards)
    rows = sorted((row for _, rows in shards for row in rows), key=lambda row: (row["word"], row["sense"]))

    excerpts = iter(
        fetch_excerpts(site, documents, tokens.tokenizer, np.vstack([row["examples"] for row in rows]))
    )
    rows = [row | {"examples": list(islice(excerpts, len(row["examples"])))} for row in rows]
    table = (site.out / "senses").write_table(part_name(0), pa.Table.from_pylist(rows, schemas.SENSES))
    return Output(
        tables={"senses": [table], "models": [models for models, _ in shards], **space.tables},
        counters={"targets": len(chosen.targets), "senses": len(rows), "missing or too rare": chosen.n_rare},
        notices=chosen.notices,
    )


def _send_contexts(plan: _Plan, parts: list[int]) -> Iterator[tuple[int, bytes]]:
    matcher = Matcher(plan.targets, plan.space.words)
    for number in parts:
        ids, occurrences = find_in_part(plan.tokens, plan.annotated, matcher, number)
        records = candidates(ids, occurrences, plan.limits, part=number, seed=plan.seed)
        for shard, members in groups(records["target"] % plan.n_shards):
            yield shard, records.take(members).tobytes()


def _cluster_shard(
    plan: _Plan, out: Folder, shard: int, blocks: Iterator[bytes]
) -> tuple[DataFile, list[dict]]:
    space = plan.space.load()
    words = space.words.to_pylist()
    targets, weights = [], []
    rows: list[dict] = []
    for sample in samples(np.frombuffer(b"".join(blocks), CONTEXT), plan.limits, plan.settings.sample_size):
        number = sample["target"][0]
        senses = plan.find_senses(np.ascontiguousarray(sample["window"]), space)
        targets.append(plan.targets[number])
        weights.append(senses.weights)
        rows += _describe(plan.targets[number].name, plan.counts[number], senses, sample, words)
    return write_models(out, part_name(shard), targets, weights), rows


def _describe(
    name: str, frequency: int, senses: Senses, sample: np.ndarray, words: list[str]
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
