"""The two passes over the annotations that count: one chooses the lexicon, and one fills the matrices.

The driver gets the lexicon and the graphs' links, whose sizes follow from the settings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice
from operator import add

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd_spark.annotation.stored import read_annotations
from wsd_spark.arrays import groups
from wsd_spark.counts.keys import split_keys
from wsd_spark.counts.runs import Run, merge_runs
from wsd_spark.engine.blocks import block_to_table, shards_of_words, table_blocks
from wsd_spark.engine.engine import Engine
from wsd_spark.methods.pcnma.graphs import Links, dice_links
from wsd_spark.methods.pcnma.lexicon import Chooser, Lexicon, add_up, tally
from wsd_spark.methods.pcnma.matrices import PAIRS, count_matrices, layouts, rows_and_columns
from wsd_spark.methods.pcnma.nmf_stage import RowBlocks, write_block
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile

_TASK_BYTES = 128 << 20  # of compressed annotations, some 20 million tokens
_BLOCK_ENTRIES = 1 << 23  # at most; merging takes some 40 bytes for each


@dataclass(frozen=True)
class Corpus:
    """Files of annotations, what runs tasks on them, and a scratch folder that can read them."""

    engine: Engine
    scratch: Folder
    parts: list[DataFile]

    @property
    def batches(self) -> list[list[tuple[int, DataFile]]]:
        return self.engine.share_out(
            list(enumerate(self.parts)), [part.size for part in self.parts], _TASK_BYTES
        )


def choose_lexicon(corpus: Corpus, chooser: Chooser) -> Lexicon:
    """Each shard adds up its share of the names, and one task chooses among their shortlists."""
    engine, folder = corpus.engine, corpus.scratch / "shortlists"
    n_shards = engine.task_count(sum(part.size for part in corpus.parts), _TASK_BYTES)
    send, receive = partial(_send_tallies, folder, n_shards), partial(_shortlist, folder, chooser)
    shortlists = engine.shuffle("count lemmas", send, corpus.batches, receive, n_shards)
    return engine.map("lexicon", partial(_choose, folder, chooser), [shortlists])[0]


def _send_tallies(
    folder: Folder, n_shards: int, parts: list[tuple[int, DataFile]]
) -> Iterator[tuple[int, bytes]]:
    for _, part in parts:
        counts = tally(read_annotations(folder, part))
        yield from table_blocks(counts, shards_of_words(counts["name"], n_shards))


def _shortlist(out: Folder, chooser: Chooser, shard: int, blocks: Iterator[bytes]) -> DataFile:
    return out.write_table(part_name(shard), chooser.shortlist(add_up(map(block_to_table, blocks))))


def _choose(folder: Folder, chooser: Chooser, files: list[DataFile]) -> Lexicon:
    tables = map(folder.read_table, files)
    return chooser.choose(reduce(lambda *both: chooser.shortlist(pa.concat_tables(both)), tables))


@dataclass(frozen=True)
class _Counting:
    """One shuffle serves all the matrices: a shard is one row block of one of them."""

    folder: Folder
    lexicon: Lexicon
    settings: PcnmaSettings
    n_blocks: dict[str, int]

    @property
    def shards(self) -> list[str]:
        return [name for name, count in self.n_blocks.items() for _ in range(count)]

    def send(self, parts: list[tuple[int, DataFile]]) -> Iterator[tuple[int, bytes]]:
        for _, part in parts:
            for name, run in count_matrices(read_annotations(self.folder, part), self.lexicon, self.settings):
                for block, entries in groups((run.keys >> np.uint64(32)) % self.n_blocks[name]):
                    yield self.shards.index(name) + block, run.select(entries).pack()

    def receive(self, shard: int, blocks: Iterator[bytes]) -> DataFile | Links:
        run = merge_runs(map(Run.unpack, blocks))
        if self.shards[shard] != PAIRS:
            return write_block(self.folder, part_name(shard, "arrow"), *rows_and_columns(run), run.counts)
        pairs = sparse.coo_array((run.counts, split_keys(run.keys)), shape=(len(self.lexicon.terms),) * 2)
        thresholds = self.settings.model_dump(include={"node_share", "node_dice", "edge_dice"})
        return dice_links(pairs, self.lexicon.counts, **thresholds)


def fill_matrices(
    corpus: Corpus, lexicon: Lexicon, settings: PcnmaSettings
) -> tuple[dict[str, RowBlocks], Links]:
    """The matrices of `layouts` by name, and the links of the graphs, which are none without D."""
    planned = layouts(lexicon, settings)
    n_blocks = {name: layout.most_entries // _BLOCK_ENTRIES + 1 for name, layout in planned.items()}
    job = _Counting(corpus.scratch / "blocks", lexicon, settings, n_blocks)
    outcomes = iter(
        corpus.engine.shuffle("count matrices", job.send, corpus.batches, job.receive, len(job.shards))
    )
    blocks: dict[str, list] = {name: list(islice(outcomes, count)) for name, count in n_blocks.items()}
    nothing = sparse.csr_array((len(lexicon.terms),) * 2, dtype=bool)
    links = Links(
        *(reduce(add, pieces) for pieces in zip((nothing, nothing), *blocks.pop(PAIRS, []), strict=True))
    )
    return {
        name: RowBlocks(corpus.engine, job.folder, planned[name].shape, own) for name, own in blocks.items()
    }, links
