"""The evidence that two usages of a word belong to one sense.

The usages of one sense differ in topic too: a bank is founded in one, and lends in another. But the same
words could replace the target in both, the same words keep it company, and they meet in the same documents.
"""

from typing import NamedTuple

import numpy as np

from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.space import unit
from wsd_spark.senses.substitutes import substitute_fits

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


def pair_cues(usages: Groups, documents: np.ndarray) -> PairCues:
    """Each usage has at least two contexts. ``documents`` are any ids, one for each context."""
    contexts, space, rows, sizes = usages.contexts, usages.contexts.space, usages.rows, usages.sizes
    topics, frames = (
        usages.unit_sums(0, space.topic.shape[1]),
        usages.unit_sums(space.topic.shape[1], space.width),
    )
    topic_cosines, narrowness = _mean_cosines(*topics, sizes)
    meetings = _meetings(usages.labels[rows], documents[rows])
    met, capitals = np.log1p(meetings.sum(axis=0)), capital_shares(usages)
    everywhere = np.ones_like(topic_cosines)
    return PairCues(
        _correlations((contexts.vectors @ unit(usages.sums).T)[rows].T),
        topic_cosines,
        _mean_cosines(*frames, sizes)[0],
        *_substitute_cosines(usages),
        *_collocate_cosines(usages),
        discourse=_discourse(meetings, sizes / len(rows)),
        meetings=np.minimum.outer(met, met),
        less_narrow=np.minimum.outer(narrowness, narrowness),
        more_narrow=np.maximum.outer(narrowness, narrowness),
        capitals=np.minimum.outer(capitals, capitals),
        case_difference=np.abs(np.subtract.outer(capitals, capitals)),
        share=np.log(np.minimum.outer(sizes, sizes) / len(rows)),
        topicality=everywhere * np.linalg.norm(topics[0].sum(axis=0)) / len(rows),
        fixity=everywhere * np.linalg.norm(frames[0].sum(axis=0)) / len(rows),
        particles=everywhere * np.mean(space.weights[contexts.words[rows, REACH + 1]] == 0),
        sample=everywhere * np.log(len(rows)),
    )


def capital_shares(groups: Groups) -> np.ndarray:
    """For each group, of the contexts whose case tells anything. One with none gets the word's share."""
    cases = groups.contexts.cases
    capitals, told = groups.totals(cases > 0), groups.totals(cases != 0)
    return (capitals + 0.5 * capitals.sum() / max(told.sum(), 1)) / (told + 0.5)


def _mean_cosines(
    totals: np.ndarray, squares: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The cosines of the groups' means, and the means' lengths, from the sums of vectors and their squares.

    No vector is paired with itself, so the noise of a small group neither lengthens nor turns its mean.
    """
    products = totals @ totals.T - np.diag(squares)
    products /= np.outer(sizes, sizes) - np.diag(sizes)
    lengths = np.sqrt(products.diagonal().clip(2e-3))
    return (products / np.outer(lengths, lengths)).clip(-0.3, 1.1), lengths


def _substitute_cosines(usages: Groups) -> tuple[np.ndarray, np.ndarray]:
    topics, fits = substitute_fits(usages)
    odds = np.exp(_SUBSTITUTE_SHARPNESS * (fits - fits.max(axis=1, keepdims=True, initial=0)))
    return _cosines(odds), _cosines(odds @ topics)


def _collocate_cosines(usages: Groups) -> tuple[np.ndarray, np.ndarray]:
    space, (words, counts) = usages.contexts.space, usages.word_counts(least=_LEAST_COLLOCATE_COUNT)
    n_words = np.float32(np.count_nonzero(usages.contexts.words[usages.rows] >= 0))
    attraction = np.log(counts.sum(axis=0) / (space.frequencies[words] * n_words))
    kept = np.flatnonzero(attraction > 0)
    counts, attraction = counts.take(kept, axis=1), attraction[kept]
    topics = (counts * attraction**2) @ space.topic.take(words[kept], axis=0)
    return _cosines(np.sqrt(counts) * attraction), _cosines(topics)


def _meetings(usages: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """How often each two usages meet. A context counts once, shared out among its document's others."""
    _, rows, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    n_usages, numbers = usages.max() + 1, np.cumsum(sizes > 1)
    cells = ((numbers - 1)[rows] * n_usages + usages)[sizes[rows] > 1]
    counts = np.bincount(cells, minlength=numbers[-1] * n_usages).reshape(-1, n_usages).astype(np.float64)
    shared = counts / (sizes[sizes > 1, None] - 1)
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
