"""What tagging gives, whichever method found the senses."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import Annotations

TAGS = pa.schema(
    {
        "doc_key": pa.int64(),
        "start": pa.int32(),
        "end": pa.int32(),
        "word": pa.string(),
        "sense": pa.int32(),
        "confidence": pa.float32(),
    }
)


class Tags(NamedTuple):
    """Occurrences of targets, an element for each."""

    texts: np.ndarray  # the number of its text
    starts: np.ndarray  # it is text[start:end], in characters
    ends: np.ndarray
    targets: np.ndarray  # the word's number among the sorted targets
    senses: np.ndarray  # from 0 within the word, or negative for none
    confidences: np.ndarray  # float32, from 0 to 1


class SenseModel(Protocol):
    """A method's frozen result."""

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        """Every occurrence of a target, in batches. Only some models read ``annotations``."""
