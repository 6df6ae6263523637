"""Turns what a model reads into a vector for each occurrence.

Half of a vector is the target's hidden state, which knows its grammar. The other half is its substitutes,
which know its meaning and, once their inflections are joined, ignore its form.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsd_spark.senses.encoder.passages import Readings
from wsd_spark.senses.induction.space import unit

if TYPE_CHECKING:
    from wsd_spark.senses.encoder.network import Network

LEMMA_COLUMNS = 16_384  # BERT's lemmas fit; those of a larger vocabulary share columns

# These were set on the development sets.
_TEMPERATURE = 3
_LEVELLED = 3  # the model can see the target, and would give its forms nearly all the probability
_STEM_LENGTH = 4

_NAMED_SUBSTITUTES = 6


@dataclass(frozen=True)
class Reader:
    network: "Network"

    def vectors(self, readings: Readings, background: np.ndarray) -> np.ndarray:
        """Unit float32 rows: the state, standardised by `background_of`, and then the lemmas' columns."""
        mean, deviation = background
        lemmas = np.zeros((len(readings.states), LEMMA_COLUMNS), np.float32)
        rows = np.arange(len(lemmas))[:, None]
        np.add.at(lemmas, (rows, self._lemmas[readings.substitutes] % LEMMA_COLUMNS), _odds(readings))
        return unit(np.hstack([unit((readings.states - mean) / deviation), unit(np.sqrt(lemmas))]))

    def substitutes(self, readings: Readings, members: np.ndarray, forms: tuple[str, ...]) -> list[list[str]]:
        """For each column of ``members``, the words that fit its contexts, and less so the others'."""
        words = np.array(self.network.words)
        odds = _odds(readings)
        fits = np.array(
            [
                np.bincount(readings.substitutes.ravel(), (odds * share[:, None]).ravel(), len(words))
                for share in (members / members.sum(axis=0)).T
            ]
        )
        fits -= 0.5 * fits.mean(axis=0)
        fits[:, np.isin(self._lemmas, self._lemmas[np.isin(words, [form.lower() for form in forms])])] = 0
        named = []
        for fit in fits:
            ranked = np.argsort(-fit, kind="stable")[: np.count_nonzero(fit > 0)]
            firsts = np.sort(np.unique(self._lemmas[ranked], return_index=True)[1])
            named.append(words[ranked[firsts[:_NAMED_SUBSTITUTES]]].tolist())
        return named

    @cached_property
    def _lemmas(self) -> np.ndarray:
        """A number for each piece, shared by a word's forms: by a dictionary for English, else by a stem."""
        import simplemma  # slow to import

        lemmas = [
            simplemma.lemmatize(word, "en")
            if word and simplemma.is_known(word, "en")
            else word[:_STEM_LENGTH]
            for word in self.network.words
        ]
        return np.unique(lemmas, return_inverse=True)[1]


def background_of(readings: Readings) -> np.ndarray:
    """The mean and deviation of the states of all words in the passages.

    Measured against these, a few huge dimensions no longer decide a cosine, and one cut serves any model.
    """
    mean, square = readings.moments.mean(axis=0)
    return np.array([mean, np.sqrt((square - mean**2).clip(1e-4))])


def _odds(readings: Readings) -> np.ndarray:
    return np.exp((readings.scores - readings.scores[:, [_LEVELLED]]).clip(max=0) / _TEMPERATURE)
