"""The first half of the report: tasks pick the few rows of tags, pairs and documents that it may show.

In what they yield, the column word holds a word's number in the report.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.report.cutting import cut_lines
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.word import LINES, N_COLLOCATIONS
from wsd_spark.selection import among_lowest
from wsd_spark.senses.lemmas import lemma_target
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.changes import Unit
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tagging.stored_tags import Layers, TaggedPart, tagged_documents
from wsd_spark.trends.shares import by_period

_DRAWN_LINES = pa.schema([("word", pa.int32()), ("rank", pa.float64()), *LINES])
_COLLOCATIONS = pa.schema({"word": pa.int32(), "words": pa.string(), "n11": pa.int64(), "g2": pa.float64()})

_LEAST_G2 = 3.84  # p = 0.05
_LONGEST_NAME = 80  # of a source or a document

Picked = Iterator[tuple[str, pa.Table]]  # rows, each table under the name of its kind


def draw_lines(store: Snapshot, draw: SenseDraw, parts: list[TaggedPart]) -> Picked:
    """For each part, the lines that may be drawn, and the tags without a sense."""
    curation = Curation.of(store)
    for part in parts:
        computed = part.tags.read(store.folder, draw.words.to_pylist())
        curated = curation.renumbered(computed)
        if curated["sense"].null_count:
            words = pc.index_in(curated["word"].filter(curated["sense"].is_null()), draw.words).drop_null()
            yield "senseless", pa.table(pc.value_counts(words).flatten(), ["word", "count"])
        if curated["sense"].null_count > computed["sense"].null_count:  # a hidden sense has no lines
            curated = curated.filter(pc.equal(curated["sense"].is_null(), computed["sense"].is_null()))
        if tags := draw.candidates(curated):
            columns = ["doc_key", "text", "source", "date", "title", "doc_id"]
            yield "lines", with_text(tags, tagged_documents(store.folder, part.documents, tags, columns)[0])


def with_text(tags: pa.Table, documents: pa.Table) -> pa.Table:
    """Drawn tags as lines."""
    rows = pc.index_in(tags["doc_key"], documents["doc_key"]).to_numpy()
    lines = cut_lines(documents["text"], rows, tags["start"].to_numpy(), tags["end"].to_numpy())
    names = documents["source"], pc.coalesce(documents["title"], documents["doc_id"])
    source, document = (pc.utf8_slice_codeunits(name, 0, _LONGEST_NAME) for name in names)
    about = pa.table([source, documents["date"].cast(pa.string()), document], list("sdn")).take(rows)
    drawn = tags.select(["word", "rank", "sense", "confidence"])
    return pa.table([*drawn.columns, *lines, *about.columns], schema=_DRAWN_LINES)


def find_collocations(store: Snapshot, words: pa.Array, ordered: bool, files: list[DataFile]) -> Picked:
    """For each file of pairs, the strongest of each of ``words``. For bank.n they are those of bank."""
    forms = pa.array([word[:-2] if lemma_target(word) else word for word in words.to_pylist()])
    owners = pa.table({"form": pc.index_in(forms, forms), "word": np.arange(len(words), dtype=np.int32)})
    for file in files:
        pairs = store.folder.read_table(file, ["word1", "word2", "n11", "g2", "attracts"])
        pairs = pairs.filter(pc.field("attracts") & (pc.field("g2") >= _LEAST_G2))
        for own, other in ("word1", "word2"), ("word2", "word1"):
            is_wanted = pc.field("form").is_valid()
            if own == "word2":
                is_wanted &= pc.field("word1") != pc.field("word2")
            found = pairs.append_column("form", pc.index_in(pairs[own], forms)).filter(is_wanted)
            is_strong = among_lowest(found["form"].to_numpy(), -found["g2"].to_numpy(), N_COLLOCATIONS)
            found = found.filter(is_strong).join(owners, "form", use_threads=False)
            both = pc.binary_join_element_wise(found["word1"], found["word2"], " ")
            columns = found["word"], both if ordered else found[other], found["n11"], found["g2"]
            yield "pairs", pa.table(list(columns), schema=_COLLOCATIONS)


def count_documents(store: Snapshot, files: list[DataFile]) -> Picked:
    """For each file of documents, how many are of each source and date."""
    for file in files:
        documents = store.folder.peek(file, ["source", "date"])
        yield (
            "documents",
            documents.group_by(["source", "date"], use_threads=False).aggregate([([], "count_all")]),
        )


def count_senses(store: Snapshot, words: pa.Array, period: Unit, parts: list[Layers]) -> Picked:
    """For each part's tallies, the dated tags of each sense in each period."""
    curation = Curation.of(store)
    for part in parts:
        tallies = curation.renumbered(part.read(store.folder, words.to_pylist()))
        tallies = tallies.filter(pc.field("date").is_valid())
        counts = by_period(tallies, period, by_source=False)
        yield "periods", counts.drop_columns("word").append_column("word", pc.index_in(counts["word"], words))
