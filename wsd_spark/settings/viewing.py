"""Settings of the commands that read results."""

from pydantic import Field

from wsd_spark.settings.base import Settings


class ShowSettings(Settings):
    """How much is printed about a word."""

    examples: int = Field(default=3, ge=0, description="Typical contexts to print for each sense.")
    collocations: int = Field(default=15, ge=0, description="Collocations to print.")


class ExportSettings(Settings):
    """Which rows are exported."""

    words: tuple[str, ...] = Field(
        default=(), description="Only the rows about these words, such as bank,plant."
    )
