"""Settings of the table of trends, and of the comparison of two periods or parts of a corpus."""

import datetime
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from wsd_spark.settings.base import Settings

Unit = Literal["day", "month", "year", "decade"]
Basis = Literal["senses", "counts", "encoder"]


class TrendSettings(Settings):
    """What a row of the trends table covers. A store remembers the choice."""

    heading = "Tags and trends"

    period: Literal["auto", Unit] = Field(
        default="auto",
        description="The time that a row of the table trends covers; auto follows the corpus's dates.",
    )
    by_source: bool = Field(default=True, description="Give each source its own rows in the table trends.")


class ChangeSettings(Settings):
    """Which documents are compared, and what is listed."""

    later: str | None = Field(
        default=None,
        description="A decade, year, month or day, or a range such as 1987-06..1987-10.  "
        "[default: the last month of news, or else the second half]",
    )
    earlier: str | None = Field(
        default=None,
        description="The period to compare it with.  [default: the twelve months before, or the first half]",
    )
    part: str | None = Field(
        default=None,
        description="Compare a part in place of a period, such as source=apw or country=USA,GBR.",
    )
    against: str | None = Field(
        default=None, description="The part to compare it with.  [default: all other documents]"
    )
    sources: tuple[str, ...] = Field(default=(), description="Compare only these sources, such as apw,nyt.")
    words: tuple[str, ...] = Field(default=(), description="List only these words, such as want,afford.")
    rank: bool = Field(default=False, description="Score how much every target changed, significant or not.")
    rank_by: Literal["auto", Basis] = Field(
        default="auto",
        description="What --rank compares: shares of senses, or contexts as counts or the encoder see them; "
        "auto is the best that the store has.",
    )
    contexts: int = Field(
        default=200, ge=2, le=2000, description="Most contexts of a word that --rank reads on each side."
    )
    keywords: bool | None = Field(
        default=None, description="List the words that are more frequent on one side.  [default: with --part]"
    )
    smoothing: float = Field(
        default=1,
        gt=0,
        allow_inf_nan=False,
        description="Added to both frequencies per million in a keyword's ratio; more favours common words.",
    )
    false_discovery_rate: float = Field(
        default=0.05, gt=0, le=1, description="The share of listed words that may be there by chance."
    )
    limit: int = Field(default=20, ge=0, description="Most words in each list. In JSON a ranking is whole.")
    examples: int = Field(default=3, ge=0, description="Contexts to give for each word, from each side.")

    @field_validator("earlier", "later", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        """TOML reads 1987 as a number, and 1987-10-19 as a date."""
        return str(value) if isinstance(value, int | datetime.date) else value

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.against is not None and self.part is None:
            raise ValueError("--against needs --part, the documents to compare with it")
        if self.rank_by != "auto" and not self.rank:
            raise ValueError("--rank-by needs --rank")
        return self
