"""Settings of the word matrix and its SVD."""

from typing import Literal

from pydantic import Field

from wsd_spark.settings.base import Settings

Weighting = Literal["counts", "g2", "ppmi"]


class EmbedSettings(Settings):
    """Which matrix is reduced, and how far."""

    heading = "Word vectors"

    weighting: Weighting = Field(default="ppmi", description="What the word matrix holds.")
    rows: int = Field(default=50_000, ge=1, description="How many of the most frequent words get a vector.")
    columns: int = Field(
        default=50_000, ge=1, description="How many of the most frequent words are contexts."
    )
    dimensions: int | None = Field(
        default=None,
        ge=1,
        le=2000,
        description="Length of a vector.  [default: a tenth of the columns, at most 300]",
    )
    power_iterations: int = Field(
        default=4, ge=0, le=100, description="More make the SVD slower and more exact."
    )
