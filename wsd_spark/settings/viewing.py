"""Settings of the commands that read results."""

import datetime
from collections.abc import Iterable
from numbers import Integral
from typing import Literal

from pydantic import Field, field_validator

from wsd_spark.settings.association import CollocationMeasure
from wsd_spark.settings.base import Settings
from wsd_spark.settings.running import SeedChoice

MAX_LINES = 1_000_000  # that are sorted or sampled, and so held in memory together


class ShowSettings(Settings):
    """How much is printed about a word."""

    examples: int = Field(default=3, ge=0, description="Examples to print for each sense.")
    collocations: int = Field(default=15, ge=0, description="Collocations to print.")
    sense: str | None = Field(default=None, description="Only this sense, by number or name.")
    measure: CollocationMeasure | None = Field(
        default=None, description="What ranks the collocations.  [default: ll, or logDice for a sense]"
    )

    @property
    def ranking(self) -> CollocationMeasure:
        return self.measure or ("ll" if self.sense is None else "logDice")

    @field_validator("sense", mode="before")
    @classmethod
    def _as_text(cls, sense: object) -> object:
        return str(sense) if isinstance(sense, Integral) else sense


class ExportSettings(Settings):
    """Which rows are exported."""

    words: tuple[str, ...] = Field(
        default=(), description="Only the rows about these words, such as bank,plant."
    )
    entry_language: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$",
        description="The language of entries, such as en.  [default: that of the documents]",
    )


class ConcordanceSettings(SeedChoice):
    """Which matches of a query become lines, and in what order."""

    heading = "Which lines, in what order"

    sense: tuple[str, ...] = Field(default=(), description="Only these senses, by number or name, or none.")
    since: str | None = Field(default=None, description="Only from this year, month or day on.")
    until: str | None = Field(default=None, description="Only up to and including this year, month or day.")
    sources: tuple[str, ...] = Field(default=(), description="Only these sources, such as apw,nyt.")
    near: tuple[str, ...] = Field(
        default=(), description="Only near one of these words, such as river,lake*."
    )
    within: int = Field(default=5, ge=1, le=100, description="How many words to either side count as near.")
    inflections: str | None = Field(
        default=None, description="A language: find all inflections of the words."
    )
    exact: bool = Field(default=False, description="Find a target only as typed, without its other forms.")
    sort: Literal["left", "right", "date"] | None = Field(
        default=None, description="By the words on one side, or by date.  [default: as in the text]"
    )
    sample: int | None = Field(default=None, ge=1, le=MAX_LINES, description="So many random lines.")
    lines: int | None = Field(
        default=None,
        ge=0,
        le=MAX_LINES,
        description="Only the first N.  [default: 25, or all in a file]",
    )

    @field_validator("since", "until", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value) if isinstance(value, int | datetime.date) else value

    @field_validator("sense", mode="before")
    @classmethod
    def _as_texts(cls, senses: Iterable[object]) -> tuple[str, ...]:
        return tuple(map(str, senses))
