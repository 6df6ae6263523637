"""Tags as places in a stream of tokens."""

from dataclasses import dataclass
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
    marks: np.ndarray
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
        within = np.flatnonzero(tokens.data.view(np.int8) < -64)  # the bytes that begin no character
        characters_before = within - np.arange(len(within))

        def byte_of(characters: np.ndarray) -> np.ndarray:
            return (characters + np.searchsorted(characters_before, characters, side="right")).astype(
                np.uint32
            )

        firsts = np.searchsorted(tokens.ends, byte_of(origins + starts), side="right")
        lasts = np.searchsorted(tokens.starts, byte_of(origins + ends)) - 1
        return cls(tokens, token_marks(tokens), firsts, np.maximum(firsts, lasts))
