"""A use of a word as three strings, which need no corpus: the text to its left, the match, and the rest.

A passage is longer than the window that a tagger reads. One with an empty match is a definition.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.lemmas import lemma_target
from wsd_spark.senses.space import WordSpace, unit
from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import Tokenizer, renumber
from wsd_spark.text.word_index import WordIndex

PASSAGES = pa.schema(dict.fromkeys(["left", "match", "right"], pa.string()))

_CHARACTERS_EACH_SIDE = 250


def cut_passages(
    texts: Sequence[str], numbers: Sequence[int], starts: Sequence[int], ends: Sequence[int]
) -> pa.Table:
    """The passage around each ``texts[number][start:end]``, within its line."""
    columns: tuple[list[str], ...] = [], [], []
    for number, start, end in zip(numbers, starts, ends, strict=True):
        text = texts[number]
        columns[0].append(text[max(0, start - _CHARACTERS_EACH_SIDE) : start].rpartition("\n")[2])
        columns[1].append(text[start:end])
        columns[2].append(text[end : end + _CHARACTERS_EACH_SIDE].partition("\n")[0])
    return pa.table(list(columns), schema=PASSAGES)


def as_shown(passages: pa.Table) -> pa.Table:
    """Shortened to what a concordance has."""
    rows = []
    for left, match, right in zip(*passages.select(PASSAGES.names).to_pydict().values(), strict=True):
        left, right = surroundings(left + match + right, len(left), len(left) + len(match))
        rows.append({"left": left, "match": match, "right": right})
    return pa.Table.from_pylist(rows, PASSAGES)


def identities(passages: pa.Table) -> np.ndarray:
    """A uint64 hash of each passage as a concordance shows it, without spaces and punctuation."""
    joined = pc.binary_join_element_wise(*as_shown(passages).columns, "\n")
    letters = pc.replace_substring_regex(pc.utf8_normalize(joined, "NFD"), r"[^\pL\pN\n]+", "").cast(
        pa.binary()
    )
    return np.fromiter(map(xxhash.xxh3_64_intdigest, letters.to_pylist()), np.uint64, len(passages))


@dataclass(frozen=True)
class PassageReader:
    """Sees passages as the default method sees contexts."""

    tokenizer: Tokenizer
    space: WordSpace

    def contexts(self, passages: pa.Table, word: str) -> Contexts:
        """A definition is read as the words after ``word``. It has a topic, and no frame."""
        is_definition = pc.equal(passages["match"], "")
        match = pc.if_else(is_definition, f"{word[:-2] if lemma_target(word) else word} ", passages["match"])
        tokens = self.tokenizer.tokenize(
            pc.binary_join_element_wise(passages["left"], match, passages["right"], "")
        )
        origins = tokens.text_offsets[:-1] + pc.binary_length(passages["left"]).to_numpy()
        firsts = np.searchsorted(tokens.ends, origins, side="right")
        stops = np.searchsorted(tokens.starts, origins + pc.binary_length(match).to_numpy())
        ids = renumber(tokens.ids, tokens.words, self._index)
        found = Contexts.around(ids, firsts, np.maximum(stops, firsts + 1), self.space, token_marks(tokens))
        rows = np.flatnonzero(is_definition.to_numpy())
        found.vectors[rows, self.space.topic.shape[1] :] = 0
        found.vectors[rows] = unit(found.vectors[rows])
        return found

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.space.words)
