"""Turns what a model reads into a vector for each occurrence.

One part of a vector is the target's hidden state, which knows its grammar. The other is its substitutes,
which know its meaning and, once their inflections are joined, ignore its form.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wsd_spark.methods.encoder.manners import Manner
from wsd_spark.methods.encoder.passages import LanguageModel, Passage, Readings
from wsd_spark.senses.space import unit

# These were set on the development sets.
_TEMPERATURE = 1.25
_DRAWS = 20
_LEVELLED = 3  # the model can see the target, and would give its forms nearly all the probability
_STEM_LENGTH = 4
_RAREST = 1 / 130  # a rarer lemma counts hardly more, so that cosines do not depend on the size of the sample

_NAMED_SUBSTITUTES = 6


@dataclass(frozen=True)
class Reader:
    network: LanguageModel
    manner: Manner

    def read(self, passages: Sequence[Passage]) -> Readings:
        return self.network.read(passages, self.manner.reach)

    def vectors(self, readings: Readings, background: np.ndarray) -> np.ndarray:
        """Unit float32 rows: the state and then the lemmas' columns, each measured against `background`."""
        mean, scale = background
        scaled = (np.hstack([readings.states, self._chances(readings)]) - mean) / scale
        state, lemmas = map(unit, np.hsplit(scaled, [-self.manner.lemma_columns]))
        return unit(np.hstack([self.manner.state_weight * state, lemmas]))

    def background(self, readings: Readings) -> np.ndarray:
        """What to take from each column, and what to divide it by.

        For the states these are the mean and deviation over all words of the passages, so that a few huge
        dimensions no longer decide a cosine. A lemma counts by its inverse frequency in the passages.
        """
        mean, square = readings.moments.mean(axis=0)
        rarity = 1 - np.log(_RAREST + self._chances(readings).mean(axis=0))
        deviation = np.sqrt((square - mean**2).clip(1e-4))
        return np.array([np.append(mean, 0 * rarity), np.append(deviation, 1 / rarity)], np.float32)

    def substitutes(self, readings: Readings, members: np.ndarray, forms: tuple[str, ...]) -> list[list[str]]:
        """For each column of ``members``, the words that fit its contexts, and less so the others'."""
        pieces, places = np.unique(readings.substitutes.ravel(), return_inverse=True)
        words, lemmas, odds = self.network.words, _lemmas(self.network)[pieces], _odds(readings)
        shares = members / members.sum(axis=0)
        fits = np.array([np.bincount(places, (odds * share[:, None]).ravel()) for share in shares.T])
        fits -= 0.5 * fits.mean(axis=0)
        own = {form.lower() for form in forms}
        fits[:, np.isin(lemmas, lemmas[[words[piece] in own for piece in pieces]])] = 0
        named = []
        for fit in fits:
            ranked = np.argsort(-fit, kind="stable")[: np.count_nonzero(fit > 0)]
            firsts = np.sort(np.unique(lemmas[ranked], return_index=True)[1])
            named.append([words[piece] for piece in pieces[ranked[firsts[:_NAMED_SUBSTITUTES]]]])
        return named

    def _chances(self, readings: Readings) -> np.ndarray:
        """For each lemma, the chance that a handful of substitutes drawn by their odds holds it."""
        odds, width = _odds(readings), self.manner.lemma_columns
        shares = np.zeros((len(odds), width), np.float32)
        places = np.arange(len(odds))[:, None], _lemmas(self.network)[readings.substitutes] % width
        np.add.at(shares, places, odds / odds.sum(axis=1, keepdims=True))
        return -np.expm1(-_DRAWS * shares)


@lru_cache(maxsize=1)
def _lemmas(network: LanguageModel) -> np.ndarray:
    """A number for each piece, shared by a word's forms: by a dictionary for English, else by a stem."""
    import simplemma  # slow to import

    lemmas = [
        simplemma.lemmatize(word, "en") if word and simplemma.is_known(word, "en") else word[:_STEM_LENGTH]
        for word in network.words
    ]
    return np.unique(lemmas, return_inverse=True)[1]


def _odds(readings: Readings) -> np.ndarray:
    return np.exp((readings.scores - readings.scores[:, [_LEVELLED]]).clip(max=0) / _TEMPERATURE)
