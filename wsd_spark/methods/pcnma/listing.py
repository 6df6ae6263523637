"""What users read of the model: the latent dimensions, and the rows of the table `senses`."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa

from wsd_spark.methods.pcnma.candidates import Candidates
from wsd_spark.methods.pcnma.factors import LatentModel
from wsd_spark.methods.pcnma.lexicon import Lexicon
from wsd_spark.methods.pcnma.usage import Usage, WordSenses

_LISTED = 12


def dimension_rows(lexicon: Lexicon, models: Mapping[str, LatentModel]) -> Iterator[dict]:
    """A row for each dimension of each part of speech, with what is most typical of it."""
    for letter, (factors, *_) in models.items():
        words = lexicon.words[letter]
        columns = {
            "words": (lexicon.terms.take(words), factors.words * lexicon.counts[words, None]),
            "context_words": (lexicon.terms, factors.context_words),
            "dependencies": (lexicon.features[letter], factors.features),
        }
        typical = {name: (names, _typical(weights)) for name, (names, weights) in columns.items()}
        for dimension in range(factors.words.shape[1]):
            lists = {name: names.take(best[dimension]).to_pylist() for name, (names, best) in typical.items()}
            yield {"dimension": _name(letter, dimension), **lists}


def sense_rows(lexicon: Lexicon, word: WordSenses, candidates: Candidates, usage: Usage) -> Iterator[dict]:
    """Counts are estimates, and examples are as ``usage`` has them."""
    name = lexicon.terms[word.term].as_py()
    for sense, candidate in enumerate(usage.candidates):
        yield {
            "word": name,
            "sense": sense + 1,
            "count": round(word.shares[sense] * lexicon.counts[word.term]),
            "label": _lemmas(lexicon.terms.take(usage.markers[sense])),
            "examples": usage.examples[sense],
            "substitutes": _lemmas(lexicon.terms.take(candidates.members[candidate])),
            "branch": "",
            "dimension": _name(name[-1], candidates.dimensions[candidate]),
        }


def _typical(weights: np.ndarray) -> np.ndarray:
    """The rows that add most to each column's divergence from the mean column, so not those common to all."""
    shares = weights.astype(np.float64) / weights.sum(axis=0)
    scores = shares * np.log(shares / shares.mean(axis=1, keepdims=True))
    return np.argsort(-scores.T, axis=1, kind="stable")[:, :_LISTED]


def _name(letter: str, dimension: int) -> str:
    return f"{letter}{dimension + 1}"


def _lemmas(terms: pa.Array) -> str:
    return ", ".join(dict.fromkeys(term[:-2] for term in terms.to_pylist()))
