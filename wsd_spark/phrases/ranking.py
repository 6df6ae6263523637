"""Ranks multi-word terms. A term is used by itself, in many places, and its words are drawn to each other."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.phrases.candidates import LONGEST, USES, PhraseUses, hashed

PHRASES = pa.schema({"phrase": pa.string(), "count": pa.int64(), "score": pa.float64()})

_FRAGMENT = 0.8  # the share of its occurrences that lie within one longer candidate
_LEAST_FREE = 0.1  # the share of its occurrences that have no content word beside them
# Rounded from a search for the best first thousand of Wikipedia, against WordNet and the titles of articles.
_WEIGHTS = {
    "count": 1.0,
    "free": 0.5,
    "share of first word": 0.8,
    "share of last word": 0.3,
    "repeated in a line": 1.5,
    "hyphenated": -3.5,
    "capitals": -1.25,
    "words": -1.5,
    "plural": -4.5,
    "last word opens others": -0.5,
}


def rank_phrases(uses: PhraseUses, words: pa.Array, frequencies: np.ndarray, least: int) -> pa.Table:
    """The table `phrases`, the best first. ``words`` and ``frequencies`` are the vocabulary."""
    is_listed = uses.counts[0] >= least
    ids, counts = uses.words[is_listed], dict(zip(USES, uses.counts[:, is_listed], strict=True))
    total, lengths = counts["count"], (ids >= 0).sum(axis=1)
    nested = _in_longer(ids, lengths, total)
    is_term = (nested < _FRAGMENT * total) & (counts["free"] >= _LEAST_FREE * total)
    firsts, lasts = ids[:, 0], ids[np.arange(len(ids)), lengths - 1]
    names = (words.take(pa.array(column, mask=column < 0)).cast(pa.string()) for column in ids.T)
    phrases = pc.binary_join_element_wise(*names, " ", null_handling="skip")
    opened, closed = (np.bincount(ends[is_term], minlength=len(words))[lasts] + 1 for ends in (firsts, lasts))
    cues = {
        "count": np.log2(total),
        "free": np.log2((counts["free"] + 1) / (total + 1)),
        "share of first word": np.log2(total / frequencies[firsts]),
        "share of last word": np.log2(total / frequencies[lasts]),
        "repeated in a line": np.log2(total / counts["lines"]),
        "hyphenated": counts["hyphenated"] / total,
        "capitals": counts["capitals"] / total,
        "words": lengths - 2,
        "plural": _is_plural(phrases, phrases.filter(is_term)),
        "last word opens others": np.log2(opened / closed),
    }
    scores = np.sum([weight * cues[name] for name, weight in _WEIGHTS.items()], axis=0)
    table = pa.table([phrases, total, scores], schema=PHRASES).filter(is_term)
    return table.sort_by([("score", "descending"), ("phrase", "ascending")])


def _is_plural(phrases: pa.Array, terms: pa.Array) -> np.ndarray:
    """Whether each is one of the ``terms`` with -s or -es."""
    plurals = [pc.binary_join_element_wise(terms, ending, "") for ending in ("s", "es")]
    return np.array(pc.is_in(phrases, pa.concat_arrays(plurals)))


def _in_longer(ids: np.ndarray, lengths: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each candidate, the highest count of a longer one that holds it."""
    keys, nested = np.zeros(len(ids), np.uint64), np.zeros(len(ids), np.int64)
    for length in range(2, LONGEST + 1):
        keys[lengths == length] = hashed(list(ids[lengths == length, :length].T))
    for length in range(2, LONGEST):
        for start in range(LONGEST - length + 1):
            longer = np.flatnonzero(lengths >= max(start, 1) + length)
            parts = hashed(list(ids[longer, start : start + length].T))
            found = pc.index_in(pa.array(parts), pa.array(keys)).fill_null(-1).to_numpy()
            np.maximum.at(nested, found[found >= 0], counts[longer[found >= 0]])
    return nested
