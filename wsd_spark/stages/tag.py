"""Tag: a sense and a confidence for every occurrence of every target.

File i of the tags is about file i of the documents. A task holds the models and one part.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from wsd_spark.senses.induction import NO_SENSE
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.stages.job import Job, Site
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.model import SenseModel, StoredSpace
from wsd_spark.store.tables import tags_of
from wsd_spark.text.tokens import Tokenizer, renumber

_TASK_BYTES = 64 << 20  # of compressed text


def tag(job: Job, text: str, settings: TaggingSettings) -> Result:
    """Tag the corpus, or one of the store's new texts."""
    senses = job.store.result("senses")
    space = StoredSpace.open(job.store, senses.recipe.settings["set"])
    compute = partial(_tag, job.store.result(text).tables["documents"], senses, space, settings)
    return job.stage(
        tags_of(text), compute, settings=settings.model_dump(mode="json"), sources=["senses", text]
    )


def _tag(
    documents: list[DataFile], senses: Result, space: StoredSpace, settings: TaggingSettings, site: Site
) -> Output:
    batches = site.engine.share_out(
        list(enumerate(documents)), [part.size for part in documents], _TASK_BYTES
    )
    tagged = site.engine.map("tag", partial(_tag_parts, site.out / "tags", senses, space, settings), batches)
    parts = [part for written, _ in tagged for part in written]
    sizes = sum(sizes for _, sizes in tagged)

    table = site.out.read_table(senses.tables["senses"][0])
    table = table.set_column(table.schema.get_field_index("count"), "count", [sizes])
    n_tags = sum(part.rows for part in parts)
    return Output(
        tables={"tags": parts, "senses": [(site.out / "senses").write_table(part_name(0), table)]},
        counters={"occurrences": n_tags, "left without a sense": n_tags - int(np.sum(sizes))},
    )


def _tag_parts(
    out: Folder,
    senses: Result,
    space: StoredSpace,
    settings: TaggingSettings,
    parts: list[tuple[int, DataFile]],
) -> tuple[list[DataFile], np.ndarray]:
    """Returns the files, and how many tags each row of the senses table got."""
    model = SenseModel.read(out, senses, space.load(), min_confidence=settings.min_confidence)
    written, sizes = [], np.zeros(senses.rows("senses"), np.int64)
    for number, part in parts:
        documents = out.read_table(part, ["doc_key", "text"])
        table = pa.concat_tables(_tag_documents(documents, model, space.counts.tokens.tokenizer, sizes))
        # Without the Arrow schema, readers get the words as plain strings.
        options = {"store_schema": False, "use_dictionary": ["doc_key", "word", "sense"]}
        written.append(out.write_table(part_name(number), table, **options))
    return written, sizes


def _tag_documents(
    documents: pa.Table, model: SenseModel, tokenizer: Tokenizer, sizes: np.ndarray
) -> Iterator[pa.Table]:
    tokens, keys = tokenizer.tokenize(documents["text"]), documents["doc_key"].to_numpy()
    ids = renumber(tokens.ids, tokens.words, model.matcher.index)
    for targets, firsts, stops in model.matcher.find(ids):
        senses, confidences = model.tagger.tag(ids, firsts, targets, ends=stops)
        texts, starts, ends = tokens.locate(firsts, stops - 1)
        has_sense = senses != NO_SENSE
        sizes += np.bincount((model.tagger.offsets[targets] + senses)[has_sense], minlength=len(sizes))
        words = pa.DictionaryArray.from_arrays(targets, model.words)
        columns = [keys[texts], starts, ends, words, pa.array(senses + 1, mask=~has_sense), confidences]
        yield pa.table(columns, schema=schemas.TAGS.set(3, pa.field("word", words.type)))
