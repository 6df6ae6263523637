"""Tags as places in a stream of tokens."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import Tokenizer, Tokens


@dataclass(frozen=True)
class TaggedTokens:
    """The lines that hold tags. Tag i runs from token ``firsts[i]`` to ``lasts[i]``."""

    tokens: Tokens
    firsts: np.ndarray
    lasts: np.ndarray

    @classmethod
    def of(
        cls, texts: pa.Array, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray, tokenizer: Tokenizer
    ) -> Self:
        """Tag i is ``texts[rows[i]][starts[i]:ends[i]]``."""
        lines = pc.split_pattern(texts, "\n")
        lengths = pc.utf8_length(lines.values).to_numpy().astype(np.int64) + 1
        line_starts = np.cumsum(lengths) - lengths
        origins = line_starts[lines.offsets.to_numpy()[rows]]
        homes = np.searchsorted(line_starts, origins + starts, side="right") - 1
        is_read = np.bincount(homes, minlength=len(lengths)) > 0
        origins -= np.cumsum(lengths * ~is_read)[homes]

        tokens = tokenizer.tokenize(lines.values.filter(is_read))
        first_bytes, end_bytes = byte_offsets(tokens.data, origins + starts, origins + ends)
        firsts = np.searchsorted(tokens.ends, first_bytes.astype(np.uint32), side="right")
        lasts = np.searchsorted(tokens.starts, end_bytes.astype(np.uint32)) - 1
        return cls(tokens, firsts, np.maximum(firsts, lasts))

    @cached_property
    def marks(self) -> np.ndarray:
        return token_marks(self.tokens)


def byte_offsets(data: np.ndarray, *characters: np.ndarray) -> list[np.ndarray]:
    """Where the characters with these numbers start in UTF-8 ``data``."""
    within = np.flatnonzero(data.view(np.int8) < -64)  # the bytes that begin no character
    characters_before = within - np.arange(len(within))
    return [numbers + np.searchsorted(characters_before, numbers, side="right") for numbers in characters]
