"""Tag: a sense and a confidence for every occurrence of every target.

File i of the tags is about file i of the documents. A task holds the models and one part.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import annotations_of, read_annotations
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.senses.stored import StoredSenses, tags_of
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.tagging.stored import StoredTagger
from wsd_spark.tagging.stored_tags import ADDED_TAGS, write_tags

TASK_BYTES = {"fast": 64 << 20, "encoder": 1 << 20}  # of compressed text


def tag(job: Job, text: str, settings: TaggingSettings) -> Result:
    """Tag the corpus, or one of the store's new texts, annotating it if the senses need that."""
    senses = StoredSenses.open(job.store)
    if settings.tagger != "fast":
        StoredTagger.read(senses, settings)  # a model that cannot be had is reported before Spark starts
    documents = job.store.result(text).tables["documents"]
    compute = partial(_tag, documents, annotations_for(job, text, senses), senses, settings)
    growing = sources_of_tags(text, senses)
    return job.stage(tags_of(text), compute, settings=settings.stored(), sources=["senses"], growing=growing)


def annotations_for(job: Job, text: str, senses: StoredSenses) -> list[DataFile]:
    return (
        annotate(job, text, senses.annotating, renew=False).tables["annotations"] if senses.annotating else []
    )


def sources_of_tags(text: str, senses: StoredSenses) -> list[str]:
    """Beside the senses."""
    return [text, annotations_of(text)] if senses.annotating else [text]


def counted(site: Site, senses: StoredSenses, tables: dict[str, list[DataFile]]) -> Output:
    """The ``tables`` of tags, and the table `senses` with its true counts."""
    sizes = sum(site.out.at_once(lambda file: site.out.read_arrays(file, ["sizes"])[0], tables["sizes"]))
    table = senses.table()
    table = table.set_column(table.schema.get_field_index("count"), "count", [sizes])
    n_tags = sum(file.rows for name in ("tags", ADDED_TAGS) for file in tables.get(name, []))
    return Output(
        tables=tables | {"senses": [(site.out / "senses").write_table(part_name(0), table)]},
        counters={
            "occurrences": n_tags,
            "left without a sense": n_tags - sum(f.rows for f in tables["sizes"]),
        },
    )


def with_tables(site: Site, *names: str) -> Site:
    """With only these tables of the earlier result, since `map_parts` wants a file of each for every part."""
    if not site.earlier:
        return site
    tables = {name: files for name, files in site.earlier.tables.items() if name in names}
    return replace(site, earlier=site.earlier.model_copy(update={"tables": tables}))


def write_sizes(out: Folder, number: int, sizes: np.ndarray) -> DataFile:
    name = part_name(number, "arrow")
    return (out / "sizes").write_arrays(name, {"sizes": sizes}, rows=int(sizes.sum()), compress=True)


def _tag(
    documents: list[DataFile],
    annotations: list[DataFile],
    senses: StoredSenses,
    settings: TaggingSettings,
    site: Site,
) -> Output:
    work, paths = (
        partial(_tag_parts, site.out, annotations, senses, settings),
        {part.path for part in documents},
    )
    tables = map_parts(
        with_tables(site, "tags", "sizes"), "tag", work, documents, task_bytes=TASK_BYTES[settings.tagger]
    )
    earlier = site.earlier.tables.get(ADDED_TAGS, []) if site.earlier else []
    added = [file for file in earlier if file.source in paths]
    return counted(site, senses, tables | ({ADDED_TAGS: added} if added else {}))


def _tag_parts(
    out: Folder,
    annotations: list[DataFile],
    senses: StoredSenses,
    settings: TaggingSettings,
    parts: NumberedParts,
) -> Iterator[Derived]:
    tagger = StoredTagger.read(senses, settings)
    for number, part in parts:
        annotated = read_annotations(out, annotations[number]) if annotations else None
        tags, sizes = tagger.tag(out.read_table(part, ["doc_key", "text"]), annotated)
        yield {
            "tags": write_tags(out / "tags", part_name(number), tags),
            "sizes": write_sizes(out, number, sizes),
        }
