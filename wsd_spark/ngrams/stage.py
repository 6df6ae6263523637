"""Trigrams: one shuffle by first word counts them, and one by second word completes their marginals.

A task holds one part's tokens or one shard's counts. An update counts all the stored tokens again.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.counts.stored import StopList, TokenisedCorpus
from wsd_spark.counts.tokens_stage import tokenize
from wsd_spark.engine.blocks import block_to_table, table_blocks
from wsd_spark.engine.job import Job, Site
from wsd_spark.errors import InputError
from wsd_spark.ngrams.measures import TRIGRAMS
from wsd_spark.ngrams.trigrams import MAX_WORDS, TrigramKeys
from wsd_spark.settings.counting import CountSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.text.stop_words import StopWords

_SHARD_BYTES = 64  # of a task's memory, for each trigram of its shard
_TASK_TOKENS = 64 << 20
_LEAST_SHARD_TOKENS = 1 << 20
_ENDINGS, _LISTED = b"e", b"l"  # the last byte of a block says what it holds
_POSITIONS = "n1pp", "np1p", "npp1"


@dataclass(frozen=True)
class _Counter:
    tokens: TokenisedCorpus
    settings: CountSettings
    stop_words: StopWords
    keys: TrigramKeys


def count_trigrams(job: Job, name: str, settings: CountSettings, stop_words: StopWords) -> Result:
    """Make the trigrams of the set ``name``. Its pairs, if it has any, stay as they are."""
    settings = settings.model_copy(update={"window": 3, "ordered": True})
    tokens_name, tokens = tokenize(job, settings)
    if tokens.n_words > MAX_WORDS:
        raise InputError(
            f"trigrams are counted for up to {MAX_WORDS:,} distinct words, not {tokens.n_words:,}"
        )
    stored = settings.stored() | {"stop_list": asdict(stop_words)}
    del stored["stop_words"]
    compute = partial(_count, _Counter(tokens, settings, stop_words, TrigramKeys(tokens.n_words, 1)))
    return job.stage(f"ngrams/{name}", compute, settings=stored, sources=[tokens_name])


def count_trigrams_again(job: Job, name: str, earlier: Result) -> Result:
    return count_trigrams(job, name, earlier.settings(CountSettings), earlier.settings(StopList).stop_list)


def _count(counter: _Counter, site: Site) -> Output:
    engine, parts = site.engine, counter.tokens.parts
    n_tokens = sum(part.rows for part in parts)
    n_shards = (
        engine.task_count(n_tokens, engine.memory // _SHARD_BYTES) if n_tokens > _LEAST_SHARD_TOKENS else 1
    )
    n_shards = max(n_shards, counter.keys.least_shards)
    counter = replace(counter, keys=replace(counter.keys, n_shards=n_shards))

    batches = engine.share_out(parts, [part.rows for part in parts], _TASK_TOKENS)
    merge = partial(_merge_shard, site.scratch, counter)
    shards = engine.shuffle("count trigrams", partial(_send_runs, counter), batches, merge, n_shards)
    add_up = partial(_add_up_marginals, site.scratch, counter.tokens.n_words)
    [(marginals, total)] = engine.map("marginals", add_up, [shards])
    send, write = (
        partial(_send_listed, site.scratch, counter),
        partial(_write_shard, site.out, counter, marginals),
    )
    files = engine.shuffle("list trigrams", send, list(enumerate(shards)), write, n_shards)
    distinct, listed = (sum(file.rows for file in own) for own in (shards, files))
    return Output(
        tables={"ngrams": files}, counters={"trigrams": total, "distinct": distinct, "listed": listed}
    )


def _send_runs(counter: _Counter, parts: list[DataFile]) -> Iterator[tuple[int, bytes]]:
    vocabulary = counter.tokens.vocabulary
    stop = counter.stop_words.mask(vocabulary.words, keep_case=counter.settings.keep_case)
    stops_allowed = 2 * (counter.stop_words.mode == "and")
    for part in parts:
        for shard, run in counter.keys.of_stream(
            counter.tokens.stream(part, vocabulary.index), stop, stops_allowed
        ):
            yield shard, run.pack()


def _merge_shard(scratch: Folder, counter: _Counter, shard: int, blocks: Iterator[bytes]) -> DataFile:
    run = merge_runs(map(Run.unpack, blocks))
    if counter.settings.remove > 1:
        run = run.select(np.flatnonzero(run.counts >= counter.settings.remove))
    arrays = run._asdict()
    for position, words in zip(_POSITIONS, counter.keys.words(run.keys, shard), strict=True):
        arrays[position] = np.bincount(words, run.counts, counter.tokens.n_words).astype(np.int64)
    return scratch.write_arrays(part_name(shard, "arrow"), arrays, rows=len(run.keys))


def _add_up_marginals(scratch: Folder, n_words: int, shards: list[DataFile]) -> tuple[DataFile, int]:
    totals = np.zeros((len(_POSITIONS), n_words), np.int64)
    for shard in shards:
        totals += scratch.read_arrays(shard, _POSITIONS)
    return scratch.write_arrays("marginals.arrow", dict(zip(_POSITIONS, totals, strict=True))), int(
        totals[0].sum()
    )


def _send_listed(
    scratch: Folder, counter: _Counter, shard: tuple[int, DataFile]
) -> Iterator[tuple[int, bytes]]:
    (number, file), keys = shard, counter.keys
    run = Run(*scratch.read_arrays(file, Run._fields))
    for home, endings in keys.endings(run):
        yield home, endings.pack() + _ENDINGS
    listed = np.flatnonzero(run.counts >= counter.settings.min_count)
    first, second, third = keys.words(run.keys[listed], number)
    counts = (column[listed] for column in (run.counts, keys.beginning_counts(run), keys.frame_counts(run)))
    rows = pa.table([first, second, third, *counts], ["word1", "word2", "word3", "n111", "n11p", "n1p1"])
    yield from ((home, block + _LISTED) for home, block in table_blocks(rows, second % keys.n_shards))


def _write_shard(
    out: Folder, counter: _Counter, marginals: DataFile, shard: int, blocks: Iterator[bytes]
) -> DataFile:
    listed = []

    def endings() -> Iterator[Run]:
        for block in blocks:
            if block.endswith(_ENDINGS):
                yield Run.unpack(block[:-1])
            else:
                listed.append(block_to_table(block[:-1]))

    run, table = merge_runs(endings()), TRIGRAMS.empty_table()
    if listed:
        rows, totals = pa.concat_tables(listed), out.read_arrays(marginals, _POSITIONS)
        ids = [rows[name].to_numpy() for name in TRIGRAMS.names[:3]]
        columns = [
            *map(counter.tokens.vocabulary.words.take, ids),
            rows["n111"],
            *(total[words] for total, words in zip(totals, ids, strict=True)),
            rows["n11p"],
            rows["n1p1"],
            counter.keys.ending_counts(run, *ids[1:]),
            np.full(len(rows), totals[0].sum()),
        ]
        table = pa.table(columns, schema=TRIGRAMS)
    return (out / "ngrams").write_table(part_name(shard), table, use_dictionary=["n111", "nppp"])
