"""What the encoder reads of an occurrence, and what it makes of that."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

# Characters: more than the word pieces that the model reads on each side, in any script.
SIDE_LENGTH = 200
TARGET_LENGTH = 100

_TARGET_PIECES = 16


class Passage(NamedTuple):
    """An occurrence and what stands around it."""

    left: str
    target: str
    right: str

    @classmethod
    def around(cls, text: str, start: int, end: int) -> "Passage":
        """Of ``text[start:end]``, within its line."""
        left = text[max(0, start - SIDE_LENGTH) : start].rpartition("\n")[2]
        right = text[end : end + SIDE_LENGTH].partition("\n")[0]
        return cls(left, text[start:end][:TARGET_LENGTH], right)


class ModelInput(NamedTuple):
    """Word pieces, of which ``pieces[start:end]`` are the target."""

    pieces: list[int]
    start: int
    end: int


class Cutter(NamedTuple):
    """Makes a model's input from the pieces of a passage."""

    opening: int
    closing: int
    stand_in: int  # for a target whose characters the tokenizer drops

    def cut(
        self, reach: int, passage: Passage, pieces: list[int], spans: list[tuple[int, int]]
    ) -> ModelInput:
        start = bisect_right(spans, len(passage.left), key=itemgetter(1))
        end = bisect_left(spans, len(passage.left) + len(passage.target), key=itemgetter(0))
        middle = pieces[start:end][:_TARGET_PIECES] or [self.stand_in]
        before = [self.opening, *pieces[:start][-reach:]]
        after = [*pieces[end:][:reach], self.closing]
        return ModelInput(before + middle + after, len(before), len(before) + len(middle))


class Readings(NamedTuple):
    """A row for each passage."""

    states: np.ndarray  # float32: the target's state in the last layer but one
    moments: np.ndarray  # (n, 2, width): the mean, and the mean square, of its pieces' states
    substitutes: np.ndarray  # the word pieces that best fit the target's place, best first
    scores: np.ndarray  # their logits

    @classmethod
    def joined(cls, parts: Sequence["Readings"]) -> "Readings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: np.ndarray | slice) -> "Readings":
        return Readings(*(column[rows] for column in self))


class LanguageModel(Hashable, Protocol):
    """A loaded model, however it is run."""

    fingerprint: str
    runs_in: str

    @property
    def words(self) -> list[str]:
        """For each piece, the word that it begins, in lower case; empty if it begins none."""

    def read(self, passages: Sequence[Passage], reach: int) -> Readings:
        """For at least one passage, and ``reach`` pieces on each side. Passages do not affect each other."""


def batches_by_length(inputs: Sequence[ModelInput], size: int) -> tuple[list[list[ModelInput]], np.ndarray]:
    """Batches from the shortest input to the longest, and each input's row among them."""
    order = np.argsort([len(each.pieces) for each in inputs], kind="stable")
    batches = [[inputs[row] for row in order[first : first + size]] for first in range(0, len(order), size)]
    return batches, np.argsort(order)


def word_begun(doubled: str) -> str:
    """From the text of a piece said twice: however a tokenizer marks a word's start, it decodes a space."""
    both = doubled.split()
    return both[0].lower() if len(both) == 2 and both[0].isalpha() else ""
