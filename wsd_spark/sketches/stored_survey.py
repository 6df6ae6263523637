"""Surveys the parts of a store's corpus, in a task or for a few words."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import SCHEMA, Annotations
from wsd_spark.counts.stored import CountSet
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.sketches.schemas import CANDIDATES
from wsd_spark.sketches.sums import CollocateSums
from wsd_spark.sketches.survey import DOCUMENT_COLUMNS, SketchSurvey
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tagging.stored_tags import Layers, tagged_parts

_COMMON_WORDS = 5000


class SurveyedPart(NamedTuple):
    documents: DataFile
    tags: Layers
    annotations: DataFile | None


def surveyed_parts(store: Snapshot) -> list[SurveyedPart]:
    parts, annotated = tagged_parts(store, "corpus"), store.manifest.results.get("annotations")
    files: Sequence[DataFile | None] = annotated.tables["annotations"] if annotated else [None] * len(parts)
    return [SurveyedPart(*part, file) for part, file in zip(parts, files, strict=True)]


@dataclass(frozen=True)
class StoredSurvey:
    """Small to send to a task."""

    counts: CountSet

    @classmethod
    def of(cls, store: Snapshot) -> Self:
        return cls(CountSet.open(store, StoredSenses.open(store).count_set))

    @property
    def settings(self) -> dict[str, Any]:
        """All that the sketch depends on, beside the text, its tags and its annotations."""
        rules = asdict(self.counts.tokens.tokenizer)
        return {
            "word_rules": rules,
            "stop_list": self.counts.stop_words.digest,
            "min_count": self.counts.settings.min_count,
        }

    def read(self, part: SurveyedPart, words: Collection[str] | None) -> tuple[list[CollocateSums], pa.Table]:
        """The sums and the candidates of ``words``, or of all."""
        folder = self.counts.tokens.folder
        tags = part.tags.read(folder, words).filter(pc.field("sense").is_valid())
        if not tags:
            return [], CANDIDATES.empty_table()
        documents, annotations = self.text_of(part, tags)
        return self.kernel.read(documents, tags, annotations)

    def text_of(self, part: SurveyedPart, tags: pa.Table) -> tuple[pa.Table, Annotations | None]:
        """The documents that ``tags`` lie in, and their annotations."""
        folder = self.counts.tokens.folder
        keys = folder.peek(part.documents, ["doc_key"])["doc_key"]
        rows = np.flatnonzero(pc.is_in(keys, tags["doc_key"].unique()))
        annotated = part.annotations and folder.take_rows(part.annotations, rows, SCHEMA.names)
        annotations = None if annotated is None else Annotations.from_table(annotated)
        return folder.take_rows(part.documents, rows, DOCUMENT_COLUMNS), annotations

    @cached_property
    def kernel(self) -> SketchSurvey:
        tokens = self.counts.tokens
        return SketchSurvey(
            tokens.tokenizer, self.counts.stop_words, tokens.most_frequent(_COMMON_WORDS).words
        )


def count_lemmas(folder: Folder, annotations: Iterable[DataFile]) -> pa.Table:
    """The columns word and count."""
    parts = (pc.list_flatten(folder.read_table(file, ["lemma"])["lemma"]) for file in annotations)
    return add_frequencies(pa.table(pc.value_counts(part).flatten(), ["word", "count"]) for part in parts)


def add_frequencies(tables: Iterable[pa.Table]) -> pa.Table:
    total = pa.schema({"word": pa.string(), "count": pa.int64()}).empty_table()
    for table in tables:
        sums = (
            pa.concat_tables([total, table]).group_by("word", use_threads=False).aggregate([("count", "sum")])
        )
        total = sums.select(["word", "count_sum"]).rename_columns(total.column_names)
    return total
