"""Settings of a count set."""

from typing import Annotated, Literal

import regex
from pydantic import Field, field_validator

from wsd_spark.settings.base import ADDED, Formerly, Settings

WORD_PATTERN = r"\w+"
LATEST_RULES = 2
DEFAULT_SET = "default"


class SegmenterChoice(Settings):
    """Both reading and counting take it, and a count follows its corpus."""

    heading = "What a word is"

    segmenter: Annotated[Literal["none", "icu"], ADDED] = Field(
        default="none",
        description="Cut Chinese, Japanese and Thai into words; icu needs the extra 'segment'.",
    )


class SpellingSettings(Settings):
    """How words and lemmas are spelled."""

    heading = "What a word is"

    word_rules: Annotated[int, ADDED, Formerly(1)] = Field(
        default=LATEST_RULES,
        ge=1,
        le=LATEST_RULES,
        description="The rules for words; 1 is those of the first release. A store keeps its own.",
    )
    dotless_i: Annotated[bool, ADDED] = Field(
        default=False, description="Fold I to ı, as in Turkish. --stop-words turkish implies it."
    )


class TokenSettings(SpellingSettings, SegmenterChoice):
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
    negations: Annotated[bool, ADDED] = Field(
        default=False, description="Count won't as will, not as won. The English stop list implies it."
    )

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

    stop_words: str = Field(
        default="english",
        description="Languages, a file, or 'none'. With a segmenter, its languages are added to the default.",
    )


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
