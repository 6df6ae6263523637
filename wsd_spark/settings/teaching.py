"""Settings of the edits that teach and split senses."""

from pydantic import Field

from wsd_spark.settings.base import Settings
from wsd_spark.settings.discrimination import VectorSettings


class TeachSettings(Settings):
    """What a file of examples may refer to, and what is asked next."""

    replace: bool = Field(default=False, description="Forget the senses and examples that the words have.")
    ask: int = Field(default=5, ge=0, le=200, description="Lines to propose for labelling, for each word.")
    dictionary: str = VectorSettings.model_fields["dictionary"]  # type: ignore[assignment]


class DivisionSettings(Settings):
    """How a sense is split."""

    parts: int = Field(default=2, ge=2, le=20, description="How many senses it becomes.")
