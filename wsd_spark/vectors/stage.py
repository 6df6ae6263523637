"""Embed: a count set's word matrix, reduced by the randomized SVD to a vector U·√Σ for each word."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np
import pyarrow as pa

from wsd_spark.counts.stage import count
from wsd_spark.counts.stored import CountSet, TokenisedCorpus
from wsd_spark.engine.job import Job, Site
from wsd_spark.errors import InputError
from wsd_spark.linalg.blocks import Grid
from wsd_spark.linalg.svd import Factor
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.induction import ADJACENT_COUNTS, ADJACENT_EMBEDDING
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.text.stop_words import StopWords
from wsd_spark.vectors.stored import SINGULAR_VALUES, VectorOrigin, write_vectors
from wsd_spark.vectors.svd_stage import StoredMatrix
from wsd_spark.vectors.weighting import Entries, matrix_entries

_MOST_DIMENSIONS = 300
_COLUMNS_PER_DIMENSION = 10
_LEAST_DIMENSIONS = 10  # a tenth of a toy corpus's words would leave nothing to tell senses apart by
_TASK_PAIRS = 1 << 26


def embed(job: Job, name: str, settings: EmbedSettings, *, seed: int) -> Result:
    """Make vectors from the count set ``name``."""
    counts = CountSet.open(job.store, name)
    tokens = counts.tokens.result
    text = tokens.recipe.settings | {
        "stop_list": asdict(counts.stop_words),
        "n_tokens": tokens.rows("tokens"),
    }
    stored = settings.stored() | {"seed": seed, "tokens": tokens.fingerprint, "text": text}
    compute = partial(_embed, counts, settings, seed)
    return job.stage(f"vectors/{name}", compute, settings=stored, sources=[f"counts/{name}"])


def embed_frames(job: Job, name: str, frames: str) -> None:
    """Bring the vectors of the set ``name`` up to date, and embed its adjacent pairs as ``frames``."""
    vectors, topic = job.store.result(f"vectors/{name}"), CountSet.open(job.store, name).settings
    seed = vectors.settings(VectorOrigin).seed
    embed(job, name, vectors.settings(EmbedSettings), seed=seed)
    shared = topic.model_dump(include=set(TokenSettings.model_fields))
    shared["min_count"] = min(topic.min_count, ADJACENT_COUNTS.min_count)
    count(job, frames, ADJACENT_COUNTS.model_copy(update=shared), StopWords())
    embed(job, frames, ADJACENT_EMBEDDING, seed=seed)


def _embed(counts: CountSet, settings: EmbedSettings, seed: int, site: Site) -> Output:
    n_words = counts.tokens.n_words
    shape = min(settings.rows, n_words), min(settings.columns, n_words)
    matrix = StoredMatrix(site.scratch, _grid(counts, shape))
    batches = site.engine.share_out(counts.shards, [shard.rows for shard in counts.shards], _TASK_PAIRS)
    n_entries = matrix.fill(site.engine, partial(_entries, counts, settings, shape), batches)
    if not n_entries:
        raise InputError(
            f"the word matrix is empty: no two words attract each other and occur together "
            f"{counts.settings.min_count} times; use more text or a lower --min-count"
        )
    rank = settings.dimensions or min(
        max(shape[1] // _COLUMNS_PER_DIMENSION, _LEAST_DIMENSIONS), _MOST_DIMENSIONS
    )
    left, values, right = matrix.svd(site.engine, rank, power_iterations=settings.power_iterations, seed=seed)

    # Of co-occurrences the two factors say the same; of bigrams the right one describes second words.
    factors = {"vectors": left} | ({"second_vectors": right} if counts.settings.ordered else {})
    tables = {}
    for axis, (table, factor) in enumerate(factors.items()):
        scaled = factor._replace(transform=factor.transform * np.sqrt(values, dtype=np.float32))
        write = partial(_write_strip, site.out / table, counts.tokens, matrix, axis, scaled)
        tables[table] = site.engine.map("write vectors", write, range(matrix.grid.blocks[axis]))
    spectrum = pa.table([np.arange(len(values)), values], schema=SINGULAR_VALUES)
    tables["singular_values"] = [(site.out / "singular_values").write_table(part_name(0), spectrum)]
    words = site.out.read_head(counts.tokens.result.tables["vocabulary"][0], shape[0])
    tables["words"] = [(site.out / "words").write_table(part_name(0), words)]
    counters = {"non-zeros": n_entries, "rows": shape[0], "columns": shape[1], "dimensions": len(values)}
    return Output(tables=tables, counters=counters)


def _grid(counts: CountSet, shape: tuple[int, int]) -> Grid:
    """From a bound on the entries, since the grid is needed before they can be counted."""
    most_entries = counts.n_listed * (1 if counts.settings.ordered else 2)
    return Grid.for_matrix(shape, min(most_entries, shape[0] * shape[1] // 8))


def _entries(
    counts: CountSet, settings: EmbedSettings, shape: tuple[int, int], shards: list[DataFile]
) -> Iterator[Entries]:
    for shard in shards:
        yield matrix_entries(counts.pairs(shard), weighting=settings.weighting, shape=shape)


def _write_strip(
    out: Folder, tokens: TokenisedCorpus, matrix: StoredMatrix, axis: int, factor: Factor, strip: int
) -> DataFile:
    words = tokens.most_frequent(matrix.grid.shape[axis]).words[strip :: matrix.grid.blocks[axis]]
    return write_vectors(out, part_name(strip), words, factor.strip(matrix, strip))
