"""What a sample of a word's contexts says of its candidate senses: which are used, and beside what."""

from typing import NamedTuple

import numpy as np

from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.methods.pcnma.assignment import NEAR, Folded, LatentSpace, bags, distributions
from wsd_spark.methods.pcnma.stream import REACH
from wsd_spark.text.word_index import MISSING

_MARKERS, _EXAMPLES = 10, 5


class WordSenses(NamedTuple):
    """All that tagging needs of one target. Its senses go from the commonest down."""

    term: int
    senses: Folded
    shares: np.ndarray
    word_weights: np.ndarray  # for each context word


class Usage(NamedTuple):
    """For each sense: which candidate it was, the context words that mark it, and its clearest contexts."""

    candidates: np.ndarray
    markers: list[np.ndarray]
    examples: list[np.ndarray]


def observe(
    windows: np.ndarray,
    candidates: Folded,
    space: LatentSpace,
    frequencies: np.ndarray,
    *,
    min_share: float,
    rounds: int,
) -> tuple[WordSenses, Usage]:
    """``frequencies`` are the context words' in the corpus. Each of ``rounds`` moves c to its mean x."""
    term, chances = int(windows[0, REACH]), frequencies / frequencies.sum()
    near = bags(np.where(windows == term, MISSING, windows)[:, NEAR], len(chances), 1)
    near.sum_duplicates()
    near = near.sign()
    # How much more often than by chance a word is near the target. The target again tells nothing.
    weights = ((near.sum(axis=0) + 1) / (near.nnz * chances + 1)).astype(np.float32)
    weights[term : term + 1] = 0

    folded = space.fold_in(windows, weights)
    known = np.flatnonzero(folded.is_known) if folded.is_known.any() else np.arange(len(windows))
    folded, near = folded.select(known), near[known]
    for _ in range(rounds):
        sums = _members(space.divergences(folded, candidates)).T @ folded.topics
        candidates = candidates._replace(topics=np.where(sums > 0, distributions(sums), candidates.topics))
    divergences = space.divergences(folded, candidates)
    kept = _in_use(divergences, min_share)
    members = _members(divergences[:, kept])

    markers = _markers(members.T @ near, members.sum(axis=0), near.nnz * chances)
    examples = [known[rows] for rows in _clearest(divergences[:, kept], members, near.sum(axis=1))]
    return WordSenses(term, candidates.select(kept), members.mean(axis=0), weights), Usage(
        kept, markers, examples
    )


def _members(divergences: np.ndarray) -> np.ndarray:
    """(contexts, senses), with a 1 at each context's sense."""
    return np.eye(divergences.shape[1])[divergences.argmin(axis=1)]


def _in_use(divergences: np.ndarray, min_share: float) -> np.ndarray:
    """The senses by falling size, once the smallest have, one by one, left their contexts to the others."""
    kept = np.arange(divergences.shape[1])
    while True:
        sizes = _members(divergences[:, kept]).sum(axis=0)
        kept = kept[np.argsort(-sizes, kind="stable")]
        if sizes.min() >= max(1, min_share * len(divergences)):
            return kept
        kept = kept[:-1]


def _markers(found: np.ndarray, sizes: np.ndarray, by_chance: np.ndarray) -> list[np.ndarray]:
    """The words most drawn to each sense by G², against the other senses and as many random contexts."""
    total = sizes.sum()
    table = found, found.sum(axis=0) + np.minimum(by_chance, total), sizes[:, None], 2 * total
    scores = log_likelihood(*table) * (excess(*table) > 0) * (found >= np.minimum(sizes, 2)[:, None])
    return [np.argsort(-row, kind="stable")[: min(_MARKERS, np.count_nonzero(row))] for row in scores]


def _clearest(divergences: np.ndarray, members: np.ndarray, n_words: np.ndarray) -> list[np.ndarray]:
    """The contexts in which a sense leads the others most, and by the most words."""
    leads = (divergences.mean(axis=1) - divergences.min(axis=1) + 1e-6) * np.sqrt(n_words)
    order = np.argsort(-leads, kind="stable")
    return [order[member[order] > 0][:_EXAMPLES] for member in members.T]
