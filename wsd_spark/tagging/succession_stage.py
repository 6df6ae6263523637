"""Refresh: find the senses again in the grown corpus, and give each the id of the old one that it carries on.

The text is tagged once, under the new senses' own numbers. Tasks compare those tags with the old ones, a part
at a time, and then rewrite the numbers. The driver holds the senses and a count for each pair that overlaps.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.stored import read_annotations
from wsd_spark.corpus.stored import DOCUMENT_BITS, next_file
from wsd_spark.engine.blocks import block_to_table, shards_of_words, table_blocks, table_to_block
from wsd_spark.engine.engine import FAN_IN, Engine, Item
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.methods import METHODS
from wsd_spark.senses.stage import induce
from wsd_spark.senses.stored import KNOWN_FILES, SENSE_HISTORY, Lineage, StoredSenses, tags_of
from wsd_spark.senses.stored_curation import Curation, edits_in_force, own_inventories
from wsd_spark.senses.tags import TAGS
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.tagging.inventories import OVERLAP_KEYS, carry_ids, count_overlap, renumber_tags
from wsd_spark.tagging.stage import tag
from wsd_spark.tagging.stored import StoredTagger
from wsd_spark.tagging.stored_tags import Layers, tagged_parts, write_tags
from wsd_spark.trends.tallies import add_up, add_up_parts, with_column

_TASK_BYTES = 128 << 20  # of compressed tags
_ALL_KEYS = (1 << 63) - 1


def mark_known_text(job: Job) -> None:
    """In the job in which the corpus first grows past the senses, note which files they came from."""
    if (senses := StoredSenses.find(job.store)) and senses.n_known_files is None:
        marked = senses.result.model_copy(update={"state": {KNOWN_FILES: next_file(job.before)}})
        job.store = replace(job.store, manifest=job.store.manifest.with_result("senses", marked))


def refresh(job: Job) -> None:
    """Replace the senses and all tags. Senses that came from the corpus as it is now stay as they are."""
    old, results = StoredSenses.open(job.store), job.store.manifest.results
    tagging = {
        text: tags.settings(TaggingSettings) if (tags := results.get(tags_of(text))) else TaggingSettings()
        for text in job.store.texts
    }
    old_tags, curation = tag(job, "corpus", tagging["corpus"]), _untaught_curation(job)
    old_parts = [part.tags.untaught for part in tagged_parts(job.store, "corpus")]
    new = induce(job, METHODS[old.method].load().from_stored(old))
    if new.fingerprint == old.result.fingerprint:
        return

    drafts = {text: tag(job, text, settings) for text, settings in tagging.items()}
    lineage = Lineage(
        inventory=old.lineage.inventory,
        refresh=old.lineage.refresh + 1,
        induced=new.fingerprint,
        follows=old_tags.fingerprint,
    )
    match = partial(_match, old, old_tags, old_parts, new, drafts["corpus"], curation, lineage.refresh)
    senses = _stage_like(job, "senses", new, match, **lineage.stored())
    for text, draft in drafts.items():
        _stage_like(job, tags_of(text), draft, partial(_renumber, draft, senses))


def _untaught_curation(job: Job) -> Curation:
    edits = edits_in_force(job.store)
    taught = own_inventories(edits)
    return Curation.replay(edit for edit in edits if edit.word not in taught)


def shared_occurrences(
    job: Job, old: StoredSenses, words: Collection[str]
) -> dict[str, dict[tuple[int, int], int]]:
    """For each word, how many occurrences ``old`` and the job's senses give each pair of ids."""
    shared: dict[str, dict[tuple[int, int], int]] = {word: {} for word in words}
    documents = job.store.result("corpus").tables["documents"]
    annotated = job.store.manifest.results.get("annotations")
    if annotated or not old.annotating:
        parts = list(zip_longest(documents, annotated.tables["annotations"] if annotated else []))
        batches = job.engine().share_out(parts, [part.size for part in documents], _TASK_BYTES)
        count = partial(_count_shared, (old, StoredSenses.open(job.store)), sorted(words))
        counts = _overlaps(job.engine(), "carry edits", count, batches)
        for row in counts.drop_null().to_pylist():
            shared[row["word"]][row["old"], row["new"]] = row["count"]
    return shared


def _overlaps(engine: Engine, label: str, count: Callable[[Item], pa.Table], batches: list[Item]) -> pa.Table:
    """Added up by word in a shuffle, so that the driver gets each pair of senses once."""
    n_shards = -(-len(batches) // FAN_IN)
    send = partial(_send_overlaps, count, n_shards)
    return pa.concat_tables(engine.shuffle(label, send, batches, _add_up_overlaps, n_shards))


def _send_overlaps(
    count: Callable[[Item], pa.Table], n_shards: int, batch: Item
) -> Iterator[tuple[int, bytes]]:
    overlaps = count(batch)
    yield from ((shard, table_to_block(overlaps[:0])) for shard in range(n_shards))  # each needs the columns
    yield from table_blocks(overlaps, shards_of_words(overlaps["word"], n_shards))


def _add_up_overlaps(_: int, blocks: Iterator[bytes]) -> pa.Table:
    return add_up_parts(map(block_to_table, blocks), OVERLAP_KEYS)


def _count_shared(
    both: tuple[StoredSenses, StoredSenses], words: list[str], parts: list[tuple[DataFile, DataFile]]
) -> pa.Table:
    folder, taggers = both[0].folder, [StoredTagger.read(senses, TaggingSettings()) for senses in both]
    counts = []
    for part, annotated in parts:
        documents = folder.read_table(part, ["doc_key", "text"])
        old, new = (
            tagger.tag(documents, read_annotations(folder, annotated) if senses.annotating else None)[0]
            .cast(TAGS)
            .filter(pc.field("word").isin(words))
            for tagger, senses in zip(taggers, both, strict=True)
        )
        counts.append(count_overlap(old, new, _ALL_KEYS))
    return add_up(pa.concat_tables(counts), OVERLAP_KEYS)


def _stage_like(job: Job, name: str, draft: Result, compute: Callable[[Site], Output], **more: Any) -> Result:
    """Under the recipe that the draft's own stage would give it, so that updates build on it."""
    recipe = draft.recipe
    return job.stage(
        name, compute, settings=recipe.settings | more, sources=list(recipe.sources), revision=recipe.revision
    )


def _match(
    old: StoredSenses,
    old_tags: Result,
    old_parts: list[Layers],
    new: Result,
    new_tags: Result,
    curation: Curation,
    number: int,
    site: Site,
) -> Output:
    folder, n_known = site.out, old.n_known_files
    pairs = list(zip(old_parts, new_tags.tables["tags"], strict=True))
    batches = site.engine.share_out(pairs, [tags.size for tags, _ in pairs], _TASK_BYTES)
    count = partial(_count_overlaps, folder, n_known << DOCUMENT_BITS if n_known else _ALL_KEYS)
    overlaps = _overlaps(site.engine, "compare tags", count, batches)

    old_senses, new_senses = (folder.read_table(tags.tables["senses"][0]) for tags in (old_tags, new_tags))
    past = old.history()
    ids, events = carry_ids(old_senses, new_senses, overlaps, past)
    latest = pa.Table.from_pylist([event | {"refresh": number} for event in events], SENSE_HISTORY)
    tables = {
        "senses": with_column(new_senses, "sense", pa.array(ids, pa.int32())),
        "sense_history": pa.concat_tables([past, latest]),
    }
    kinds = Counter(event["event"] for event in events)
    counters = {"kept their ids": len(ids) - kinds["new"] - kinds["split"]}
    return Output(
        tables=new.tables
        | {name: [(folder / name).write_table(part_name(0), rows)] for name, rows in tables.items()},
        counters=new.counters
        | counters
        | {kind: kinds[kind] for kind in ("new", "split", "merged", "retired")},
        notices=[*new.notices, *_names_lost(events, curation)],
    )


def _count_overlaps(folder: Folder, first_added: int, pairs: list[tuple[Layers, DataFile]]) -> pa.Table:
    counts = (count_overlap(old.read(folder), folder.read_table(new), first_added) for old, new in pairs)
    return add_up(pa.concat_tables(counts), OVERLAP_KEYS)


def _names_lost(events: list[dict], curation: Curation) -> Iterator[str]:
    for event in events:
        if name := curation.names.get((event["word"], event["sense"])):
            fate = f"merged into sense {event['other_sense']}" if event["other_sense"] else "was retired"
            yield f"sense {event['sense']} of {event['word']!r}, named {name!r}, {fate}"


def _renumber(draft: Result, senses: Result, site: Site) -> Output:
    counted = site.out.read_table(draft.tables["senses"][0])
    ids = site.out.read_table(senses.tables["senses"][0], ["sense"])["sense"].combine_chunks()
    work = partial(_renumber_parts, site.out / "tags", counted.select(["word", "sense"]), ids)
    files = map_parts(site, "renumber", work, draft.tables["tags"], task_bytes=_TASK_BYTES)["tags"]
    tags = [
        file.model_copy(update={"source": was.source})
        for file, was in zip(files, draft.tables["tags"], strict=True)
    ]
    table = (site.out / "senses").write_table(part_name(0), with_column(counted, "sense", ids))
    return Output(
        tables=draft.tables | {"tags": tags, "senses": [table]},
        counters=draft.counters,
        notices=draft.notices,
    )


def _renumber_parts(out: Folder, senses: pa.Table, ids: pa.Array, parts: NumberedParts) -> Iterator[Derived]:
    for number, part in parts:
        tags = renumber_tags(out.read_table(part), senses, ids)
        yield {"tags": write_tags(out, part_name(number), tags)}
