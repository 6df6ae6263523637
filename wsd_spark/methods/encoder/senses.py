"""One word's senses as the encoder finds them, and how it then tags any passage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsd_spark.arrays import membership
from wsd_spark.methods.encoder.clusters import cluster_vectors
from wsd_spark.methods.encoder.passages import Passage, Readings
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.senses.tagger import best_senses_of_word, fit_weights
from wsd_spark.settings.induction import InductionSettings

# The most passages whose vectors are held at once, at up to 70 kB each, and so the most that are clustered.
MOST_CLUSTERED = 1500


@dataclass(frozen=True)
class EncoderTagger:
    """Gives an occurrence of one word the sense with the nearest centre, among the encoder's vectors."""

    background: np.ndarray
    weights: np.ndarray  # as for the default method's tagger

    def tag(self, reader: Reader, passages: Sequence[Passage]) -> tuple[np.ndarray, np.ndarray]:
        """The int32 sense and the float32 confidence of each passage."""
        senses, confidences = np.empty(len(passages), np.int32), np.empty(len(passages), np.float32)
        for first in range(0, len(passages), MOST_CLUSTERED):
            batch = slice(first, first + MOST_CLUSTERED)
            vectors = reader.vectors(reader.read(passages[batch]), self.background)
            senses[batch], confidences[batch] = best_senses_of_word(vectors, self.weights)
        return senses, confidences


class EncoderSenses(NamedTuple):
    labels: np.ndarray  # of each reading, from 0
    branches: list[str]
    tagger: EncoderTagger


def find_senses(reader: Reader, readings: Readings, settings: InductionSettings) -> EncoderSenses:
    background = reader.background(readings)
    vectors = reader.vectors(readings, background)
    labels, branches, _ = cluster_vectors(vectors, settings, reader.manner)
    return EncoderSenses(
        labels, branches, EncoderTagger(background, fit_weights(vectors, membership(labels)))
    )
