"""Refresh: find the senses again in the grown corpus, and give each the id of the old one that it carries on.

The text is tagged once, under the new senses' own numbers. Tasks compare those tags with the old ones, a part
at a time, and then rewrite the numbers. The driver holds the senses and a count for each pair that overlaps.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

import pyarrow as pa

from wsd_spark.corpus.stored import DOCUMENT_BITS, next_file
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.senses import stored_history as history
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result, inventory
from wsd_spark.tables.reading import tags_of
from wsd_spark.tagging.inventories import OVERLAP_KEYS, carry_ids, count_overlap, renumber_tags
from wsd_spark.tagging.stage import TAG_FORMAT, tag
from wsd_spark.trends.tallies import add_up, with_column

# For each value of the recipe's "model", the module that has its `induce_again`.
_MODULES = {
    "centres": "wsd_spark.senses.stage",
    "pcnma": "wsd_spark.methods.pcnma.stage",
    "encoder": "wsd_spark.methods.encoder.stage",
}
_LINEAGE = ("inventory", "refresh", "induced", "follows")
_KNOWN_FILES = "input files known"
_TASK_BYTES = 128 << 20  # of compressed tags
_ALL_KEYS = (1 << 63) - 1


def mark_known_text(job: Job) -> None:
    """In the job in which the corpus first grows past the senses, note which files they came from."""
    senses = job.store.manifest.results.get("senses")
    if senses and _KNOWN_FILES not in senses.counters:
        marked = senses.model_copy(
            update={"counters": senses.counters | {_KNOWN_FILES: next_file(job.before)}}
        )
        job.store = replace(job.store, manifest=job.store.manifest.with_result("senses", marked))


def refresh(job: Job) -> None:
    """Replace the senses and all tags. Senses that came from the corpus as it is now stay as they are."""
    old, results = job.store.result("senses"), job.store.manifest.results
    stored_tagging = {
        text: results[tags_of(text)].recipe.settings for text in job.store.texts if tags_of(text) in results
    }
    tagging = {text: TaggingSettings.from_stored(stored_tagging.get(text, {})) for text in job.store.texts}
    old_tags, before = tag(job, "corpus", tagging["corpus"]), job.store

    stored = {key: value for key, value in old.recipe.settings.items() if key not in _LINEAGE}
    new = import_module(_MODULES[stored["model"]]).induce_again(job, stored)
    if new.fingerprint == old.recipe.settings.get("induced", old.fingerprint):
        job.store, job.results["senses"] = before, old
        return

    drafts = {text: tag(job, text, settings) for text, settings in tagging.items()}
    lineage = inventory(old), old.recipe.settings.get("refresh", 0) + 1, new.fingerprint, old_tags.fingerprint
    settings = new.recipe.settings | dict(zip(_LINEAGE, lineage, strict=True))
    match = partial(_match, old, old_tags, new, drafts["corpus"], Curation.of(before), settings["refresh"])
    senses = job.stage("senses", match, settings=settings, sources=list(new.recipe.sources))
    for (
        text,
        draft,
    ) in drafts.items():  # under the recipe that `tag` would give them, so that updates build on them
        recipe = draft.recipe
        job.stage(
            tags_of(text),
            partial(_renumber, draft, senses),
            settings=recipe.settings,
            sources=list(recipe.sources),
        )


def _match(
    old: Result, old_tags: Result, new: Result, new_tags: Result, curation: Curation, number: int, site: Site
) -> Output:
    folder, n_known = site.out, old.counters.get(_KNOWN_FILES)
    pairs = list(zip(old_tags.tables["tags"], new_tags.tables["tags"], strict=True))
    batches = site.engine.share_out(pairs, [tags.size for tags, _ in pairs], _TASK_BYTES)
    count = partial(_count_overlaps, folder, n_known << DOCUMENT_BITS if n_known else _ALL_KEYS)
    overlaps = add_up(pa.concat_tables(site.engine.map("compare tags", count, batches)), OVERLAP_KEYS)

    old_senses, new_senses = (folder.read_table(tags.tables["senses"][0]) for tags in (old_tags, new_tags))
    past = history.read_history(folder, old)
    ids, events = carry_ids(old_senses, new_senses, overlaps, past)
    latest = pa.Table.from_pylist([event | {"refresh": number} for event in events], history.SCHEMA)
    tables = {
        "senses": with_column(new_senses, "sense", pa.array(ids, pa.int32())),
        history.SENSE_HISTORY: pa.concat_tables([past, latest]),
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


def _count_overlaps(folder: Folder, first_added: int, pairs: list[tuple[DataFile, DataFile]]) -> pa.Table:
    counts = (
        count_overlap(folder.read_table(old), folder.read_table(new), first_added) for old, new in pairs
    )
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
        yield {"tags": out.write_table(part_name(number), tags, **TAG_FORMAT)}
