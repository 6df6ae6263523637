"""Settings of the method that reads contexts with a masked language model."""

from typing import Annotated, Literal

from pydantic import Field

from wsd_spark.settings.base import ADDED, Settings

DEFAULT_ENCODER = "google-bert/bert-base-uncased"


class EncoderSettings(Settings):
    """Which model reads the contexts, and how."""

    heading = "The encoder"

    encoder_model: str = Field(
        default=DEFAULT_ENCODER,
        min_length=1,
        description="For the encoder: a masked language model, by its Hugging Face id or its folder.",
    )
    encoder_reading: Annotated[Literal["careful", "fast"], ADDED] = Field(
        default="careful",
        description="careful reads a long passage twice, with torch; fast reads a short one once, without.",
    )
    encoder_contexts: Annotated[int, ADDED] = Field(
        default=500, ge=1, le=100_000, description="Most contexts of a word's sample that the model reads."
    )
