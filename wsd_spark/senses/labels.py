"""What lets a reader name a sense: the words that mark it, its substitutes and its typical contexts."""

import numpy as np
from numba import njit

from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import unit

_MARKERS, _SUBSTITUTES, _EXAMPLES = 10, 6, 5
_SUBSTITUTE_WORDS = 15_000  # rarer words make poor labels
_SUBSTITUTE_CANDIDATES = 1500
_TOPIC_WEIGHT = 2.4  # beside four cosines of frames; more gives words that are related but do not fit
_EXAMPLE_CANDIDATES = 40
_EXAMPLE_OVERLAP = 0.4  # the share of its words that an example may have in common with an earlier one


def word_counts(contexts: Contexts, members: np.ndarray, *, least: int) -> tuple[np.ndarray, np.ndarray]:
    """The content words that at least so many contexts hold, and how many of each group hold them.

    The target's own forms are left out.
    """
    is_counted = contexts.space.weights > 0
    is_counted[contexts.words[:, REACH]] = False
    groups = np.where(members.any(axis=1), members.argmax(axis=1), -1)
    return _count_words(contexts.words, groups, members.shape[1], is_counted, least)


@njit(cache=True)
def _count_words(
    windows: np.ndarray, groups: np.ndarray, n_groups: int, is_counted: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray]:
    totals, last_rows = np.zeros(len(is_counted), np.int32), np.full(len(is_counted), -1, np.int32)
    found, n_found = np.empty((windows.size, 2), np.int32), 0
    for row in np.flatnonzero(groups >= 0):
        for word in windows[row]:
            if is_counted[word] and last_rows[word] != row:  # a word counts once in a context
                last_rows[word], found[n_found, 0], found[n_found, 1] = row, word, groups[row]
                totals[word] += 1
                n_found += 1
    words, columns = np.flatnonzero(totals >= least), np.empty(len(is_counted), np.int32)
    columns[words] = np.arange(len(words))
    counts = np.zeros((n_groups, len(words)), np.int64)
    for at in range(n_found):
        if totals[found[at, 0]] >= least:
            counts[found[at, 1], columns[found[at, 0]]] += 1
    return words, counts


def marking_words(contexts: Contexts, members: np.ndarray) -> list[np.ndarray]:
    """For each sense, words that are in many of its contexts, and rare in the others and in the corpus."""
    space = contexts.space
    words, found = word_counts(contexts, members, least=2)
    sizes = members.sum(axis=0)[:, None]
    by_chance = space.frequencies[words] * (contexts.words >= 0).sum(axis=1).mean()
    in_others = (found.sum(axis=0) - found) / np.maximum(sizes.sum() - sizes, 1)
    # Discounting a context keeps out the words of a single story.
    scores = np.sqrt((found - 1).clip(0)) * np.log(
        (found + 0.5) / (sizes * (by_chance + in_others) + 0.5)
    ).clip(0)
    scores *= 0.3 + (unit(members.T @ contexts.topics) @ space.topic[words].T).clip(0)
    return [words[_best(row, _MARKERS)] for row in scores]


def substitute_fits(contexts: Contexts, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Words that are used like the target, and how well each fits each group's frames and topic."""
    space, (as_first, as_second) = contexts.space, _wanted_sides(contexts, members)
    [overall] = _frame_fits(contexts, as_first.mean(axis=0)[None], as_second.mean(axis=0)[None])
    words = _best(overall, _SUBSTITUTE_CANDIDATES)
    topics = _TOPIC_WEIGHT * unit(members.T @ contexts.topics)
    views = (space.first, as_first), (space.second, as_second), (space.topic, topics)
    return words, np.sum([table.take(words, axis=0) @ own.T for table, own in views], axis=0).T


def _wanted_sides(contexts: Contexts, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each group, the vectors ``first`` and ``second`` that a word in the target's place should have.

    The target's own vectors are those of its main sense, so they do little more than fix the kind of word.
    """
    space = contexts.space
    forms, counts = np.unique(contexts.words[:, REACH], return_counts=True)
    shares = (counts / len(contexts)).astype(np.float32)
    # A word fits after its left neighbours if it is the second word that they expect, and the reverse.
    before, after = map(unit, np.split(members.T @ contexts.frames, [space.first.shape[1]], axis=1))
    return shares @ space.first[forms] + after, shares @ space.second[forms] + before


def _frame_fits(contexts: Contexts, as_first: np.ndarray, as_second: np.ndarray) -> np.ndarray:
    """(groups, common words), positive but for stop words and the target, where it is 0."""
    space = contexts.space
    is_candidate = space.weights > 0
    is_candidate[contexts.words[:, REACH]] = False
    common = slice(min(len(space), _SUBSTITUTE_WORDS))
    fits = (space.first[common] @ as_first.T + space.second[common] @ as_second.T).T
    return np.asarray((fits - fits.min(initial=0) + 1) * is_candidate[common])


def substitutes(contexts: Contexts, members: np.ndarray) -> list[np.ndarray]:
    """For each sense, words that fit its frames and topic, and that are no forms of the target."""
    space, forms = contexts.space, np.unique(contexts.words[:, REACH])
    spellings = space.words.take(forms[forms >= 0]).to_pylist()
    fits, found = _frame_fits(contexts, *_wanted_sides(contexts, members)), []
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
