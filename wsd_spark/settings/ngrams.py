"""Whether a count is of pairs or of trigrams."""

from pydantic import Field

from wsd_spark.settings.base import Settings


class NgramChoice(Settings):
    """Beside `CountSettings`, whose window and order trigrams do not use."""

    heading = "Which pairs are counted"

    ngram: int = Field(
        default=2, ge=2, le=3, description="3 counts three adjacent words, for the table ngrams."
    )
