"""NSP's token and non-token files, and a tokenizer that cuts non-tokens out of each line first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import regex

from wsd_spark.arrays import ranges
from wsd_spark.corpus.whole_file import read_text
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.text.tokens import Tokenizer, Tokens

MAX_PATTERN_CHARACTERS = 1 << 20

Settings = TypeVar("Settings", bound=TokenSettings)


def with_patterns_read(settings: Settings, *, opener: Opener) -> Settings:
    """``settings`` with each file's patterns in place of its name, and of the pattern that it overrides."""
    update: dict[str, str | None] = {"token_file": None, "nontoken_file": None}
    for field, url in (("token_pattern", settings.token_file), ("nontoken_pattern", settings.nontoken_file)):
        if url is not None:
            update[field] = read_patterns(url, opener=opener)
    return settings.model_copy(update=update)


def read_patterns(url: str, *, opener: Opener) -> str:
    """One pattern from a file with a ``/pattern/`` on each line. Where several match, the first wins."""
    undecodable: Counter[str] = Counter()
    document = read_text(url, opener=opener, tally=undecodable)
    if undecodable:
        raise InputError(f"{url}: a file of patterns must be saved as UTF-8")
    if len(document) > MAX_PATTERN_CHARACTERS:
        raise InputError(
            f"{url} is larger than the limit of {MAX_PATTERN_CHARACTERS:,} characters of patterns"
        )
    patterns = []
    for number, line in enumerate(map(str.strip, document.split("\n")), start=1):
        if not line or line.startswith("#"):
            continue
        if not (len(line) > 2 and line[0] == line[-1] == "/"):
            raise InputError(f"{url}, line {number}: expected a /pattern/, not {line[:60]!r}")
        try:
            patterns.append(regex.compile(f"(?:{line[1:-1]})").pattern)
        except (regex.error, RecursionError) as error:
            raise InputError(
                f"{url}, line {number}: {line[:60]} is not a regular expression: {error}"
            ) from error
    if not patterns:
        raise InputError(f"{url} holds no /pattern/")
    # Each branch of (?|...) numbers its groups from 1, so a pattern's back-references stay its own.
    return f"(?|{'|'.join(patterns)})"


@dataclass(frozen=True, kw_only=True)
class CuttingTokenizer(Tokenizer):
    """Deletes matches of ``nontoken_pattern``, which may hold spaces, so that they take no place in a window.

    What stood on both sides of a match is joined, as in NSP. Tokens are still located in the original text.
    """

    nontoken_pattern: str

    def tokenize(self, texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> Tokens:
        originals = texts.to_pylist() if isinstance(texts, pa.Array | pa.ChunkedArray) else texts
        nontoken = regex.compile(self.nontoken_pattern)
        remains, cuts, at = [], [], 0
        for text in originals:
            lines = text.split("\n")
            remains.append("\n".join(nontoken.sub("", line) for line in lines))
            for line in lines:
                cuts += [(at + cut.start(), len(cut[0])) for cut in nontoken.finditer(line)]
                at += len(line) + 1
        tokens = super().tokenize(remains)

        encoded = [f"{text}\n".encode() for text in originals]
        data = np.frombuffer(b"".join(encoded), np.uint8)
        kept_characters = np.ones(at, bool)
        kept_characters[ranges(*np.array(cuts, np.int64).reshape(-1, 2).T)] = False
        character_of_byte = np.cumsum(data.view(np.int8) >= -64, dtype=np.uint32) - 1
        origins = np.flatnonzero(kept_characters[character_of_byte]).astype(np.uint32)
        return replace(
            tokens,
            data=data,
            text_offsets=np.cumsum([0, *map(len, encoded)]),
            starts=origins[tokens.starts],
            ends=origins[tokens.ends - 1] + 1,
        )
