"""Decides which contexts of a word's sample the encoder reads, and labels the others by what it taught.

A first look settles a word that plainly has one sense. For any other the encoder clusters random contexts,
and then reads those about which the taught tagger is least sure.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wsd_spark.arrays import membership
from wsd_spark.methods.encoder.clusters import has_one_sense
from wsd_spark.methods.encoder.excerpts import passages_of
from wsd_spark.methods.encoder.passages import Readings
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.senses import MOST_CLUSTERED, EncoderTagger, find_senses
from wsd_spark.methods.encoder.teaching import most_doubtful, teach
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.description import FoundSenses, describe_senses
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.labels import typical_rows
from wsd_spark.senses.tagger import best_senses_of_word
from wsd_spark.settings.induction import InductionSettings

_DOUBTFUL_SHARE = 0.3  # of the contexts that are read


class Survey(NamedTuple):
    """In each, the senses run from the largest to the smallest."""

    senses: FoundSenses
    substitutes: list[list[str]]
    tagger: EncoderTagger
    agreement: float  # of the taught tagger with the encoder, on random contexts that it was not taught


@dataclass(frozen=True)
class Surveyor:
    reader: Reader
    settings: InductionSettings
    most_read: int

    def survey(self, contexts: Contexts, excerpts: np.ndarray, forms: tuple[str, ...]) -> Survey:
        """The contexts come in random order. The target's ``forms`` are not named as its substitutes."""
        reader, vectors = self.reader, contexts.vectors
        readings = self._read_random(excerpts)
        found = find_senses(reader, readings, self.settings)
        n_random, pupil = len(found.labels), teach(vectors[: len(found.labels)], found.labels)
        read, taught = np.arange(n_random), found.labels
        if len(found.branches) > 1:
            doubtful = n_random + most_doubtful(vectors[n_random:], pupil.weights, self.most_read - n_random)
            read = np.append(read, doubtful)
            taught = np.append(taught, found.tagger.tag(reader, passages_of(excerpts[doubtful]))[0])
            pupil = teach(vectors[read], taught)
        labels = best_senses_of_word(vectors, pupil.weights)[0]
        labels[read] = taught

        order = np.argsort(-np.bincount(labels), kind="stable")
        labels = np.argsort(order)[labels]
        senses = describe_senses(contexts, labels, branches=[found.branches[sense] for sense in order])
        members = membership(labels)
        examples = [
            read[rows] for rows in typical_rows(Groups(contexts.select(read), labels[read], members.shape[1]))
        ]
        return Survey(
            replace(senses, weights=pupil.weights[order], examples=examples),
            reader.substitutes(readings, members[:n_random], forms),
            replace(found.tagger, weights=found.tagger.weights[order]),
            float(pupil.is_learnt[:n_random].mean()),
        )

    def _read_random(self, excerpts: np.ndarray) -> Readings:
        reader, are_all_read = self.reader, len(excerpts) <= self.most_read
        count = len(excerpts) if are_all_read else self.most_read - int(_DOUBTFUL_SHARE * self.most_read)
        first, rest = np.split(excerpts[: min(count, MOST_CLUSTERED)], [reader.manner.first_look])
        readings = reader.read(passages_of(first))
        vectors = reader.vectors(readings, reader.background(readings))
        if not len(rest) or has_one_sense(vectors, self.settings, reader.manner):
            return readings
        return Readings.joined([readings, reader.read(passages_of(rest))])
