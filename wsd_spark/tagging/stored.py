"""Stored senses as a tagger.

The rows of the table `senses` are in the model's order. Their column ``sense`` is the id that users see,
which a refresh changes without moving a row.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.errors import InputError
from wsd_spark.methods import METHODS
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.tags import TAGS, SenseModel, Tags
from wsd_spark.settings.induction import TaggingSettings


@dataclass(frozen=True)
class StoredTagger:
    """Turns documents into rows of the table `tags`."""

    model: SenseModel
    words: pa.Array  # the sorted targets
    first_rows: np.ndarray  # of each target in the table `senses`
    ids: np.ndarray  # of each row
    min_confidence: float

    @classmethod
    def read(cls, senses: StoredSenses, settings: TaggingSettings) -> "StoredTagger":
        if settings.tagger not in ("fast", senses.method):
            raise InputError(
                f"--tagger {settings.tagger} needs senses that were induced with --preset {settings.tagger}"
            )
        model = METHODS[senses.method].load().read_model(senses, settings)
        table = senses.table(["word", "sense"])
        words = pc.unique(table["word"])
        first_rows = pc.index_in(words, table["word"]).to_numpy()
        return cls(model, words, first_rows, table["sense"].to_numpy(), settings.min_confidence)

    def tag(self, documents: pa.Table, annotations: Annotations | None = None) -> tuple[pa.Table, np.ndarray]:
        """The tags of a table with ``doc_key`` and ``text``, and how many each row of `senses` got."""
        schema = TAGS.set(3, pa.field("word", pa.dictionary(pa.int32(), pa.string())))
        keys, sizes = documents["doc_key"].to_numpy(), np.zeros(len(self.ids), np.int64)
        tables = [
            pa.table(self._columns(keys, tags, sizes), schema=schema)
            for tags in self.model.tag(documents["text"], annotations)
        ]
        return pa.concat_tables(tables) if tables else schema.empty_table(), sizes

    def _columns(self, keys: np.ndarray, tags: Tags, sizes: np.ndarray) -> list:
        has_sense = (tags.senses >= 0) & (tags.confidences >= self.min_confidence)
        rows = self.first_rows[tags.targets] + tags.senses * has_sense
        sizes += np.bincount(rows[has_sense], minlength=len(sizes))
        words = pa.DictionaryArray.from_arrays(tags.targets.astype(np.int32, copy=False), self.words)
        ids = pa.array(self.ids[rows], mask=~has_sense)
        return [keys[tags.texts], tags.starts, tags.ends, words, ids, tags.confidences]
