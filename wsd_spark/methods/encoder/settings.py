"""Settings of the method that reads contexts with a masked language model."""

from pydantic import Field

from wsd_spark.settings.base import Settings

DEFAULT_ENCODER = "google-bert/bert-base-uncased"


class EncoderSettings(Settings):
    """Which model reads the contexts."""

    heading = "The encoder"

    encoder_model: str = Field(
        default=DEFAULT_ENCODER,
        min_length=1,
        description="For --preset encoder: a masked language model, by its Hugging Face id or its folder.",
    )
