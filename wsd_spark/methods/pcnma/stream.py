"""Annotated text as the ids of a lexicon's terms and features, and the contexts of its words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import CONTEXT, LETTER_OF_POS, LETTERS, Annotations
from wsd_spark.arrays import ranges
from wsd_spark.methods.pcnma import names
from wsd_spark.text.word_index import MISSING

# Tokens on each side that are read to assign a sense. On SENSEVAL-2, 50 beat 5, 10 and 20.
REACH = 50


@dataclass(frozen=True)
class TermStream:
    """An id for each token, `MISSING` if it is no term of the lexicon."""

    ids: np.ndarray
    lines: np.ndarray  # the number of each token's line, which no window leaves

    @classmethod
    def of(cls, text: Annotations, terms: pa.Array) -> "TermStream":
        found, ids = names.terms(text), np.full(len(text.pos), MISSING, np.int32)
        ids[found.positions] = _places(found.names, terms)[found.ids]
        return cls(ids, np.cumsum(text.opens == CONTEXT))

    def numbers_among(self, terms: np.ndarray) -> np.ndarray:
        """For each token, the place of its term in ``terms``, or `MISSING`."""
        numbers = np.full(max(self.ids.max(initial=0), terms.max()) + 2, MISSING, np.int32)
        numbers[terms] = np.arange(len(terms))
        return numbers[self.ids]

    def windows(self, positions: np.ndarray) -> np.ndarray:
        """The ids (n, 2 * REACH + 1) around these tokens, with `MISSING` beyond their lines."""
        around, lines = positions[:, None] + np.arange(-REACH, REACH + 1), self.lines[positions, None]
        inside = (self.lines.searchsorted(lines) <= around) & (
            around < self.lines.searchsorted(lines, "right")
        )
        return np.where(inside, self.ids.take(around, mode="clip"), MISSING)

    def neighbours(
        self, positions: np.ndarray, among: np.ndarray, reach: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Every i and term such that the term is at one of ``among``, within reach of ``positions[i]``."""
        places, origins = ((self.lines[tokens] << 32) + tokens for tokens in (among, positions))
        starts = np.searchsorted(places, origins - reach)
        sizes = np.searchsorted(places, origins + reach, side="right") - starts
        numbers, tokens = np.repeat(np.arange(len(positions)), sizes), among[ranges(starts, sizes)]
        is_other = tokens != positions[numbers]
        return numbers[is_other], self.ids[tokens[is_other]]


def known_features(text: Annotations, known: Mapping[str, pa.Array]) -> tuple[np.ndarray, np.ndarray]:
    """Rising positions of tokens, and the id of a feature of each among those ``known`` for its letter."""
    found = names.features(text)
    ids, letters = np.full(len(found.ids), MISSING, np.int32), LETTER_OF_POS[text.pos[found.positions]]
    for letter, features in known.items():
        own = letters == LETTERS.index(letter)
        ids[own] = _places(found.names, features)[found.ids[own]]
    kept = np.flatnonzero(ids != MISSING)
    kept = kept[np.argsort(found.positions[kept], kind="stable")]
    return found.positions[kept], ids[kept]


def _places(strings: pa.Array, among: pa.Array) -> np.ndarray:
    return pc.index_in(strings, among).fill_null(MISSING).to_numpy()
