"""Tag: a sense and a confidence for every occurrence of every target.

File i of the tags is about file i of the documents. A task holds the models and one part.
"""

from collections.abc import Iterator
from functools import partial

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import annotations_of, read_annotations
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.senses.stored import StoredSenses, tags_of
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.tagging.stored import StoredTagger
from wsd_spark.tagging.stored_tags import write_tags

_TASK_BYTES = {"fast": 64 << 20, "encoder": 1 << 20}  # of compressed text


def tag(job: Job, text: str, settings: TaggingSettings) -> Result:
    """Tag the corpus, or one of the store's new texts, annotating it if the senses need that."""
    senses, growing = StoredSenses.open(job.store), [text]
    if settings.tagger != "fast":
        StoredTagger.read(senses, settings)  # a model that cannot be had is reported before Spark starts
    annotations: list[DataFile] = []
    if senses.annotating:
        annotations = annotate(job, text, senses.annotating, renew=False).tables["annotations"]
        growing.append(annotations_of(text))
    compute = partial(_tag, job.store.result(text).tables["documents"], annotations, senses, settings)
    return job.stage(tags_of(text), compute, settings=settings.stored(), sources=["senses"], growing=growing)


def _tag(
    documents: list[DataFile],
    annotations: list[DataFile],
    senses: StoredSenses,
    settings: TaggingSettings,
    site: Site,
) -> Output:
    work = partial(_tag_parts, site.out, annotations, senses, settings)
    tables = map_parts(site, "tag", work, documents, task_bytes=_TASK_BYTES[settings.tagger])
    sizes = sum(site.out.read_arrays(file, ["sizes"])[0] for file in tables["sizes"])

    table = senses.table()
    table = table.set_column(table.schema.get_field_index("count"), "count", [sizes])
    n_tags, n_with_sense = (sum(part.rows for part in tables[name]) for name in ("tags", "sizes"))
    return Output(
        tables=tables | {"senses": [(site.out / "senses").write_table(part_name(0), table)]},
        counters={"occurrences": n_tags, "left without a sense": n_tags - n_with_sense},
    )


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
            "sizes": (out / "sizes").write_arrays(
                part_name(number, "arrow"), {"sizes": sizes}, rows=int(sizes.sum()), compress=True
            ),
        }
