"""Learns a word's senses from a few labelled contexts and many unlabelled ones.

The labels spread over the graph of nearest neighbours among the unlabelled contexts (Zhou et al. 2004), which
so lend each sense their topic and their words. Directions in which neighbours differ say little about sense,
and count less. Groups of unlabelled contexts that lie far from every sense stand for "none of these".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import unit
from wsd_spark.teaching.neighbours import Neighbourhood, directions

# These were set on CoarseWSD's training part; benchmarks/teaching.py measures them on its test part.
_BORROWED = 1.5  # the weight of the unlabelled contexts in a sense, beside that of five examples
_SHRINKAGE = 1.0  # of the neighbours' covariance, toward the identity
_WORD_WEIGHT = 3.0
_WORD_DECAY = np.abs(np.arange(-REACH, REACH + 1)).clip(1) ** -0.3
_MOST_WORDS = 3000  # that are kept of a sense
_CASE_WEIGHT = 0.1
_FOREIGN = 0.5  # a group with no higher cosine with any sense belongs to none
_NONE_MARGIN = 0.29  # by which a context's cosine with such a group must pass its best score
_LEAST_SCORE = 0.04
_SUREST = 0.99  # only a line that the user has given its sense has the confidence 1
_FOLDS = 10
_SHARPNESS = 12  # turns scores into odds


def word_counts(contexts: Contexts) -> sparse.csr_array:
    """(contexts, words): each telling word of a context, weighted by its rarity and nearness."""
    words, size = contexts.words, len(contexts.space) + 1
    values = contexts.space.weights[words] * _WORD_DECAY * (words != words[:, REACH, None])
    starts = np.arange(len(words) + 1) * words.shape[1]
    return sparse.csr_array(
        (values.ravel().astype(np.float32), words.ravel() % size, starts), (len(words), size)
    )


@dataclass(frozen=True)
class Classifier:
    """Each array has a row for each sense, but for ``foreign``."""

    weights: np.ndarray  # for `directions`, and then for the case
    word_weights: sparse.csr_array
    foreign: np.ndarray  # the centres of the groups that belong to no sense

    @classmethod
    def fit(cls, examples: Contexts, members: np.ndarray, around: Neighbourhood) -> Self:
        """``members`` (examples, senses) has each example's weight in its sense, which is usually 1."""
        own, amounts = directions(examples), members.sum(axis=0)
        shares = members / amounts.clip(1e-6)
        lent, borrowed = around.spread(own, shares), _BORROWED * np.sqrt(5 / amounts.clip(5))
        centres = unit(unit(shares.T @ own) + borrowed[:, None] * unit(lent.T @ around.vectors))
        centres = unit(centres @ around.smoothing)

        weights = centres @ around.precision(_SHRINKAGE)
        weights /= np.sqrt(np.einsum("ij,ij->i", weights, centres).clip(1e-6))[:, None]
        weights /= np.linalg.norm(weights, axis=1).mean().clip(1e-6)
        cases = shares.T @ examples.cases
        weights = np.column_stack([weights, _CASE_WEIGHT * (cases - cases.mean())])

        counts = word_counts(examples).T @ shares + word_counts(around.contexts).T @ lent * borrowed
        words = np.sqrt(counts.T)
        words *= words >= np.sort(words, axis=1)[:, -min(_MOST_WORDS, words.shape[1]), None]
        groups = around.group_centres
        foreign = groups[(groups @ centres.T).max(axis=1) < _FOREIGN]
        return cls(
            weights.astype(np.float32),
            sparse.csr_array(unit(words).astype(np.float32)),
            foreign.astype(np.float32),
        )

    def scores(self, contexts: Contexts) -> np.ndarray:
        """(contexts, senses), on about the scale of cosines."""
        counts = word_counts(contexts)
        lengths = np.sqrt(counts.power(2).sum(axis=1)).clip(1e-6)
        by_words = (counts @ self.word_weights.T).toarray() / lengths[:, None]
        by_vectors = np.column_stack([directions(contexts), contexts.cases]) @ self.weights.T
        return by_vectors + _WORD_WEIGHT * by_words

    def misfits(self, contexts: Contexts, scores: np.ndarray) -> np.ndarray:
        """How much better each context fits no sense than its best. Above 0, it has none."""
        elsewhere = (directions(contexts) @ self.foreign.T - _NONE_MARGIN).max(axis=1, initial=_LEAST_SCORE)
        return np.where(contexts.is_known, elsewhere - scores.max(axis=1), 1)


def confidences(scores: np.ndarray, misfits: np.ndarray) -> np.ndarray:
    """The best sense's share of the odds of all senses, and of having none."""
    odds = np.exp(_SHARPNESS * (scores - scores.max(axis=1, keepdims=True)))
    return (_SUREST / (odds.sum(axis=1) + np.exp(_SHARPNESS * misfits))).astype(np.float32)


def left_out_senses(
    examples: Contexts, members: np.ndarray, is_tested: np.ndarray, around: Neighbourhood
) -> np.ndarray:
    """For each tested example, the sense that it gets from a fit without it. Else, or if it is alone, -1."""
    labels, found = members.argmax(axis=1), np.full(len(members), -1)
    tested = np.flatnonzero(is_tested & (np.count_nonzero(members, axis=0)[labels] > 1))
    tested = tested[np.argsort(labels[tested], kind="stable")]
    for fold in (tested[start::_FOLDS] for start in range(min(_FOLDS, len(tested)))):
        others = np.delete(np.arange(len(members)), fold)
        fitted = Classifier.fit(examples.select(others), members[others], around)
        found[fold] = fitted.scores(examples.select(fold)).argmax(axis=1)
    return found
