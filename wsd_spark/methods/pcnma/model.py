"""The trained model, which only tags."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.arrays import groups
from wsd_spark.methods.pcnma.assignment import LatentSpace
from wsd_spark.methods.pcnma.stream import TermStream
from wsd_spark.methods.pcnma.usage import WordSenses
from wsd_spark.senses.tags import Tags
from wsd_spark.text.word_index import MISSING

_BATCH = 1 << 14  # contexts at a time, of some 3 kB each


@dataclass(frozen=True)
class PcnmaModel:
    """``targets`` are in the order of their names. Words that were ``added`` have spaces of their own."""

    space: LatentSpace
    targets: list[WordSenses]
    added: tuple["PcnmaModel", ...] = ()

    @property
    def names(self) -> list[str]:
        return sorted(name for model in (self, *self.added) for name in model._own_names)

    @property
    def _own_names(self) -> list[str]:
        return self.space.terms.take([word.term for word in self.targets]).to_pylist()

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        """The `SenseModel`. It reads only the annotations, and gives the tags in the order of the text."""
        if annotations is None:
            raise ValueError("PCNMA tags annotated text")
        positions = np.flatnonzero(annotations.starts < annotations.ends)
        targets, senses, confidences = self.assign(annotations, positions)
        found = targets != MISSING
        at = positions[found]
        places = annotations.texts_of(at), annotations.starts[at], annotations.ends[at]
        yield Tags(*places, targets[found], senses[found], confidences[found])

    def assign(self, text: Annotations, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The target, sense and confidence of these tokens: `MISSING`, 0 and 0 for one that is no target."""
        targets, senses = np.full(len(positions), MISSING, np.int32), np.zeros(len(positions), np.int32)
        confidences, names = np.zeros(len(positions), np.float32), self.names
        for model in self, *self.added:
            own, *found = model._assign_own(text, positions)
            is_own = own != MISSING
            targets[is_own] = np.searchsorted(names, model._own_names)[own[is_own]]
            senses[is_own], confidences[is_own] = (column[is_own] for column in found)
        return targets, senses, confidences

    def _assign_own(
        self, text: Annotations, positions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        stream = TermStream.of(text, self.space.terms)
        targets = stream.numbers_among(np.array([word.term for word in self.targets]))[positions]
        senses, confidences = np.zeros(len(targets), np.int32), np.zeros(len(targets), np.float32)
        found = np.flatnonzero(targets != MISSING)
        for number, members in groups(targets[found]):
            word = self.targets[number]
            for batch in np.array_split(found[members], len(members) // _BATCH + 1):
                contexts = self.space.fold_in(stream.windows(positions[batch]), word.word_weights)
                senses[batch], confidences[batch] = self.space.assign(contexts, word.senses, word.shares)
        return targets, senses, confidences
