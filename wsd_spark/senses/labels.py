"""What lets a reader name a sense: the words that mark it, its substitutes and its typical contexts."""

import numpy as np

from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import unit

_MARKERS, _SUBSTITUTES, _EXAMPLES = 10, 6, 5
_SUBSTITUTE_WORDS = 15_000  # rarer words make poor labels
_SUBSTITUTE_CANDIDATES = 1000
_TOPIC_WEIGHT = 2.4  # beside four cosines of frames; more gives words that are related but do not fit
_EXAMPLE_CANDIDATES = 40
_EXAMPLE_OVERLAP = 0.4  # the share of its words that an example may have in common with an earlier one


def marking_words(contexts: Contexts, members: np.ndarray) -> list[np.ndarray]:
    """For each sense, words that are in many of its contexts, and rare in the others and in the corpus."""
    space = contexts.space
    ranked = np.sort(np.where(space.weights[contexts.words] > 0, contexts.words, -1), axis=1)
    ranked[:, 1:][ranked[:, 1:] == ranked[:, :-1]] = -1  # a word counts once in a context
    words = np.flatnonzero(np.bincount(ranked[members.any(axis=1)].ravel() + 1)[1:] > 1)
    columns = np.full(len(space) + 1, len(words))  # the last is for all other words
    columns[words] = np.arange(len(words))
    cells = columns[ranked]
    found = np.array(
        [np.bincount(cells[own > 0].ravel(), minlength=len(words) + 1)[:-1] for own in members.T]
    )
    sizes = members.sum(axis=0)[:, None]
    by_chance = space.frequencies[words] * (contexts.words >= 0).sum(axis=1).mean()
    in_others = (found.sum(axis=0) - found) / np.maximum(sizes.sum() - sizes, 1)
    # Discounting a context keeps out the words of a single story.
    scores = np.sqrt((found - 1).clip(0)) * np.log(
        (found + 0.5) / (sizes * (by_chance + in_others) + 0.5)
    ).clip(0)
    scores *= 0.3 + (unit(members.T @ contexts.topics) @ space.topic[words].T).clip(0)
    scores[:, np.isin(words, contexts.words[:, REACH])] = 0
    return [words[_best(row, _MARKERS)] for row in scores]


def substitutes(contexts: Contexts, members: np.ndarray) -> list[np.ndarray]:
    """For each sense, words that are used like the target and that fit the sense's frames and topic.

    The target's own vectors are those of its main sense, so they do little more than fix the kind of word.
    """
    space = contexts.space
    forms, counts = np.unique(contexts.words[:, REACH], return_counts=True)
    shares = (counts / len(contexts)).astype(np.float32)
    first, second = space.first[:-1][:_SUBSTITUTE_WORDS], space.second[:-1][:_SUBSTITUTE_WORDS]
    # A word fits after its left neighbours if it is the second word that they expect, and the reverse.
    before, after = map(unit, np.split(members.T @ contexts.frames, [first.shape[1]], axis=1))
    sides = zip(shares @ space.first[forms] + after, shares @ space.second[forms] + before, strict=True)
    # A sense at a time, since BLAS copies a matrix before it multiplies that by another.
    fits = ((first @ left + second @ right) * (space.weights[: len(first)] > 0) for left, right in sides)
    spellings = space.words.take(forms[forms >= 0]).to_pylist()
    found = []
    for fit, topic in zip(fits, unit(members.T @ contexts.topics), strict=True):
        words = _best(fit, _SUBSTITUTE_CANDIDATES)
        words = words[_best(fit[words] + _TOPIC_WEIGHT * (space.topic[words] @ topic), 3 * _SUBSTITUTES)]
        is_other = [not _is_form_of(word, spellings) for word in space.words.take(words).to_pylist()]
        found.append(words[np.array(is_other, bool)][:_SUBSTITUTES])
    return found


def typical_rows(contexts: Contexts, members: np.ndarray) -> list[np.ndarray]:
    """For each sense, contexts near its centre and far from the others', of which no two are near copies."""
    centres = unit(members.T @ contexts.vectors)
    fits = contexts.vectors @ (centres - 0.5 * centres.mean(axis=0)).T
    examples = []
    for fit, member in zip(fits.T, members.T, strict=True):
        chosen: dict[int, set[int]] = {}
        for row in _best((fit - fit.min() + 1) * member, _EXAMPLE_CANDIDATES):
            window = contexts.words[row]
            words = set(window[contexts.space.weights[window] > 0].tolist())
            if all(len(words & other) < _EXAMPLE_OVERLAP * len(words) for other in chosen.values()):
                chosen[row] = words
            if len(chosen) == _EXAMPLES:
                break
        examples.append(np.array(list(chosen), np.int32))
    return examples


def _is_form_of(word: str, forms: list[str]) -> bool:
    """Whether the word is one of ``forms`` with at most a short ending more or less."""
    pairs = (sorted((word, form), key=len) for form in forms)
    return any(
        long.startswith(short) and len(long) - len(short) < min(len(short), 4) for short, long in pairs
    )


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest positive scores, from the highest down."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else 0
    places = np.flatnonzero((scores > 0) & (scores >= least))
    return places[np.argsort(-scores[places], kind="stable")[:count]].astype(np.int32)
