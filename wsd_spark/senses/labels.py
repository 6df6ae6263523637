"""What lets a reader name a sense: the words that mark it, and its typical contexts."""

import numpy as np

from wsd_spark.senses.groups import Groups
from wsd_spark.senses.space import unit

_MARKERS, _EXAMPLES = 10, 5
_UNRELATED = 0.3  # added to a word's cosine with the sense's topic, to give its weight
_EXAMPLE_CANDIDATES = 40
_EXAMPLE_OVERLAP = 0.4  # the share of its words that an example may have in common with an earlier one


def marking_words(senses: Groups) -> list[np.ndarray]:
    """For each sense, words that are in many of its contexts, and rare in the others and in the corpus."""
    contexts, space = senses.contexts, senses.contexts.space
    (words, found), sizes = senses.word_counts(least=2), senses.sizes[:, None].astype(np.float32)
    by_chance = space.frequencies[words] * (np.count_nonzero(contexts.words >= 0) / len(contexts))
    in_others = (found.sum(axis=0) - found) / np.maximum(sizes.sum() - sizes, 1)
    surprises = np.log((found + 0.5) / (sizes * (by_chance + in_others) + 0.5)).clip(0)
    markers = []
    # Discounting a context keeps out the words of a single story.
    for scores, topic in zip(np.sqrt((found - 1).clip(0)) * surprises, senses.topics, strict=True):
        least = scores[_best(scores, _MARKERS)].min(initial=scores.max(initial=0))
        hopeful = np.flatnonzero(scores * (1 + _UNRELATED) >= least * _UNRELATED)
        weights = _UNRELATED + (space.topic[words[hopeful]] @ topic).clip(0)
        markers.append(words[hopeful[_best(scores[hopeful] * weights, _MARKERS)]])
    return markers


def typical_rows(senses: Groups) -> list[np.ndarray]:
    """For each sense, contexts near its centre and far from the others', of which no two are near copies."""
    contexts, centres, examples = senses.contexts, unit(senses.sums), []
    for sense, fit in enumerate((centres - 0.5 * centres.mean(axis=0)) @ contexts.vectors.T):
        chosen: dict[int, set[int]] = {}
        for row in _best((fit - fit.min() + 1) * (senses.labels == sense), _EXAMPLE_CANDIDATES):
            window = contexts.words[row]
            words = set(window[contexts.space.weights[window] > 0].tolist())
            if all(len(words & other) < _EXAMPLE_OVERLAP * len(words) for other in chosen.values()):
                chosen[row] = words
            if len(chosen) == _EXAMPLES:
                break
        examples.append(np.array(list(chosen), np.int32))
    return examples


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest positive scores, from the highest down."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]].astype(np.int32)
