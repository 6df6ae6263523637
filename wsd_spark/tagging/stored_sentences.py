"""Tags text that is in memory, in this process, with a store's senses. Nothing is written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from wsd_spark.annotation.parser import parse, require_model
from wsd_spark.counts.stored_spelling import lemma_spelling
from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.senses.tags import TAGS
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import read_rows
from wsd_spark.tagging.stored import StoredTagger
from wsd_spark.teaching.stored import StoredLessons
from wsd_spark.text.spelling import Spelling

_TEXTS_AT_A_TIME = 4096
_ORDER = [(column, "ascending") for column in ("text", "start", "end", "word")]


@dataclass(frozen=True)
class SentenceTagger:
    """The tagger of `tag`, with the store's curation and the senses' descriptions."""

    tagger: StoredTagger
    parser_model: str | None
    spelling: Spelling  # of lemmas
    curation: Curation
    senses: pa.Table
    lessons: StoredLessons | None

    @classmethod
    def read(cls, store: Snapshot) -> Self:
        stored = StoredSenses.open(store)
        if parser_model := stored.annotating.parser_model if stored.annotating else None:
            require_model(parser_model)
        senses = pa.concat_tables(read_rows(store, "senses", DEFAULT_SET))
        tagger = StoredTagger.read(stored, TaggingSettings())
        return cls(
            tagger,
            parser_model,
            Spelling.of(lemma_spelling(store)),
            Curation.of(store),
            senses.select(["word", "sense", "name", "label"]),
            StoredLessons.find(store),
        )

    def tag(self, texts: Iterable[object], settings: TaggingSettings) -> pa.Table:
        """Rows like those of `tags`, in the order of the text, whose number stands in place of a key."""
        tagger = replace(self.tagger, min_confidence=settings.min_confidence)
        numbered, parts = enumerate(texts), [TAGS.empty_table()]
        while batch := {number: _text(number, text) for number, text in islice(numbered, _TEXTS_AT_A_TIME)}:
            documents = pa.table({"doc_key": np.fromiter(batch, np.int64), "text": list(batch.values())})
            annotations = (
                parse(batch.values(), self.parser_model, self.spelling) if self.parser_model else None
            )
            tags = tagger.tag(documents, annotations)[0].cast(TAGS)
            if self.lessons:
                numbers = tags["doc_key"].to_numpy() - min(batch)
                tags = self.lessons.retag(tags, list(batch.values()), numbers, settings.min_confidence)
            parts.append(tags)
        tags = self.curation.renumbered(pa.concat_tables(parts)).rename_columns({"doc_key": "text"})
        return tags.join(self.senses, ["word", "sense"], join_type="left outer").sort_by(_ORDER)


def _text(number: int, value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # a lone surrogate keeps its place
    if pd.isna(value) is True:
        return ""
    raise InputError(f"text {number} should be a string, not {type(value).__name__}")
