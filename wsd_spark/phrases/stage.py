"""Phrases: a shuffle counts runs of words by their hashes, and a second pass sees how the commonest are used.

The driver holds at most `_MOST_CANDIDATES` of them. Nothing is written to the store.
"""

import io
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.pairs import split_by_shard
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.counts.stored import StopList, TokenisedCorpus
from wsd_spark.engine.engine import FAN_IN, Engine
from wsd_spark.phrases.candidates import PhraseUses, add_uses, runs, word_kinds
from wsd_spark.phrases.ranking import rank_phrases
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.catalogue import counted_set
from wsd_spark.text.marks import token_marks
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import renumber

_MOST_CANDIDATES = 300_000
_SHARD_BYTES = 32  # of a task's memory, for each token of the corpus
_LEAST_COUNT, _LEAST_IN_LARGE_CORPUS, _LARGE_CORPUS = 3, 5, 1_000_000


@dataclass(frozen=True)
class _Finder:
    tokens: TokenisedCorpus
    stop_words: StopWords
    least: int

    def kinds(self) -> np.ndarray:
        vocabulary = self.tokens.vocabulary
        stop = self.stop_words.mask(vocabulary.words, keep_case=self.tokens.tokenizer.keep_case)
        return word_kinds(vocabulary.words, vocabulary.counts, stop, self.least)


def find_phrases(engine: Engine, store: Snapshot, count_set: str, words: Collection[str] = ()) -> pa.Table:
    """The table `phrases`, the best first, or those that hold one of ``words``."""
    uses, tokens, least = phrase_uses(engine, store, count_set)
    phrases = rank_phrases(uses, tokens.vocabulary.words, tokens.vocabulary.counts, least)
    if not words:
        return phrases
    padded = pc.binary_join_element_wise("", phrases["phrase"], "", " ")
    return phrases.filter(reduce(pc.or_, (pc.match_substring(padded, f" {word} ") for word in words)))


def phrase_uses(engine: Engine, store: Snapshot, count_set: str) -> tuple[PhraseUses, TokenisedCorpus, int]:
    """The candidates, the corpus whose ids they have, and the least count of a phrase."""
    counted = counted_set(store, count_set)
    tokens = TokenisedCorpus(store.folder, store.manifest.source(counted, "tokens"))
    sizes = [part.rows for part in tokens.parts]
    least = _LEAST_COUNT if sum(sizes) < _LARGE_CORPUS else _LEAST_IN_LARGE_CORPUS
    finder = _Finder(tokens, counted.settings(StopList).stop_list, least)

    n_shards = engine.task_count(sum(sizes), engine.memory // _SHARD_BYTES)
    send, receive = partial(_send_runs, finder, n_shards), partial(_frequent, least, n_shards)
    batches = engine.share_out(tokens.parts, sizes, sum(sizes))
    candidates = _commonest(
        merge_runs(engine.shuffle("count phrases", send, batches, receive, n_shards)), _MOST_CANDIDATES
    )
    batches = engine.share_out(store.result("corpus").tables["documents"], sizes, sum(sizes))
    n_ranges = math.ceil(len(batches) / FAN_IN)
    send = partial(_send_uses, finder, candidates.keys, n_ranges)
    ranges = engine.shuffle("read phrases", send, batches, _add_up_uses, n_ranges)
    words, counts = np.vstack([own.words for own in ranges]), np.hstack([own.counts for own in ranges])
    return PhraseUses(words, counts), tokens, least


def _send_runs(finder: _Finder, n_shards: int, parts: list[DataFile]) -> Iterator[tuple[int, bytes]]:
    kinds = finder.kinds()
    for part in parts:
        ids = finder.tokens.stream(part, finder.tokens.vocabulary.index)
        run = Run.count_keys(np.concatenate([keys for *_, keys in runs(ids, kinds)]))
        yield from ((shard, block.pack()) for shard, block in split_by_shard(run, n_shards))


def _frequent(least: int, n_shards: int, _: int, blocks: Iterator[bytes]) -> Run:
    """Hashes spread evenly, so no shard has much more than its share of the commonest."""
    run = merge_runs(map(Run.unpack, blocks))
    return _commonest(
        run.select(np.flatnonzero(run.counts >= least)), 2 * _MOST_CANDIDATES // n_shards + 1000
    )


def _commonest(run: Run, limit: int) -> Run:
    if len(run.keys) <= limit:
        return run
    return run.select(np.flatnonzero(run.counts > np.sort(run.counts)[-limit - 1]))


def _send_uses(
    finder: _Finder, keys: np.ndarray, n_ranges: int, documents: list[DataFile]
) -> Iterator[tuple[int, bytes]]:
    """A block for each range of the candidates."""
    corpus, kinds, uses = finder.tokens, finder.kinds(), PhraseUses.zeros(len(keys))
    for part in documents:
        tokens = corpus.tokenizer.tokenize(corpus.folder.read_table(part, ["text"])["text"])
        gaps = tokens.starts - np.roll(tokens.ends, 1)
        is_glued = (
            (gaps == 1) & (tokens.data[tokens.starts.astype(np.int64) - 1] > ord(" ")) & (tokens.ids >= 0)
        )
        ids = renumber(tokens.ids, tokens.words, corpus.vocabulary.index)
        add_uses(uses, pa.array(keys), ids, token_marks(tokens), is_glued, kinds)
    for shard, own in enumerate(np.array_split(np.arange(len(keys)), n_ranges)):
        np.savez(block := io.BytesIO(), words=uses.words[own], counts=uses.counts[:, own])
        yield shard, block.getvalue()


def _add_up_uses(_: int, blocks: Iterator[bytes]) -> PhraseUses:
    found = (PhraseUses(**np.load(io.BytesIO(block))) for block in blocks)
    uses = next(found)
    for other in found:
        uses.add(other)
    return uses
