"""Folds contexts into the latent dimensions, and gives each the sense of least weighted KL divergence.

No probability is zero, so every divergence is finite.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import softmax

from wsd_spark.linalg.nmf import normalised
from wsd_spark.methods.pcnma.factors import Factors
from wsd_spark.methods.pcnma.graphs import FIGURES, GRAPH_REACH, node_figures
from wsd_spark.methods.pcnma.stream import REACH
from wsd_spark.text.word_index import MISSING

NEAR = slice(REACH - GRAPH_REACH, REACH + GRAPH_REACH + 1)  # of a window

# A neighbour counts by 1 / √distance. On SENSEVAL-2 that beat 1 and 1 / distance.
_DECAY = (np.abs(np.arange(-REACH, REACH + 1)).clip(1) ** -0.5).astype(np.float32)
_TEMPERATURE = 0.05


class Topics(NamedTuple):
    """Oᵀ and Sᵀ of one part of speech, with each row a distribution over the dimensions."""

    of_context_words: np.ndarray
    of_figures: np.ndarray

    @classmethod
    def of(cls, factors: Factors) -> "Topics":
        return cls(normalised(factors.context_words, axis=1), normalised(factors.figures, axis=1))


class Folded(NamedTuple):
    """Distributions over the dimensions, or zeros if nothing is known: contexts' x and h, senses' c and g."""

    topics: np.ndarray
    graphs: np.ndarray

    @property
    def is_known(self) -> np.ndarray:
        return np.logical_or(self.topics.any(axis=1), self.graphs.any(axis=1))

    def select(self, rows: np.ndarray | list[int] | slice) -> "Folded":
        return Folded(self.topics[rows], self.graphs[rows])


@dataclass(frozen=True)
class LatentSpace:
    """What all the targets share. The context words are the first of ``terms``."""

    terms: pa.Array
    topics: dict[str, Topics]
    edges: sparse.csr_array
    topic_weight: float

    def letter(self, term: int) -> str:
        return self.terms[term].as_py()[-1]

    def fold_in(self, windows: np.ndarray, word_weights: np.ndarray) -> Folded:
        """One target's windows, in which the context words count by ``word_weights``."""
        topics, words = self.topics[self.letter(windows[0, REACH])], bags(windows, len(word_weights), _DECAY)
        words.data *= word_weights[words.indices]
        figures = self._figures(windows) if self.topic_weight < 1 else np.zeros((len(windows), len(FIGURES)))
        return Folded(
            distributions(words @ topics.of_context_words), distributions(figures @ topics.of_figures)
        )

    def divergences(self, contexts: Folded, senses: Folded) -> np.ndarray:
        """(contexts, senses): a·KL(c, x) + (1 − a)·KL(g, h). A term that a context lacks is 0."""
        a = self.topic_weight
        return a * _kl(senses.topics, contexts.topics) + (1 - a) * _kl(senses.graphs, contexts.graphs)

    def assign(self, contexts: Folded, senses: Folded, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Senses and confidences. Where nothing is known, they are the commonest sense and its share."""
        chances = softmax(-self.divergences(contexts, senses) / _TEMPERATURE, axis=1)
        chances[~contexts.is_known] = shares
        return chances.argmax(axis=1), chances.max(axis=1).astype(np.float32)

    def _figures(self, windows: np.ndarray) -> np.ndarray:
        """The target's figures in the graph of the terms around it."""
        members = bags(windows[:, NEAR], len(self.terms), 1)
        members.sum_duplicates()
        return node_figures(members, self.edges)[members.indices == windows[0, REACH]]


def bags(ids: np.ndarray, width: int, weights: np.ndarray | float) -> sparse.csr_array:
    """A row for each row of ``ids``, with an entry for each id under ``width``. ``weights`` go by place."""
    known = (ids != MISSING) & (ids < width)
    values = np.broadcast_to(np.asarray(weights, np.float32), ids.shape)[known]
    return sparse.csr_array(
        (values, ids[known], np.append(0, np.cumsum(known.sum(axis=1)))), shape=(len(ids), width)
    )


def distributions(counts: np.ndarray) -> np.ndarray:
    """Float32 rows that sum to 1 and hold no zero, except that a row of zeros stays one."""
    return normalised(counts.astype(np.float32), axis=1) * counts.any(axis=1, keepdims=True)


def _kl(senses: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """(contexts, senses). A sense of which nothing is known is taken as uniform."""
    wanted, found = (normalised(rows, axis=1).astype(np.float64) for rows in (senses, contexts))
    divergences = np.sum(wanted * np.log(wanted), axis=1) - np.log(found) @ wanted.T
    return divergences * contexts.any(axis=1, keepdims=True)
