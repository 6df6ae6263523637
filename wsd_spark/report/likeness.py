"""How alike a word's lines are, judged by their own words, so that it serves the senses of any method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd_spark.clustering.similarity import unit_rows
from wsd_spark.text.tokens import BREAK, Tokenizer, Tokens
from wsd_spark.text.word_index import MISSING, WordIndex

_NEIGHBOUR_WEIGHT = 0.05  # on Reuters, 0.1 parts senses best with word vectors, and 0.03 without
_FAR = 10  # the distance of every word in a text without a target


@dataclass(frozen=True)
class LineComparer:
    """With ``vectors``, a row for each of ``words``, lines are alike also by related words."""

    tokenizer: Tokenizer
    words: pa.Array | None = None
    vectors: np.ndarray | None = None

    def likeness(self, lines: pa.Table) -> np.ndarray:
        """Float32 (n, n): the cosine of two lines' words, and a little for equal words by the target."""
        n = len(lines)
        tokens = self.tokenizer.tokenize(pa.chunked_array(lines["left"].chunks + lines["right"].chunks))
        ids, sides, distances = _around_targets(tokens, pc.not_equal(lines["match"], "").to_numpy())
        bags = sparse.csr_array((distances**-0.5, (sides % n, ids)), (n, len(tokens.words)), np.float32)
        bags.data *= np.log((n + 1) / np.bincount(bags.indices)[bags.indices])  # inverse line frequency
        vectors = bags if self.vectors is None else self._in_space(bags, tokens.words)
        products = vectors @ vectors.T
        likeness = products.toarray() if sparse.issparse(products) else products
        lengths = np.sqrt(likeness.diagonal()).clip(1e-9)
        likeness /= lengths * lengths[:, None]

        neighbours = -1 - np.arange(2 * n)  # a missing neighbour equals no other
        neighbours[sides[distances == 1]] = ids[distances == 1]
        for side in neighbours.reshape(2, n):
            likeness += (side[:, None] == side) * np.float32(_NEIGHBOUR_WEIGHT)
        return likeness

    def _in_space(self, bags: sparse.csr_array, words: pa.Array) -> np.ndarray:
        rows = self._index.find(words)[bags.indices]
        known = bags.data * (rows != MISSING), rows.clip(0), bags.indptr
        return sparse.csr_array(known, (bags.shape[0], len(self._space))) @ self._space

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.words)

    @cached_property
    def _space(self) -> np.ndarray:
        """Unit vectors without the direction that all words share."""
        space = unit_rows(self.vectors)
        common = unit_rows(space.mean(axis=0, keepdims=True))
        space -= (space @ common.T) * common
        return space


def _around_targets(tokens: Tokens, has_target: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's id, side and distance from the target. Sides count n left contexts, then n right ones."""
    n, places = len(has_target), np.flatnonzero(tokens.ids != BREAK)
    sides = np.searchsorted(tokens.text_bounds, places, side="right") - 1
    bounds, order = np.searchsorted(sides, np.arange(2 * n + 1)), np.arange(len(places))
    distances = np.where(sides < n, bounds[sides + 1] - order, order - bounds[sides] + 1)
    return tokens.ids[places], sides, np.where(has_target[sides % n], distances, _FAR)
