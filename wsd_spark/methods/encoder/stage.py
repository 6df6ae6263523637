"""Induce with the encoder: the samples of `induce` travel with their text, and a model reads them.

Each worker holds the model, and the driver only the list of targets and their senses' descriptions.
"""

import logging
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.engine.job import Job, Site
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import SIDE_LENGTH, TARGET_LENGTH, Passage
from wsd_spark.methods.encoder.senses import find_senses
from wsd_spark.methods.encoder.stored import SENSES, write_centres
from wsd_spark.methods.encoder.teaching import agreement, teach
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.description import describe_senses
from wsd_spark.senses.sampling import CONTEXT
from wsd_spark.senses.sampling_stage import Population, Request, Sampler, prepare_population, route
from wsd_spark.senses.stage import sense_rows
from wsd_spark.senses.stored_centres import write_models
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.text.excerpts import surroundings

logger = logging.getLogger(__name__)

_PASSAGE = [("left", f"U{SIDE_LENGTH}"), ("match", f"U{TARGET_LENGTH}"), ("right", f"U{SIDE_LENGTH}")]
_RECORD = np.dtype([*CONTEXT.descr, ("passage", _PASSAGE)])

_TASK_CONTEXTS = 5000  # some minutes on a core, so that progress shows and a retry costs little
_POOR_AGREEMENT, _POOR_WORDS_NAMED = 0.75, 10


def induce(job: Job, request: Request, *, model: str) -> Result:
    """Find the targets' senses with ``model``, and teach them to a tagger on the count set."""
    fingerprint = load_reader(model).network.fingerprint
    population = prepare_population(job, request)
    stored = population.stored | {
        "model": "encoder",
        "encoder_model": model,
        "encoder_fingerprint": fingerprint,
    }
    compute = partial(_induce, population, (model, fingerprint))
    return job.stage("senses", compute, settings=stored, sources=population.sources)


def induce_again(job: Job, stored: Mapping[str, Any]) -> Result:
    """Induce from the corpus as it is now, with the settings of an earlier result."""
    return induce(job, Request.from_stored(stored), model=stored["encoder_model"])


def _induce(population: Population, model: tuple[str, str], site: Site) -> Output:
    engine, sampler = site.engine, population.sampler(site.engine)
    chosen = sampler.chosen
    logger.info("the encoder reads up to %s contexts", f"{sampler.n_contexts:,}")
    n_shards = min(len(chosen.targets), engine.task_count(sampler.n_contexts, _TASK_CONTEXTS))
    send = partial(_send_passages, sampler, site.out, n_shards)
    cluster = partial(_cluster_shard, sampler, model, site.out)
    shards = engine.shuffle("sample and encode", send, sampler.part_batches(engine), cluster, n_shards)

    rows = sorted((row for *_, rows in shards for row in rows), key=lambda row: (row["word"], row["sense"]))
    tables = {
        "senses": [(site.out / "senses").write_table(part_name(0), pa.Table.from_pylist(rows, SENSES))],
        "models": [models for models, _, _ in shards],
        "encoder_centres": [centres for _, centres, _ in shards],
    }
    return Output(
        tables=tables | dict(population.space.tables),
        counters={"targets": len(chosen.targets), "senses": len(rows), "missing or too rare": chosen.n_rare},
        notices=[*chosen.notices, *_agreement_notices(rows)],
    )


def _send_passages(
    sampler: Sampler, folder: Folder, n_shards: int, parts: list[int]
) -> Iterator[tuple[int, bytes]]:
    population = sampler.population
    for number, contexts in zip(parts, sampler.candidates(parts), strict=True):
        if not len(contexts):
            continue
        column = folder.read_table(population.documents[number], ["text"])["text"]
        tokens, texts = population.counts.tokens.tokenizer.tokenize(column), column.to_pylist()
        places = zip(
            *tokens.locate(contexts["start"].astype(int), contexts["end"].astype(int) - 1), strict=True
        )
        records = np.empty(len(contexts), _RECORD)
        records[list(CONTEXT.fields or ())] = contexts
        records["passage"] = [Passage.around(texts[text], start, end) for text, start, end in places]
        yield from route(records, n_shards)


def _cluster_shard(
    sampler: Sampler, model: tuple[str, str], out: Folder, shard: int, blocks: Iterator[bytes]
) -> tuple[DataFile, DataFile, list[dict]]:
    reader, space, chosen = load_reader(*model), sampler.population.space.load(), sampler.chosen
    words, settings = space.words.to_pylist(), sampler.population.request.settings
    targets, taught, taggers, rows = [], [], [], []
    for sample in sampler.samples(blocks, _RECORD):
        target, frequency = chosen.targets[sample["target"][0]], chosen.counts[sample["target"][0]]
        passages = [Passage(*fields) for fields in sample["passage"].tolist()]
        found = find_senses(reader, passages, settings, target.forms)
        contexts = Contexts.of(np.ascontiguousarray(sample["window"]), space)
        senses = describe_senses(contexts, found.labels, branches=found.branches)
        agreed = agreement(contexts.vectors, found.labels)
        for sense, row in enumerate(sense_rows(target.name, frequency, senses, sample, words)):
            examples = [_excerpt(passages[place]) for place in senses.examples[sense]]
            substitutes = ", ".join(found.substitutes[sense])
            rows.append(row | {"examples": examples, "substitutes": substitutes, "agreement": agreed})
        targets.append(target)
        taught.append(teach(contexts.vectors, found.labels))
        taggers.append(found.tagger)
    names, file = [target.name for target in targets], part_name(shard)
    return (
        write_models(out / "models", file, targets, taught),
        write_centres(out / "encoder_centres", file, names, taggers),
        rows,
    )


def _excerpt(passage: Passage) -> str:
    start = len(passage.left)
    left, right = surroundings("".join(passage), start, start + len(passage.target))
    return left + passage.target + right


def _agreement_notices(rows: list[dict]) -> Iterator[str]:
    divided = {row["word"]: row["agreement"] for row in rows if row["sense"] == 2}
    if divided:
        yield (
            f"where a word has several senses, the fast tagger agrees with the encoder on "
            f"{np.mean(list(divided.values())):.0%} of held-out contexts"
        )
    if poor := sorted((word for word in divided if divided[word] < _POOR_AGREEMENT), key=divided.__getitem__):
        more = f" and {len(poor) - _POOR_WORDS_NAMED:,} more" if len(poor) > _POOR_WORDS_NAMED else ""
        yield (
            f"it agrees on under {_POOR_AGREEMENT:.0%} for {', '.join(poor[:_POOR_WORDS_NAMED])}{more}; "
            "`wsd-spark tag --tagger encoder` tags with the encoder itself"
        )
