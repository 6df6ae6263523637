"""How a taught word is tagged: rules that revise the method's senses in turn, and then the pinned lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wsd_spark.senses.contexts import Contexts
from wsd_spark.teaching.classifier import Classifier, confidences

NONE = 0  # in place of the id of a sense


@dataclass(frozen=True)
class Rule:
    """A classifier over the senses ``ids``, and which occurrences it may change.

    assign   every occurrence gets the best sense
    select   the same, but one that fits no sense gets none
    correct  an occurrence moves to the best sense if that beats its present one by that sense's ``margins``
    split    the occurrences of the senses ``divided`` get the best sense
    """

    mode: Literal["assign", "select", "correct", "split"]
    ids: np.ndarray
    classifier: Classifier
    margins: Sequence[float] = ()
    divided: Sequence[int] = ()

    def apply(
        self, contexts: Contexts, senses: np.ndarray, sureness: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """New sense ids and confidences, from the present ones."""
        scores = self.classifier.scores(contexts)
        best, misfits = scores.argmax(axis=1), self.classifier.misfits(contexts, scores)
        found, confidence = self.ids[best], confidences(scores, misfits) * contexts.is_known
        if self.mode == "split":
            return np.where(np.isin(senses, self.divided), found, senses), sureness
        if self.mode == "correct":
            present = np.where(senses[:, None] == self.ids, scores, 0).sum(axis=1)
            moves = (scores.max(axis=1) - present > np.array(self.margins)[best]) & (misfits <= 0)
            return np.where(moves, found, senses), np.where(moves, confidence, sureness)
        return np.where((misfits > 0) & (self.mode == "select"), NONE, found), confidence


@dataclass(frozen=True)
class TaughtWord:
    """``pinned`` has the sorted `identities` of the lines that the user has given the ``pinned_senses``."""

    rules: Sequence[Rule]
    pinned: np.ndarray
    pinned_senses: np.ndarray

    def tag(
        self, contexts: Contexts, identities: np.ndarray, senses: np.ndarray, sureness: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The int32 ids and float32 confidences that replace the method's."""
        for rule in self.rules:
            senses, sureness = rule.apply(contexts, senses, sureness)
        senses, sureness = senses.astype(np.int32), sureness.astype(np.float32)
        is_pinned = np.isin(identities, self.pinned)
        senses[is_pinned] = self.pinned_senses[np.searchsorted(self.pinned, identities[is_pinned])]
        sureness[is_pinned] = 1
        return senses, sureness
