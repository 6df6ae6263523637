"""What the encoder reads of an occurrence, and what it makes of that."""

from typing import NamedTuple

import numpy as np

# Characters: more than the word pieces that the model reads on each side, in any script.
SIDE_LENGTH = 200
TARGET_LENGTH = 100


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


class Readings(NamedTuple):
    """A row for each passage."""

    states: np.ndarray  # float32: the target's state in the last layer but one
    moments: np.ndarray  # (n, 2, width): the mean, and the mean square, of all its pieces' states
    substitutes: np.ndarray  # the word pieces that best fit the target's place, best first
    scores: np.ndarray  # their logits
