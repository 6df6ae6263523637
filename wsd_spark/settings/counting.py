"""Settings of a count set."""

import regex
from pydantic import Field, field_validator

from wsd_spark.settings.base import Settings

WORD_PATTERN = r"\w+"
DEFAULT_SET = "default"


class TokenSettings(Settings):
    """What a token is."""

    token_pattern: str = Field(
        default=WORD_PATTERN, description="Regular expression for tokens between spaces."
    )
    keep_case: bool = Field(default=False, description="Do not fold case.")

    @field_validator("token_pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern


class CountSettings(TokenSettings):
    """Which pairs are counted and kept."""

    window: int = Field(default=6, ge=2, le=1000, description="Span of a pair in words; 2 means adjacent.")
    ordered: bool = Field(default=False, description="Count bigrams, in order, rather than co-occurrences.")
    min_count: int = Field(
        default=2, ge=1, description="List only pairs seen this often; totals include all."
    )
    stop_words: str = Field(default="english", description="A language, a file, or 'none'.")
