"""Senses that the encoder found, in a store: the taught tagger's weights, and the encoder's own centres."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.arrays import groups
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.senses import EncoderTagger
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_centres import read_centres
from wsd_spark.senses.tags import SenseModel, Tags

_MATRIX = pa.list_(pa.list_(pa.float32()))
_CENTRES = pa.schema({"word": pa.string(), "background": _MATRIX, "weights": _MATRIX})


class EncoderIdentity(EncoderSettings):
    """The very model that found some senses."""

    encoder_fingerprint: str

    def load(self) -> Reader:
        return load_reader(self.encoder_model, self.encoder_fingerprint)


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


def read_encoder_model(senses: StoredSenses) -> EncoderModel:
    reader = senses.result.settings(EncoderIdentity).load()
    centres = pa.concat_tables(map(senses.folder.read_table, senses.result.tables["encoder_centres"]))
    return EncoderModel(read_centres(senses), reader, centres.sort_by("word"))


def centres_row(word: str, tagger: EncoderTagger) -> pa.Table:
    return pa.table([[word], [list(tagger.background)], [list(tagger.weights)]], schema=_CENTRES)
