"""Senses that the encoder found, in a store: the taught tagger's weights, and the encoder's own centres."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.arrays import groups
from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.senses import EncoderTagger
from wsd_spark.senses.stored_centres import read_model  # the taught tagger has the default method's form
from wsd_spark.senses.tags import SenseModel, Tags
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result

SENSES = schemas.SENSES.append(pa.field("agreement", pa.float64()))

_MATRIX = pa.list_(pa.list_(pa.float32()))
_CENTRES = pa.schema({"word": pa.string(), "background": _MATRIX, "weights": _MATRIX})


@dataclass(frozen=True)
class EncoderModel:
    """The encoder itself on every occurrence that the taught tagger finds."""

    taught: SenseModel
    reader: Reader
    centres: pa.Table  # a row for each target

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        strings = texts.to_pylist()
        for tags in self.taught.tag(texts, annotations):
            places = np.column_stack([tags.texts, tags.starts, tags.ends])
            for target, rows in groups(tags.targets):
                tagger = self._tagger(target)
                if len(tagger.weights) > 1:  # a word of one sense needs no reading
                    passages = [
                        Passage.around(strings[text], start, end) for text, start, end in places[rows]
                    ]
                    tags.senses[rows], tags.confidences[rows] = tagger.tag(self.reader, passages)
            yield tags

    def _tagger(self, target: int) -> EncoderTagger:
        matrices = (self.centres[column][target].values for column in ("background", "weights"))
        return EncoderTagger(*(rows.flatten().to_numpy().reshape(len(rows), -1) for rows in matrices))


def reader_of(senses: Result) -> Reader:
    """The model that found these senses."""
    stored = senses.recipe.settings
    if stored["model"] != "encoder":
        raise InputError("--tagger encoder needs senses that were induced with --preset encoder")
    return load_reader(stored["encoder_model"], stored["encoder_fingerprint"])


def read_encoder_model(folder: Folder, senses: Result) -> EncoderModel:
    reader = reader_of(senses)
    centres = pa.concat_tables(folder.read_table(file) for file in senses.tables["encoder_centres"])
    return EncoderModel(read_model(folder, senses), reader, centres.sort_by("word"))


def write_centres(
    folder: Folder, name: str, words: Sequence[str], taggers: Sequence[EncoderTagger]
) -> DataFile:
    columns = [words, [list(each.background) for each in taggers], [list(each.weights) for each in taggers]]
    return folder.write_table(name, pa.table(columns, schema=_CENTRES), use_dictionary=False)
