"""Tables of word vectors. Of n files, file i has the words whose ids leave i when divided by n."""

from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.counts.stored import StopList, Vocabulary
from wsd_spark.linalg.blocks import interleave
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.running import SeedChoice
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

VECTORS = pa.schema({"word": pa.string(), "vector": pa.list_(pa.float32())})
SINGULAR_VALUES = pa.schema({"dimension": pa.int32(), "value": pa.float64()})


class CountedText(TokenSettings, StopList):
    """How the text of some vectors became words, and how many there were."""

    n_tokens: int


class VectorOrigin(EmbedSettings, SeedChoice):
    """The recipe of vectors. They stay when an update replaces the counts, so it says what those were."""

    tokens: str  # the fingerprint of the tokenised corpus
    text: dict[str, Any]  # a `CountedText`


def write_vectors(folder: Folder, name: str, words: pa.Array, vectors: np.ndarray) -> DataFile:
    lists = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    table = pa.table([words, lists], schema=VECTORS)
    return folder.write_table(name, table, use_dictionary=False, compression="none")


def read_words(folder: Folder, files: list[DataFile]) -> Vocabulary:
    """The table "words": those that have vectors, with the ids and counts that they had at that time."""
    return Vocabulary(folder.read_table(files[0]))


def read_vectors(folder: Folder, files: list[DataFile]) -> np.ndarray:
    """Float32 (words, dimensions), by word id."""
    columns = folder.at_once(
        lambda file: folder.read_table(file, ["vector"])["vector"].combine_chunks(), files
    )
    return interleave([column.values.to_numpy().reshape(len(column), -1) for column in columns])
