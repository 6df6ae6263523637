"""What some later uses of a word have in common that its earlier uses lacked, and examples that show it."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.senses.targets import content_words
from wsd_spark.text.tokens import BREAK, Tokenizer, Tokens

_MARKERS = 6
_LEAST_CONTEXTS = 3
_LEAST_G2 = 6.63  # p = 0.01
_TIMES_USUAL = 2


def contrast(
    later: Sequence[str],
    earlier: Sequence[str],
    tokenizer: Tokenizer,
    n_examples: int,
    usual: Mapping[str, float] | None = None,
) -> tuple[list[str], list[int]]:
    """The words that mark the ``later`` contexts, by G², and the numbers of those that show them best.

    A word that is no more common in them than is ``usual`` in the text of their time marks nothing.
    """
    if not later:
        return [], []
    tokens = tokenizer.tokenize([*later, *earlier])
    presence = _presence(tokens)
    candidates = presence[: len(later)].toarray()
    inside = candidates.sum(axis=0)
    table = inside, presence.sum(axis=0), len(later), presence.shape[0]
    scores = log_likelihood(*table) * (excess(*table) > 0) * (inside >= _LEAST_CONTEXTS)
    words = tokens.words.to_pylist()
    if usual:
        rising = np.flatnonzero(scores >= _LEAST_G2)
        expected = len(later) * np.array([usual.get(words[number], 0) for number in rising])
        scores[rising] *= inside[rising] > _TIMES_USUAL * expected
    scores *= np.isin(words, content_words(tokens.words, scores < _LEAST_G2))
    markers = np.argsort(-scores, kind="stable")[: min(_MARKERS, np.count_nonzero(scores))]

    examples: list[int] = []
    for _ in range(min(n_examples, len(later))):
        worth = candidates @ scores
        worth[examples] = -1
        examples.append(int(worth.argmax()))
        scores = scores * (1 - candidates[examples[-1]])  # the next one should show something else
    return tokens.words.take(markers).to_pylist(), examples


def usual_words(contexts: Sequence[str], tokenizer: Tokenizer) -> dict[str, float]:
    """The share of ``contexts`` that each word is in."""
    tokens = tokenizer.tokenize(contexts)
    shares = _presence(tokens).sum(axis=0) / max(len(contexts), 1)
    return dict(zip(tokens.words.to_pylist(), shares.tolist(), strict=True))


def _presence(tokens: Tokens) -> sparse.csr_array:
    """(texts, words), with a 1 where a text has a word."""
    places = np.flatnonzero(tokens.ids != BREAK)
    entries = np.ones(len(places)), (tokens.locate(places)[0], tokens.ids[places])
    return sparse.csr_array(entries, (len(tokens.text_offsets) - 1, len(tokens.words))).sign()
