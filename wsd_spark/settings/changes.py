"""Settings of the table of trends, and of the comparison of two periods."""

import datetime
from typing import Literal

from pydantic import Field, field_validator

from wsd_spark.settings.base import Settings

Unit = Literal["day", "month", "year"]


class TrendSettings(Settings):
    """What a row of the trends table covers. A store remembers the choice."""

    heading = "Tags and trends"

    period: Unit = Field(default="month", description="The time that a row of the table trends covers.")
    by_source: bool = Field(default=True, description="Give each source its own rows in the table trends.")


class ChangeSettings(Settings):
    """Which documents are compared, and how much is listed."""

    later: str | None = Field(
        default=None,
        description="A year, month or day, or a range such as 1987-06..1987-10.  [default: the last month]",
    )
    earlier: str | None = Field(
        default=None, description="The period to compare it with.  [default: the twelve months before]"
    )
    sources: tuple[str, ...] = Field(default=(), description="Compare only these sources, such as apw,nyt.")
    false_discovery_rate: float = Field(
        default=0.05, gt=0, le=1, description="The share of listed words that may be there by chance."
    )
    limit: int = Field(default=20, ge=0, description="Most words in each list.")
    examples: int = Field(default=3, ge=0, description="Contexts to give for each word.")

    @field_validator("earlier", "later", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        """TOML reads 1987 as a number, and 1987-10-19 as a date."""
        return str(value) if isinstance(value, int | datetime.date) else value
