"""Count: exact pair counts, their marginals and G², all on the executors.

Tasks sort the pairs of their text into runs and send each shard its range of keys. A shard merges what it
gets and is kept unpruned, since counts can be added to later and cutoffs cannot. Scoring follows once the
marginals of all shards have been added up.
"""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np

from wsd_spark.counts.pairs import Marginals, PairRule, pair_runs, split_by_shard
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.settings.counting import CountSettings
from wsd_spark.stages.job import Job, Site
from wsd_spark.stages.tokenize import tokenize
from wsd_spark.store.counts import TokenisedCorpus, read_pairs, sum_marginals, write_marginals
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.pair_rows import write_pair_rows
from wsd_spark.text.stop_words import StopWords

# Bytes of a task's memory for each pair of a run, and of a shard.
_RUN_BYTES = 64
_SHARD_BYTES = 32
_RUNS_PER_TASK = 8


def count(job: Job, name: str, settings: CountSettings, stop_words: StopWords) -> Result:
    """Make the count set ``name`` from the store's corpus."""
    tokens_name, tokens = tokenize(job, settings)
    # The list itself is recorded: its file may change, or be gone when new text is tagged.
    stored = settings.model_dump(mode="json", exclude={"stop_words"}) | {"stop_list": asdict(stop_words)}
    compute = partial(_count, tokens, settings, stop_words)
    return job.stage(f"counts/{name}", compute, settings=stored, sources=[tokens_name])


def _count(tokens: TokenisedCorpus, settings: CountSettings, stop_words: StopWords, site: Site) -> Output:
    engine, run_size = site.engine, site.engine.memory // _RUN_BYTES
    most_pairs = [part.rows * (settings.window - 1) for part in tokens.parts]
    batches = engine.share_out(tokens.parts, most_pairs, run_size * _RUNS_PER_TASK)
    n_shards = engine.task_count(sum(most_pairs), engine.memory // _SHARD_BYTES)

    send = partial(_send_runs, tokens, settings, stop_words, run_size, n_shards)
    merge = partial(_merge_shard, site.out / "runs", site.scratch, tokens.n_words, settings)
    shards, partial_marginals = zip(
        *engine.shuffle("count pairs", send, batches, merge, n_shards), strict=True
    )
    add_up = partial(_add_up_marginals, site.out / "marginals")
    [(marginals, n_pairs)] = engine.map("marginals", add_up, [list(partial_marginals)])
    score = partial(_score_shard, site.out / "pairs", tokens, settings, marginals)
    pairs = engine.map("score pairs", score, list(enumerate(shards)))
    return Output(
        tables={"pairs": pairs, "runs": list(shards), "marginals": [marginals]},
        counters={
            "pairs": n_pairs,
            "distinct": sum(shard.rows for shard in shards),
            "listed": sum(part.rows for part in pairs),
        },
    )


def _send_runs(
    tokens: TokenisedCorpus,
    settings: CountSettings,
    stop_words: StopWords,
    run_size: int,
    n_shards: int,
    parts: list[DataFile],
) -> Iterator[tuple[int, bytes]]:
    stop = stop_words.mask(tokens.vocabulary.words, keep_case=settings.keep_case)
    rule = PairRule(settings.window, settings.ordered, stop, stop_words.mode)
    streams = (tokens.stream(part, tokens.vocabulary.index) for part in parts)
    for run in pair_runs(streams, rule, run_size=run_size):
        for shard, block in split_by_shard(run, n_shards):
            yield shard, block.pack()


def _merge_shard(
    out: Folder, scratch: Folder, n_words: int, settings: CountSettings, shard: int, blocks: Iterator[bytes]
) -> tuple[DataFile, DataFile]:
    run = merge_runs(map(Run.unpack, blocks))
    marginals = Marginals.zeros(n_words)
    counted = run.select(np.flatnonzero(run.counts >= settings.remove)) if settings.remove > 1 else run
    marginals.add(counted, ordered=settings.ordered)
    return (
        out.write_bytes(part_name(shard, "run"), run.pack(), rows=len(run.keys)),
        write_marginals(scratch, part_name(shard, "arrow"), marginals),
    )


def _add_up_marginals(out: Folder, files: list[DataFile]) -> tuple[DataFile, int]:
    marginals = sum_marginals(out, files)
    return write_marginals(out, part_name(0, "arrow"), marginals), marginals.total


def _score_shard(
    out: Folder,
    tokens: TokenisedCorpus,
    settings: CountSettings,
    marginals: DataFile,
    shard: tuple[int, DataFile],
) -> DataFile:
    number, file = shard
    pairs = read_pairs(out, file, marginals, settings)
    return write_pair_rows(out, part_name(number), pairs, tokens.vocabulary.words)
