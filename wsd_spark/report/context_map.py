"""What the likeness of a word's lines shows: a map of them, and how far apart their senses are.

No line is ever compared with itself. Otherwise any labelling, even a random one, would look well founded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.linalg import eigh

from wsd_spark.report.word import ShownSense

_OWN_WEIGHT = 0.3  # of a line beside its sense's centre, in the choice of axes; less parts senses no better
_SOLID_SHARE = 0.25  # a smaller sense counts for less in `ambiguity`
_AMBIGUOUS_SHOWN = 16


@dataclass(frozen=True)
class ContextMap:
    """``likeness`` (n, n) of lines, and ``members`` (n, senses), which is 1 where a line has a sense."""

    likeness: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, likeness: np.ndarray, lines: pa.Table, senses: Sequence[ShownSense]) -> Self:
        is_member = lines["sense"].to_numpy()[:, None] == [sense.id for sense in senses]
        return cls(likeness, is_member.astype(np.float32))

    def placed(self, lines: pa.Table) -> pa.Table:
        """``lines`` with their `places` as the columns x and y."""
        x, y = self.places().astype(np.float32).T
        return lines.append_column("x", [x]).append_column("y", [y])

    def places(self) -> np.ndarray:
        """Two coordinates for each line, within ±1.

        The senses only choose the angle of view: the principal axes of the lines, once those are drawn toward
        their senses' centres. A line's place along an axis follows from its likeness to the other lines.
        """
        n = len(self.members)
        if n < 3:
            return np.zeros((n, 2))
        centred = self._others - self._others.mean(axis=0)
        centred -= centred.mean(axis=1, keepdims=True)

        def drawn(rows: np.ndarray) -> np.ndarray:
            return _OWN_WEIGHT * rows + (1 - _OWN_WEIGHT) * self.members @ (self._means.T @ rows)

        axes = drawn(_two_main_axes(drawn(drawn(centred).T)))
        places = centred @ axes
        places *= np.where(places[np.abs(places).argmax(axis=0), [0, 1]] < 0, -1, 1)
        # A few near copies would push all other lines into one corner.
        places = np.arcsinh(places / (np.median(np.abs(places), axis=0) + 1e-6))
        return places / (np.abs(places).max(axis=0) + 1e-6)

    def fits(self) -> np.ndarray:
        """For each line, its mean likeness to its own sense less that to the nearest other."""
        means = self._others @ self.members / (self._sizes - self.members).clip(1)
        own = (means * self.members).sum(axis=1)
        return own - np.where(self.members > 0, 0, means).max(axis=1, initial=0)

    def cosines(self) -> np.ndarray:
        """The cosine of each two senses' centres."""
        pairs = np.outer(self._sizes, self._sizes) - np.diag(self._sizes)
        means = self.members.T @ self._others @ self.members / pairs.clip(1)
        lengths = np.sqrt(means.diagonal().clip(1e-6))
        return (means / lengths / lengths[:, None]).clip(-1, 1)

    def ambiguity(self, shares: np.ndarray) -> float:
        """From 0 to 1: how unlike the two most unlike senses are, discounted if one of them is rare."""
        solidity = np.sqrt((shares / _SOLID_SHARE).clip(max=1)) * (self._sizes > 1)
        scores = (1 - self.cosines().clip(0)) * np.minimum.outer(solidity, solidity)
        return float(np.triu(scores, k=1).max(initial=0))

    @cached_property
    def _others(self) -> np.ndarray:
        return self.likeness - np.diag(self.likeness.diagonal())

    @cached_property
    def _sizes(self) -> np.ndarray:
        return self.members.sum(axis=0)

    @cached_property
    def _means(self) -> np.ndarray:
        return self.members / self._sizes.clip(1)


def _two_main_axes(symmetric: np.ndarray) -> np.ndarray:
    n = len(symmetric)
    vectors = eigh(symmetric, subset_by_index=[n - 2, n - 1])[1]
    if vectors.shape[1] < 2:  # LAPACK's quick way drops eigenvalues that tie, as when all lines are alike
        vectors = eigh(symmetric)[1]
    return vectors[:, [-1, -2]]


def most_ambiguous(ambiguities: Sequence[float]) -> list[int]:
    """The places of the words that the start page shows, the clearest first."""
    order = np.argsort(-np.asarray(ambiguities), kind="stable")[:_AMBIGUOUS_SHOWN]
    return [place for place in order.tolist() if ambiguities[place] > 0]
