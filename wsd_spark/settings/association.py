"""Measures of association, and how pairs are ranked by one."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from wsd_spark.settings.base import Settings

# Spelled as in the Ngram Statistics Package.
Measure: TypeAlias = Literal[
    "ll", "tmi", "pmi", "ps", "x2", "phi", "tscore", "dice", "jaccard", "odds",
    "leftFisher", "rightFisher", "twotailed",
]  # fmt: skip
CollocationMeasure: TypeAlias = Literal["logDice", "count", Measure]


class RankingSettings(Settings):
    """Which measure scores the pairs, and which of them are written."""

    heading = "How pairs are scored"

    measure: Measure | None = Field(
        default=None, description="Score each pair by this measure of association."
    )
    precision: int = Field(default=4, ge=0, le=30, description="Decimal places of a score in an .nsp file.")
    min_n11: int = Field(default=1, ge=1, description="Leave out pairs seen less often; totals stay.")
    max_n11: int | None = Field(default=None, ge=1, description="Leave out pairs seen more often.")
    score_cutoff: float | None = Field(
        default=None, allow_inf_nan=False, description="Leave out pairs that score less."
    )
    rank_cutoff: int | None = Field(
        default=None, ge=1, description="Leave out pairs ranked lower in an .nsp file."
    )
    pmi_exponent: float = Field(
        default=1, gt=0, le=100, description="For pmi, the power to which n11 is raised."
    )

    @model_validator(mode="after")
    def _measure_is_named(self) -> Self:
        if self.measure is None and (self.score_cutoff, self.rank_cutoff) != (None, None):
            raise ValueError("--score-cutoff and --rank-cutoff need a --measure")
        if self.pmi_exponent != 1 and self.measure != "pmi":
            raise ValueError("--pmi-exponent needs --measure pmi")
        return self


class CountFileSettings(RankingSettings):
    """The same for a count file that NSP wrote."""

    measure: Measure | None = Field(default="ll", description="The measure of association.")
    counts_encoding: str = Field(default="utf-8", description="The encoding of the count file.")
