"""Tags for words that were added to a store. They go into small files beside the other words' tags."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.stored import read_annotations
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.index.stored import PartReader, TextPart, text_parts
from wsd_spark.senses.stored import StoredSenses, tags_of
from wsd_spark.senses.tags import TAGS
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.tables.words import searched_set, token_settings
from wsd_spark.tagging.stage import TASK_BYTES, annotations_for, counted, sources_of_tags, write_sizes
from wsd_spark.tagging.stored import StoredTagger
from wsd_spark.tagging.stored_tags import ADDED_TAGS, by_source, write_tags


@dataclass(frozen=True)
class _Addition:
    """``senses`` has all the words, and ``new`` only the added ones. ``tags`` are from before."""

    senses: StoredSenses
    new: StoredSenses
    tags: Result
    parts: list[TextPart]
    annotations: list[DataFile]


def tag_added(job: Job, text: str, tags: Result, new: StoredSenses) -> None:
    """Make ``tags``, which lack the ``new`` words, what `tag` would make of the job's senses."""
    senses, count_set = StoredSenses.open(job.store), searched_set(job.store)
    parts = text_parts(job.store, text, count_set, token_settings(job.store, count_set))
    addition = _Addition(senses, new, tags, parts, annotations_for(job, text, senses))
    sources = ["senses", *sources_of_tags(text, senses)]
    job.stage(tags_of(text), partial(_tag, addition), settings=tags.recipe.settings, sources=sources)


def _tag(addition: _Addition, site: Site) -> Output:
    documents, tagger = (
        [part.documents for part in addition.parts],
        addition.tags.settings(TaggingSettings).tagger,
    )
    work = partial(_tag_parts, site.out, addition)
    tables = map_parts(site, "tag", work, documents, task_bytes=TASK_BYTES[tagger])
    return counted(site, addition.senses, tables | {"tags": addition.tags.tables["tags"]})


def _tag_parts(out: Folder, addition: _Addition, parts: NumberedParts) -> Iterator[Derived]:
    tagger = StoredTagger.read(addition.new, addition.tags.settings(TaggingSettings))
    rows = addition.senses.table(["word", "sense"])
    is_new = pc.is_in(rows["word"], tagger.words).to_numpy()
    tagger = replace(tagger, ids=rows["sense"].to_numpy()[is_new])
    forms = (
        None if addition.new.annotating else [form for own in addition.new.forms().values() for form in own]
    )
    added_before = by_source(addition.tags.tables.get(ADDED_TAGS, []))
    for number, part in parts:
        sizes = np.zeros(len(rows), np.int64)
        sizes[~is_new] = out.read_arrays(addition.tags.tables["sizes"][number], ["sizes"])[0]
        if forms:
            tags, sizes[is_new] = _tag_lines(tagger, PartReader(addition.parts[number]), forms)
        else:
            annotations = read_annotations(out, addition.annotations[number])
            tags, sizes[is_new] = tagger.tag(out.read_table(part, ["doc_key", "text"]), annotations)
        earlier = [out.read_table(added_before[part.path])] if part.path in added_before else []
        yield {
            ADDED_TAGS: write_tags(
                out / ADDED_TAGS, part_name(number), pa.concat_tables([*earlier, tags.cast(TAGS)])
            ),
            "sizes": write_sizes(out, number, sizes),
        }


def _tag_lines(tagger: StoredTagger, reader: PartReader, forms: list[str]) -> tuple[pa.Table, np.ndarray]:
    """A context ends with its line, so only the lines that may hold a form are read."""
    lines = reader.lines_with(forms)
    tags, sizes = tagger.tag(pa.table({"doc_key": np.arange(len(lines.rows)), "text": lines.texts}))
    numbers = tags["doc_key"].to_numpy()
    places = {
        "doc_key": reader.columns(["doc_key"])["doc_key"].take(lines.rows[numbers]),
        **{edge: tags[edge].to_numpy() + lines.offsets[numbers] for edge in ("start", "end")},
    }
    return pa.table(places | {name: tags[name] for name in TAGS.names[3:]}), sizes
