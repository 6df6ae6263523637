"""Trends: each part's tags are tallied by day, once; a shuffle by word adds the tallies up into periods."""

import math
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from wsd_spark.engine.blocks import block_to_table, shards_of_words, table_blocks, table_to_block
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.index.stored import TextPart
from wsd_spark.senses.stored import tagged_texts, tags_of, taught_of
from wsd_spark.settings.changes import TrendSettings, Unit
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output
from wsd_spark.tagging.stage import with_tables
from wsd_spark.tagging.stored_tags import Layers, TaggedPart, tagged_parts
from wsd_spark.trends.shares import KEYS, by_period, trend_rows, words_by_period
from wsd_spark.trends.stored import (
    ADDED_TALLIES,
    TalliedPart,
    count_volumes,
    documents_by_day,
    tallied_parts,
    tallies_of,
    tokenised_parts,
    volumes_of,
    write_days,
)
from wsd_spark.trends.tallies import add_up, tally
from wsd_spark.trends.timeline import Timeline

_TASK_BYTES = 128 << 20  # of compressed tags
_ROW_BYTES = 400  # the memory that a row of tallies takes while it is added up


def trends(job: Job, given: TrendSettings | None = None) -> None:
    """Make the trends of all tagged text. Settings that were not given stay as the store has them."""
    earlier = job.before.manifest.results.get("trends")
    settings = earlier.settings(TrendSettings) if earlier else TrendSettings()
    settings = settings.model_copy(update=given.model_dump(exclude_unset=True) if given else {})
    if not (texts := tagged_texts(job.store)):
        return
    for text in texts:
        compute = partial(_tally, tagged_parts(job.store, text))
        job.stage(tallies_of(text), compute, settings={}, growing=[tags_of(text)])
        parts = tokenised_parts(job.store, text)
        job.stage(
            volumes_of(text), partial(_volumes, parts), settings=parts[0].settings.stored(), growing=[text]
        )
    add = partial(_trends, tallied_parts(job.store), settings)
    taught = [name for name in map(taught_of, texts) if name in job.store.manifest.results]
    sources = [*map(tallies_of, texts), *map(volumes_of, texts), *taught]
    job.stage("trends", add, settings=settings.stored(), sources=sources, revision=2)


def _tally(parts: list[TaggedPart], site: Site) -> Output:
    documents, tags = [part.documents for part in parts], [part.tags.computed[0] for part in parts]
    work = partial(_tally_parts, site.out, "tallies", documents)
    tables = map_parts(with_tables(site, "tallies", "days"), "tally", work, tags, task_bytes=_TASK_BYTES)
    if grown := [part for part in parts if part.tags.computed[1:]]:
        work = partial(_tally_parts, site.out, ADDED_TALLIES, [part.documents for part in grown])
        added = [part.tags.computed[1] for part in grown]
        tables |= map_parts(with_tables(site, ADDED_TALLIES), "tally", work, added, task_bytes=_TASK_BYTES)
    n_documents, n_dated = (sum(file.rows for file in files) for files in (documents, tables["days"]))
    return Output(tables=tables, counters={"documents": n_documents, "without a date": n_documents - n_dated})


def _tally_parts(
    out: Folder, table: str, documents: list[DataFile], parts: NumberedParts
) -> Iterator[Derived]:
    for number, part in parts:
        about = out.peek(documents[number], ["doc_key", "date", "source"])
        tags = out.read_table(part, ["doc_key", "word", "sense", "confidence"])
        files = {table: (out / table).write_table(part_name(number), tally(tags, about))}
        if table == "tallies":
            files["days"] = write_days(out / "days", part_name(number, "arrow"), about)
        yield files


def _volumes(parts: list[TextPart], site: Site) -> Output:
    work, documents = partial(_count_parts, site.out / "volumes", parts), [part.documents for part in parts]
    tables = map_parts(site, "volumes", work, documents, task_bytes=_TASK_BYTES)
    return Output(tables=tables, counters={"rows": sum(file.rows for file in tables["volumes"])})


def _count_parts(out: Folder, tokenised: list[TextPart], parts: NumberedParts) -> Iterator[Derived]:
    for number, _ in parts:
        yield {"volumes": out.write_table(part_name(number), count_volumes(tokenised[number]))}


def _trends(parts: list[TalliedPart], settings: TrendSettings, site: Site) -> Output:
    unit = settings.period
    if unit == "auto":
        unit = Timeline.of(documents_by_day(site.out.at_once(TalliedPart.read_days, parts))).unit
    days = pa.concat_tables(site.out.at_once(TalliedPart.read_volumes, parts))
    volumes = words_by_period(days, unit, by_source=settings.by_source)
    tallies = [part.tallies for part in parts]
    sizes = [sum(file.rows for file in layers.files) * _ROW_BYTES for layers in tallies]
    n_shards = max(1, math.ceil(sum(sizes) / site.engine.memory))
    send = partial(_send_sums, site.out, unit, settings.by_source, n_shards)
    batches = site.engine.share_out(tallies, sizes, site.engine.memory)
    write = partial(_write_shard, site.out / "trends", volumes)
    files = site.engine.shuffle("trends", send, batches, write, n_shards)
    return Output(tables={"trends": files}, counters={"rows": sum(file.rows for file in files)})


def _send_sums(
    folder: Folder, unit: Unit, by_source: bool, n_shards: int, tallies: list[Layers]
) -> Iterator[tuple[int, bytes]]:
    sums = by_period(pa.concat_tables(layers.read(folder) for layers in tallies), unit, by_source=by_source)
    yield from ((shard, table_to_block(sums[:0])) for shard in range(n_shards))  # each needs the columns
    yield from table_blocks(sums, shards_of_words(sums["word"], n_shards))


def _write_shard(out: Folder, volumes: pa.Table, shard: int, blocks: Iterator[bytes]) -> DataFile:
    sums = pa.concat_tables(map(block_to_table, blocks))
    return out.write_table(part_name(shard), trend_rows(add_up(sums, KEYS), volumes))
