"""How alike a word's lines are, judged by their own words, so that it serves the senses of any method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd_spark.clustering.similarity import unit_rows
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.text.word_index import MISSING, WordIndex

_NEIGHBOUR_WEIGHT = 0.05  # on Reuters, 0.1 parts senses best with word vectors, and 0.03 without
_FAR = 10  # the distance of every word in a text without a target
_WORDS_AT_A_TIME = 100  # since a call of the tokenizer costs as much as a word's lines


@dataclass(frozen=True)
class LineComparer:
    """With ``vectors``, a row for each of ``words``, lines are alike also by related words."""

    tokenizer: Tokenizer
    words: pa.Array | None = None
    vectors: np.ndarray | None = None

    def likenesses(self, concordances: Sequence[pa.Table]) -> Iterator[np.ndarray]:
        """For each, float32 (n, n): the cosine of two lines' words, and a little for equal neighbours."""
        for first in range(0, len(concordances), _WORDS_AT_A_TIME):
            own = concordances[first : first + _WORDS_AT_A_TIME]
            texts = [chunk for lines in own for side in ("left", "right") for chunk in lines[side].chunks]
            tokens = self.tokenizer.tokenize(pa.chunked_array(texts, pa.string()))
            rows, start = None if self.vectors is None else self._index.find(tokens.words), 0
            for lines in own:
                bounds = tokens.text_bounds[start : (start := start + 2 * len(lines)) + 1]
                has_target = pc.not_equal(lines["match"], "").to_numpy()
                yield self._likeness(len(lines), *_around_targets(tokens.ids, bounds, has_target), rows)

    def _likeness(
        self, n: int, ids: np.ndarray, sides: np.ndarray, distances: np.ndarray, rows: np.ndarray | None
    ) -> np.ndarray:
        """``rows`` are those of the words' vectors."""
        words, ids = np.unique(ids, return_inverse=True)
        bags = sparse.csr_array((distances**-0.5, (sides % n, ids)), (n, len(words)), np.float32)
        bags.data *= np.log((n + 1) / np.bincount(bags.indices)[bags.indices])  # inverse line frequency
        vectors = bags if rows is None else self._in_space(bags, rows[words])
        products = vectors @ vectors.T
        likeness = products.toarray() if sparse.issparse(products) else products
        lengths = np.sqrt(likeness.diagonal()).clip(1e-9)
        likeness /= lengths * lengths[:, None]

        neighbours = -1 - np.arange(2 * n)  # a missing neighbour equals no other
        neighbours[sides[distances == 1]] = ids[distances == 1]
        for side in neighbours.reshape(2, n):
            likeness += (side[:, None] == side) * np.float32(_NEIGHBOUR_WEIGHT)
        return likeness

    def _in_space(self, bags: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
        rows = rows[bags.indices]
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


def _around_targets(
    ids: np.ndarray, bounds: np.ndarray, has_target: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's id, side and distance from the target. Sides count n left contexts, then n right ones."""
    n, places = len(has_target), bounds[0] + np.flatnonzero(ids[bounds[0] : bounds[-1]] != BREAK)
    sides = np.searchsorted(bounds, places, side="right") - 1
    bounds, order = np.searchsorted(sides, np.arange(2 * n + 1)), np.arange(len(places))
    distances = np.where(sides < n, bounds[sides + 1] - order, order - bounds[sides] + 1)
    return ids[places], sides, np.where(has_target[sides % n], distances, _FAR)
