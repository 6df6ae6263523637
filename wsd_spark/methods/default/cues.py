"""The evidence that two usages of a word belong to one sense.

The usages of one sense differ in topic too: a bank is founded in one, and lends in another. But the same
words could replace the target in both, the same words keep it company, and they meet in the same documents.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd_spark.arrays import membership
from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.labels import substitute_fits, word_counts
from wsd_spark.senses.space import unit

_SUBSTITUTE_SHARPNESS = 3
_LEAST_COLLOCATE_COUNT = 3
_PRIOR_MEETINGS = 3  # a usage is taken to have met the others so often, by chance


class PairCues(NamedTuple):
    """Each is a symmetric matrix with a row for each usage."""

    neighbours: np.ndarray  # the correlation of the contexts' cosines with the two centres
    topics: np.ndarray  # the cosine of their mean topics
    frames: np.ndarray
    substitutes: np.ndarray  # the cosine of their distributions of words that fit the target's place
    substitute_topics: np.ndarray  # the same by those words' vectors, so that near synonyms match
    collocates: np.ndarray  # the cosine of their counts of words that the target attracts
    collocate_topics: np.ndarray
    discourse: np.ndarray  # how alike the usages are that each meets in its documents
    meetings: np.ndarray  # the log of the meetings behind that cue; 0 where documents are single lines
    less_narrow: np.ndarray  # formulas and single stories are narrow, and differ from all else
    more_narrow: np.ndarray
    capitals: np.ndarray  # the lower share of contexts in which the target has a capital
    case_difference: np.ndarray
    share: np.ndarray  # the log of the smaller usage's share
    # These are the same for all pairs, and tell which kind of word it is.
    topicality: np.ndarray  # nouns keep to a topic, as verbs and adjectives do not
    fixity: np.ndarray  # how far all frames agree
    particles: np.ndarray  # how often a function word follows
    sample: np.ndarray  # the log of the sample's size: a large one falls into purer usages


def pair_cues(contexts: Contexts, usages: np.ndarray, documents: np.ndarray) -> PairCues:
    """``usages`` number the contexts from 0, and each has at least two. ``documents`` are any ids."""
    members = membership(usages)
    sizes, topics = members.sum(axis=0), unit(contexts.topics)
    frames = unit(contexts.frames)
    topic_cosines, narrowness = _mean_cosines(topics, members)
    meetings = _meetings(members, documents)
    met, capitals = np.log1p(meetings.sum(axis=0)), capital_shares(contexts, members)
    everywhere = np.ones_like(topic_cosines)
    return PairCues(
        _correlations(unit(members.T @ contexts.vectors) @ contexts.vectors.T),
        topic_cosines,
        _mean_cosines(frames, members)[0],
        *_substitute_cosines(contexts, members),
        *_collocate_cosines(contexts, members),
        discourse=_discourse(meetings, sizes / len(contexts)),
        meetings=np.minimum.outer(met, met),
        less_narrow=np.minimum.outer(narrowness, narrowness),
        more_narrow=np.maximum.outer(narrowness, narrowness),
        capitals=np.minimum.outer(capitals, capitals),
        case_difference=np.abs(np.subtract.outer(capitals, capitals)),
        share=np.log(np.minimum.outer(sizes, sizes) / len(contexts)),
        topicality=everywhere * np.linalg.norm(topics.mean(axis=0)),
        fixity=everywhere * np.linalg.norm(frames.mean(axis=0)),
        particles=everywhere * np.mean(contexts.space.weights[contexts.words[:, REACH + 1]] == 0),
        sample=everywhere * np.log(len(contexts)),
    )


def capital_shares(contexts: Contexts, members: np.ndarray) -> np.ndarray:
    """For each group, of the contexts whose case tells anything. One with none gets the word's share."""
    is_capital, is_told = contexts.cases > 0, contexts.cases != 0
    overall = is_capital.sum() / max(is_told.sum(), 1)
    return (is_capital @ members + 0.5 * overall) / (is_told @ members + 0.5)


def _mean_cosines(vectors: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cosines of the groups' means, and the means' lengths.

    No vector is paired with itself, so the noise of a small group neither lengthens nor turns its mean.
    """
    totals, sizes = members.T @ vectors, members.sum(axis=0)
    products = totals @ totals.T - np.diag(np.einsum("ij,ij->i", vectors, vectors) @ members)
    products /= np.outer(sizes, sizes) - np.diag(sizes)
    lengths = np.sqrt(products.diagonal().clip(2e-3))
    return (products / np.outer(lengths, lengths)).clip(-0.3, 1.1), lengths


def _substitute_cosines(contexts: Contexts, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, fits = substitute_fits(contexts, members)
    odds = np.exp(_SUBSTITUTE_SHARPNESS * (fits - fits.max(axis=1, keepdims=True, initial=0)))
    return _cosines(odds), _cosines(odds @ contexts.space.topic[words])


def _collocate_cosines(contexts: Contexts, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, counts = word_counts(contexts, members, least=_LEAST_COLLOCATE_COUNT)
    by_chance = contexts.space.frequencies[words] * np.count_nonzero(contexts.words >= 0)
    attraction = np.log(counts.sum(axis=0) / by_chance).clip(0)
    topics = (counts * attraction**2).astype(np.float32) @ contexts.space.topic[words]
    return _cosines(np.sqrt(counts) * attraction), _cosines(topics)


def _meetings(members: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """How often each two usages meet. A context counts once, shared out among its document's others."""
    rows = np.unique(documents, return_inverse=True)[1]
    counts = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows))))) @ members
    counts = counts[counts.sum(axis=1) > 1]
    shared = counts / (counts.sum(axis=1, keepdims=True) - 1)
    return (shared.T @ counts - np.diag(shared.sum(axis=0))).clip(0)


def _discourse(meetings: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The Bhattacharyya overlap of where two steps lead, from a usage to one that it meets, and on."""
    steps = meetings + _PRIOR_MEETINGS * shares
    steps /= steps.sum(axis=1, keepdims=True)
    return _cosines(np.sqrt(steps @ steps))


def _correlations(rows: np.ndarray) -> np.ndarray:
    return _cosines(rows - rows.mean(axis=1, keepdims=True))


def _cosines(rows: np.ndarray) -> np.ndarray:
    rows = unit(rows)
    return rows @ rows.T
