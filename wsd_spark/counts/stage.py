"""Count: exact pair counts, their marginals and G², all on the executors.

Tasks sort the pairs of their text into runs and send each shard its range of keys. A shard merges what it
gets and is kept unpruned, since counts can be added to later and cutoffs cannot. Scoring follows once the
marginals of all shards have been added up.

After an update the stored shards stand in for the text that they came from, renumbered for the new
vocabulary, and text that is gone is counted negatively.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np

from wsd_spark.counts.keys import split_keys
from wsd_spark.counts.pairs import Marginals, PairRule, pair_runs, renumber_run, sorted_run, split_by_shard
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.counts.stored import CountSet, TokenisedCorpus, read_pairs, sum_marginals, write_marginals
from wsd_spark.counts.stored_pairs import (
    MIRRORED_INDEX,
    PAIR_INDEX,
    read_pair_index,
    write_pair_index,
    write_pair_rows,
)
from wsd_spark.counts.tokens_stage import tokenize
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import growth
from wsd_spark.settings.counting import CountSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.stop_words import StopWords

# Bytes of a task's memory for each pair of a run, and of a shard.
_RUN_BYTES = 64
_SHARD_BYTES = 32
_RUNS_PER_TASK = 8
_MOST_SEARCHED = 32  # shards; with more, a look-up needs the mirrored index

_Source = Callable[[], Iterator[Run]]


@dataclass(frozen=True)
class _Counter:
    tokens: TokenisedCorpus
    settings: CountSettings
    stop_words: StopWords

    def most_pairs(self, parts: list[DataFile]) -> np.ndarray:
        return np.array([part.rows for part in parts], np.int64) * (self.settings.window - 1)

    def runs(self, parts: list[DataFile], run_size: int) -> Iterator[Run]:
        settings, (ids, words, streams) = self.settings, self.tokens.streams(parts)
        stop = np.zeros(self.tokens.n_words, bool)
        stop[ids] = self.stop_words.mask(words, keep_case=settings.keep_case)
        rule = PairRule(settings.window, settings.ordered, stop, self.stop_words.mode)
        return pair_runs(streams, rule, run_size=run_size)


def count(job: Job, name: str, settings: CountSettings, stop_words: StopWords) -> Result:
    """Make the count set ``name`` from the store's corpus."""
    tokens_name, tokens = tokenize(job, settings)
    stored = settings.stored() | {"stop_list": asdict(stop_words)}
    del stored["stop_words"]
    compute = partial(_count, job.before, _Counter(tokens, settings, stop_words))
    return job.stage(f"counts/{name}", compute, settings=stored, growing=[tokens_name])


def _count(before: Snapshot, counter: _Counter, site: Site) -> Output:
    engine, tokens, settings = site.engine, counter.tokens, counter.settings
    n_shards = engine.task_count(counter.most_pairs(tokens.parts).sum(), engine.memory // _SHARD_BYTES)
    earlier = CountSet.of(before, site.earlier) if site.earlier else None
    sources = _sources(engine, counter, earlier)

    send = partial(_send_runs, n_shards)
    merge = partial(_merge_shard, site.out / "runs", site.scratch, tokens.n_words, settings)
    shards, partial_marginals = zip(
        *engine.shuffle("count pairs", send, sources, merge, n_shards), strict=True
    )
    sums = engine.reduce("marginals", partial(_add_up_some, site.scratch / "sums"), partial_marginals)
    [(marginals, n_pairs)] = engine.map(
        "marginals", partial(_add_up_marginals, site.out / "marginals"), [sums]
    )
    score = partial(_score_shard, site.out, tokens, settings, marginals)
    pairs, index = map(list, zip(*engine.map("score pairs", score, list(enumerate(shards))), strict=True))
    tables = {"pairs": pairs, PAIR_INDEX: index, "runs": list(shards), "marginals": [marginals]}
    if n_shards > _MOST_SEARCHED:
        tables[MIRRORED_INDEX] = _mirror(site, index)
    return Output(
        tables=tables,
        counters={
            "pairs": n_pairs,
            "distinct": sum(shard.rows for shard in shards),
            "listed": sum(part.rows for part in pairs),
        },
    )


def _sources(engine: Engine, counter: _Counter, earlier: CountSet | None) -> list[_Source]:
    """A task each. Their runs add up to the counts of the corpus as it is now."""
    run_size = engine.memory // _RUN_BYTES

    def of_text(counter: _Counter, parts: list[DataFile]) -> list[_Source]:
        batches = engine.share_out(parts, counter.most_pairs(parts).tolist(), run_size * _RUNS_PER_TASK)
        return [partial(counter.runs, batch, run_size) for batch in batches]

    grown = earlier and growth(earlier.tokens.parts, counter.tokens.parts)
    if not earlier or not grown:
        return of_text(counter, counter.tokens.parts)
    batches = engine.share_out(earlier.shards, [s.rows for s in earlier.shards], run_size * _RUNS_PER_TASK)
    kept = [partial(_read_runs, earlier.tokens.folder, batch, run_size) for batch in batches]
    gone = of_text(replace(counter, tokens=earlier.tokens), grown.gone)
    return [
        *(partial(_renumbered, earlier.tokens, counter, source, 1) for source in kept),
        *(partial(_renumbered, earlier.tokens, counter, source, -1) for source in gone),
        *of_text(counter, grown.added),
    ]


def _read_runs(folder: Folder, shards: list[DataFile], run_size: int) -> Iterator[Run]:
    for shard in shards:
        run = Run.unpack(folder.read_bytes(shard))
        yield from (run.select(slice(start, start + run_size)) for start in range(0, shard.rows, run_size))


def _renumbered(old: TokenisedCorpus, counter: _Counter, source: _Source, sign: int) -> Iterator[Run]:
    # A word that has left the vocabulary is in no pair any more, so its counts would cancel anyway.
    new_ids = counter.tokens.vocabulary.index.find(old.vocabulary.words)
    for run in source():
        keys, counts = renumber_run(run, new_ids, ordered=counter.settings.ordered)
        yield Run(keys, sign * counts)


def _send_runs(n_shards: int, source: _Source) -> Iterator[tuple[int, bytes]]:
    for run in source():
        for shard, block in split_by_shard(run, n_shards):
            yield shard, block.pack()


def _merge_shard(
    out: Folder, scratch: Folder, n_words: int, settings: CountSettings, shard: int, blocks: Iterator[bytes]
) -> tuple[DataFile, DataFile]:
    run = merge_runs(map(Run.unpack, blocks))
    if not run.counts.all():  # pairs of text that was taken out
        run = run.select(np.flatnonzero(run.counts))
    marginals = Marginals.zeros(n_words)
    counted = run.select(np.flatnonzero(run.counts >= settings.remove)) if settings.remove > 1 else run
    marginals.add(counted, ordered=settings.ordered)
    return (
        out.write_bytes(part_name(shard, "run"), run.pack(), rows=len(run.keys)),
        write_marginals(scratch, part_name(shard, "arrow"), marginals),
    )


def _add_up_some(scratch: Folder, number: int, files: list[DataFile]) -> DataFile:
    return write_marginals(scratch, part_name(number, "arrow"), sum_marginals(scratch, files))


def _add_up_marginals(out: Folder, files: list[DataFile]) -> tuple[DataFile, int]:
    marginals = sum_marginals(out, files)
    return write_marginals(out, part_name(0, "arrow"), marginals), marginals.total


def _score_shard(
    out: Folder,
    tokens: TokenisedCorpus,
    settings: CountSettings,
    marginals: DataFile,
    shard: tuple[int, DataFile],
) -> tuple[DataFile, DataFile]:
    number, file = shard
    pairs = read_pairs(out, file, marginals, settings)
    return (
        write_pair_rows(out / "pairs", part_name(number), pairs, tokens.words_for(pairs.first, pairs.second)),
        write_pair_index(out / PAIR_INDEX, part_name(number, "arrow"), *pairs[:3]),
    )


def _mirror(site: Site, index: list[DataFile]) -> list[DataFile]:
    batches = site.engine.share_out(index, [file.rows for file in index], site.engine.memory // _RUN_BYTES)
    sources: list[_Source] = [partial(_mirrored_run, site.out, batch) for batch in batches]
    write = partial(_write_mirrored, site.out / MIRRORED_INDEX)
    return site.engine.shuffle("mirror pairs", partial(_send_runs, len(index)), sources, write, len(index))


def _mirrored_run(folder: Folder, files: list[DataFile]) -> Iterator[Run]:
    yield merge_runs(
        sorted_run(seconds, np.repeat(firsts, np.diff(bounds)), n11)
        for firsts, bounds, seconds, n11 in folder.at_once(partial(read_pair_index, folder), files)
    )


def _write_mirrored(out: Folder, shard: int, blocks: Iterator[bytes]) -> DataFile:
    run = merge_runs(map(Run.unpack, blocks))
    return write_pair_index(out, part_name(shard, "arrow"), *split_keys(run.keys), run.counts)
