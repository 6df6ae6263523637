"""The result "senses" as a tagger. It needs no other result, so it outlives updates and can be exported.

The rows of its table `senses` are in the model's order, by word and then by size. Their column ``sense`` is
the id that users see, which a refresh changes without moving a row.
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.senses.tags import SenseModel, Tags
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import Result

# For each value of the recipe's "model", the module that has its `read_model`.
_MODULES = {
    "centres": "wsd_spark.senses.stored_centres",
    "pcnma": "wsd_spark.methods.pcnma.stored",
    "encoder": "wsd_spark.methods.encoder.stored",
}


@dataclass(frozen=True)
class StoredTagger:
    """Turns documents into rows of the table `tags`."""

    model: SenseModel
    words: pa.Array  # the sorted targets
    first_rows: np.ndarray  # of each target in the table `senses`
    ids: np.ndarray  # of each row
    min_confidence: float

    @classmethod
    def read(cls, folder: Folder, senses: Result, settings: TaggingSettings) -> "StoredTagger":
        if settings.tagger == "encoder":
            model = import_module(_MODULES["encoder"]).read_encoder_model(folder, senses)
        else:
            model = import_module(_MODULES[senses.recipe.settings["model"]]).read_model(folder, senses)
        table = folder.read_table(senses.tables["senses"][0], ["word", "sense"])
        words = pc.unique(table["word"])
        first_rows = pc.index_in(words, table["word"]).to_numpy()
        return cls(model, words, first_rows, table["sense"].to_numpy(), settings.min_confidence)

    def tag(self, documents: pa.Table, annotations: Annotations | None = None) -> tuple[pa.Table, np.ndarray]:
        """The tags of a table with ``doc_key`` and ``text``, and how many each row of `senses` got."""
        schema = schemas.TAGS.set(3, pa.field("word", pa.dictionary(pa.int32(), pa.string())))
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
