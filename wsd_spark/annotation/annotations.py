"""Lemmas, parts of speech and dependencies of some texts, as flat arrays with an element for each token.

The same data as an Arrow table, a row for each text, is what a store keeps. Either takes under 60 bytes
a token.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import ranges

# The tags of Universal Dependencies. Any other is taken for the last.
PARTS_OF_SPEECH = (
    *("NOUN", "VERB", "ADJ", "ADV", "PROPN", "AUX", "ADP", "PRON", "DET"),
    *("CCONJ", "SCONJ", "PART", "NUM", "INTJ", "PUNCT", "SYM", "X"),
)
NOUN, VERB, ADJ, ADV, PROPN, AUX, ADP, PRON = range(8)
# In "bank.n" a letter stands for the part of speech. A name is a noun; a tag without a letter has -1.
LETTERS = "nvar"
LETTER_OF_POS = np.full(len(PARTS_OF_SPEECH), -1, np.int8)
LETTER_OF_POS[[NOUN, PROPN, VERB, ADJ, ADV]] = 0, 0, 1, 2, 3

# What a token is the first of. A context is a line of the text, and no sentence runs past its end.
NOTHING, SENTENCE, CONTEXT = range(3)

TOKEN_COLUMNS = pa.schema(
    {
        "start": pa.int32(),
        "end": pa.int32(),
        "lemma": pa.string(),
        "pos": pa.string(),
        "head": pa.int32(),
        "relation": pa.string(),
        "opens": pa.int8(),
    }
)
SCHEMA = pa.schema({column.name: pa.list_(column.type) for column in TOKEN_COLUMNS})


@dataclass(frozen=True)
class Annotations:
    """The tokens of some texts, in order, with punctuation and without white space."""

    text_bounds: np.ndarray  # text i has the tokens text_bounds[i] .. text_bounds[i + 1]
    starts: np.ndarray  # the token is text[start:end], in characters
    ends: np.ndarray
    lemma_ids: np.ndarray  # positions in `lemmas`
    lemmas: pa.Array  # distinct, and spelled as words are, in lower case
    pos: np.ndarray  # positions in PARTS_OF_SPEECH
    head_offsets: np.ndarray  # from the token to its head; 0 for a root
    relation_ids: np.ndarray  # positions in `relations`
    relations: pa.Array  # as the parser or the treebank names them
    opens: np.ndarray  # NOTHING, SENTENCE or CONTEXT

    def __len__(self) -> int:
        """The number of texts."""
        return len(self.text_bounds) - 1

    @cached_property
    def heads(self) -> np.ndarray:
        """The position of each token's head; a root has its own."""
        return np.arange(len(self.head_offsets)) + self.head_offsets

    def texts_of(self, positions: np.ndarray) -> np.ndarray:
        """The number of the text that each of these tokens is in."""
        return np.searchsorted(self.text_bounds, positions, side="right") - 1

    def find(self, texts: np.ndarray, characters: np.ndarray) -> np.ndarray:
        """The position of the first token that holds each character of each text, or -1."""
        if not len(self.ends):
            return np.full(len(texts), -1)
        origins = np.repeat(np.arange(len(self), dtype=np.int64) << 32, np.diff(self.text_bounds))
        wanted = (np.asarray(texts, np.int64) << 32) + characters
        found = np.minimum(np.searchsorted(origins + self.ends, wanted, side="right"), len(origins) - 1)
        offsets = wanted - origins[found]
        return np.where((self.starts[found] <= offsets) & (offsets < self.ends[found]), found, -1)

    def take(self, texts: np.ndarray) -> "Annotations":
        """The annotations of these texts, in this order. Lemmas and relations keep their ids."""
        sizes = np.diff(self.text_bounds)[texts]
        kept = ranges(self.text_bounds[texts], sizes)
        return Annotations(
            np.append(0, np.cumsum(sizes)),
            self.starts[kept],
            self.ends[kept],
            self.lemma_ids[kept],
            self.lemmas,
            self.pos[kept],
            self.head_offsets[kept],
            self.relation_ids[kept],
            self.relations,
            self.opens[kept],
        )

    def to_table(self) -> pa.Table:
        """A row of `SCHEMA` for each text."""
        columns = [
            self.starts,
            self.ends,
            self.lemmas.take(self.lemma_ids),
            pa.array(PARTS_OF_SPEECH).take(self.pos),
            self.head_offsets,
            self.relations.take(self.relation_ids),
            self.opens,
        ]
        return group_tokens(pa.table(columns, schema=TOKEN_COLUMNS), self.text_bounds)

    @classmethod
    def from_table(cls, table: pa.Table) -> "Annotations":
        """From the columns of `SCHEMA`. Lemmas and relations are numbered in the order they appear in."""
        flat = {name: pc.list_flatten(table[name]) for name in SCHEMA.names}
        sizes = pc.list_value_length(table["start"]).to_numpy()
        pos = pc.index_in(flat["pos"], pa.array(PARTS_OF_SPEECH)).fill_null(len(PARTS_OF_SPEECH) - 1)
        return cls(
            np.append(0, np.cumsum(sizes, dtype=np.int64)),
            flat["start"].to_numpy(),
            flat["end"].to_numpy(),
            *_numbered(flat["lemma"]),
            pos.cast(pa.int8()).to_numpy(),
            flat["head"].to_numpy(),
            *_numbered(flat["relation"]),
            flat["opens"].to_numpy(),
        )

    @classmethod
    def concatenate(cls, parts: Iterable["Annotations"]) -> "Annotations":
        """The texts of all parts, with lemmas and relations numbered afresh."""
        return cls.from_table(pa.concat_tables([SCHEMA.empty_table(), *(part.to_table() for part in parts)]))


def group_tokens(tokens: pa.Table, text_bounds: np.ndarray) -> pa.Table:
    """From a row for each token to a row for each text."""
    offsets = pa.array(text_bounds, pa.int32())
    lists = [pa.ListArray.from_arrays(offsets, tokens[name].combine_chunks()) for name in SCHEMA.names]
    return pa.table(lists, schema=SCHEMA)


def _numbered(strings: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    distinct = pc.unique(strings)
    return pc.index_in(strings, distinct).to_numpy(), distinct
