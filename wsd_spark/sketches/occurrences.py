"""Tags as places in a stream of tokens."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.selection import count_below
from wsd_spark.text.characters import byte_offsets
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
        homes = count_below(line_starts[1:] - 1, origins + starts)
        is_read = np.bincount(homes, minlength=len(lengths)) > 0
        origins -= np.cumsum(lengths * ~is_read)[homes]

        tokens = tokenizer.tokenize(lines.values.filter(is_read))
        first_bytes, end_bytes = byte_offsets(tokens.data, origins + starts, origins + ends)
        firsts = count_below(tokens.ends, first_bytes + 1)
        lasts = count_below(tokens.starts, end_bytes) - 1
        return cls(tokens, firsts, np.maximum(firsts, lasts))

    @cached_property
    def marks(self) -> np.ndarray:
        return token_marks(self.tokens)
