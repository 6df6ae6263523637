"""Settings of a count set."""

import regex
from pydantic import Field, field_validator

from wsd_spark.settings.base import Settings

WORD_PATTERN = r"\w+"
DEFAULT_SET = "default"


class TokenSettings(Settings):
    """What a token is."""

    heading = "What a word is"

    token_pattern: str = Field(
        default=WORD_PATTERN, description="Regular expression for tokens between spaces."
    )
    token_file: str | None = Field(
        default=None, description="NSP file of token patterns, a /pattern/ a line."
    )
    nontoken_pattern: str | None = Field(
        default=None, description="Regular expression for what is cut out of a line before tokens are found."
    )
    nontoken_file: str | None = Field(default=None, description="NSP file of patterns to cut out.")
    keep_case: bool = Field(default=False, description="Do not fold case.")

    @field_validator("token_pattern", "nontoken_pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            regex.compile(pattern or "")
        except regex.error as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern


class TextSettings(TokenSettings):
    """How text becomes words, and which of them are left out."""

    stop_words: str = Field(default="english", description="A language, a file, or 'none'.")


class CountSettings(TextSettings):
    """Which pairs are counted and kept."""

    heading = "Which pairs are counted"

    window: int = Field(default=6, ge=2, le=1000, description="Span of a pair in words; 2 means adjacent.")
    ordered: bool = Field(default=False, description="Count bigrams, in order, rather than co-occurrences.")
    min_count: int = Field(
        default=2, ge=1, description="List only pairs seen this often; totals include all."
    )
    remove: int = Field(
        default=1, ge=1, description="Take rarer pairs out of the totals as well as the list."
    )
