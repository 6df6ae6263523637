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
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

_MATRIX = pa.list_(pa.list_(pa.float32()))
_CENTRES = pa.schema({"word": pa.string(), "background": _MATRIX, "weights": _MATRIX})


class EncoderIdentity(EncoderSettings):
    """The very model that found some senses."""

    encoder_fingerprint: str

    def load(self) -> Reader:
        return load_reader(self, self.encoder_fingerprint)


@dataclass(frozen=True)
class EncoderModel:
    """The encoder itself on every occurrence that the taught tagger finds."""

    taught: SenseModel
    reader: Reader
    folder: Folder
    homes: list[tuple[str, DataFile]]  # each target, and the file with its centres: all would fill the memory

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        strings = texts.to_pylist()
        for tags in self.taught.tag(texts, annotations):
            places = np.column_stack([tags.texts, tags.starts, tags.ends])
            for target, rows in groups(tags.targets):
                if tagger := self._tagger(target):
                    passages = [
                        Passage.around(strings[text], start, end) for text, start, end in places[rows]
                    ]
                    tags.senses[rows], tags.confidences[rows] = tagger.tag(self.reader, passages)
            yield tags

    def _tagger(self, target: int) -> EncoderTagger | None:
        """None for a word of one sense, which needs no reading."""
        word, file = self.homes[target]
        row = self.folder.select(file, "word", [word])
        matrices = [row[column][0].values for column in ("background", "weights")]
        if len(matrices[1]) < 2:
            return None
        return EncoderTagger(*(rows.flatten().to_numpy().reshape(len(rows), -1) for rows in matrices))


def read_encoder_model(senses: StoredSenses) -> EncoderModel:
    reader, folder = senses.result.settings(EncoderIdentity).load(), senses.folder
    files = senses.result.tables["encoder_centres"]
    homes = {word: file for file in files for word in folder.peek(file, ["word"])["word"].to_pylist()}
    return EncoderModel(read_centres(senses), reader, folder, sorted(homes.items()))


def centres_row(word: str, tagger: EncoderTagger) -> pa.Table:
    """The matrices of a word with one sense are left empty."""
    matrices = (tagger.background, tagger.weights)
    columns = [[list(rows) if len(tagger.weights) > 1 else []] for rows in matrices]
    return pa.table([[word], *columns], schema=_CENTRES)
