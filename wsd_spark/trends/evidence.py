"""What some later uses of a word have in common that its earlier uses lacked, and examples that show it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from wsd_spark.counts.likelihood import excess, log_likelihood
from wsd_spark.senses.targets import content_words
from wsd_spark.text.tokens import BREAK, Tokenizer

_MARKERS = 6
_LEAST_CONTEXTS = 3
_LEAST_G2 = 6.63  # p = 0.01


def contrast(
    later: Sequence[str], earlier: Sequence[str], tokenizer: Tokenizer, n_examples: int
) -> tuple[list[str], list[int]]:
    """The words that mark the ``later`` contexts, by G², and the numbers of those that show them best."""
    if not later:
        return [], []
    tokens = tokenizer.tokenize([*later, *earlier])
    places = np.flatnonzero(tokens.ids != BREAK)
    shape = len(later) + len(earlier), len(tokens.words)
    entries = np.ones(len(places)), (tokens.locate(places)[0], tokens.ids[places])
    presence = sparse.csr_array(entries, shape).sign()
    candidates = presence[: len(later)].toarray()
    inside = candidates.sum(axis=0)
    table = inside, presence.sum(axis=0), len(later), shape[0]
    scores = log_likelihood(*table) * (excess(*table) > 0) * (inside >= _LEAST_CONTEXTS)
    scores *= np.isin(tokens.words.to_pylist(), content_words(tokens.words, scores < _LEAST_G2))
    markers = np.argsort(-scores, kind="stable")[: min(_MARKERS, np.count_nonzero(scores))]

    examples: list[int] = []
    for _ in range(min(n_examples, len(later))):
        worth = candidates @ scores
        worth[examples] = -1
        examples.append(int(worth.argmax()))
        scores = scores * (1 - candidates[examples[-1]])  # the next one should show something else
    return tokens.words.take(markers).to_pylist(), examples
